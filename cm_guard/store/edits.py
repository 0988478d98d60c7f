"""Contexts that were edited by hand: finding them and saving them."""

import os
from collections.abc import Callable
from pathlib import Path

from cm_guard.base import cache, layout
from cm_guard.base.errors import Busy, CmError
from cm_guard.base.finding import Finding, Refused, Result, sum_up
from cm_guard.git import commits, objects
from cm_guard.notes.document import Document
from cm_guard.store import Store, disk, saving
from cm_guard.store.context import ID_MARK, Context

CommitOf = Callable[[Context], str | None]


def is_touched(store: Store, context: Context) -> bool:
    """Return whether a context's text was touched since it was last known to be saved."""
    saved = cache.load(store.home / layout.SAVED / context.folder.parent.name)
    return saved.get(f"{context.folder.name}/{layout.CONTEXT}") != cache.stamp(context.file)


def unsaved(store: Store, project_folder: Path) -> list[Context]:
    """Return the contexts of one project that differ from the store's last commit."""
    saved = cache.load(store.home / layout.SAVED / project_folder.name)
    stamps = _stamps(project_folder)
    if (stamps == saved and saved) or not store.exists:
        return []
    touched = {path for path, _ in stamps.items() ^ saved.items()}
    prefix = f"contexts/{project_folder.name}/"
    if not saved:
        tracked = (path.removeprefix(prefix) for path in commits.tree(store.git, "HEAD", prefix))
        touched |= {path for path in tracked if _is_editable(path.partition("/")[2])}
    ordered = sorted(touched)
    differing: dict[Context, None] = {}
    clean = {}
    blobs = objects.blobs(store.git, [f"HEAD:{prefix}{path}" for path in ordered])
    for path, blob in zip(ordered, blobs, strict=True):
        folder, _, name = path.partition("/")
        context = Context(project_folder / folder)
        present = context.written if name == layout.CONTEXT else path in stamps
        if blob == (cache.content(project_folder / path) if present else None):
            clean[path] = stamps.get(path)
        else:
            differing[context] = None
    saving.mark_saved(store, project_folder, clean)
    return list(differing)


def _is_editable(name: str) -> bool:
    return layout.is_context_file(name) and name not in layout.TABLES


def _stamps(folder: Path) -> dict[str, cache.Stamp]:
    contexts = [name for name in os.listdir(folder) if name[0] != "."] if folder.is_dir() else []
    names = [f"{c}/{name}" for c in contexts for name in layout.editable_files(f"{folder}/{c}")]
    return {name: stamp for name in names if (stamp := cache.stamp(f"{folder}/{name}"))}


def save_project(
    store: Store, project_folder: Path, commit_of: CommitOf, remarks: list[str]
) -> Result:
    """Save each edited context. One that is refused holds up no other."""
    saved, findings, problems = 0, list[Finding](), []
    for context in unsaved(store, project_folder):
        try:
            saved += save_one(store, context, commit_of, remarks)
        except Refused as refusal:
            findings += refusal.findings
        except Busy:
            raise
        except CmError as error:
            problems.append(str(error))
    return Result(saved, findings, problems)


def save_store(store: Store, remarks: list[str], *, but: Path | None = None) -> Result:
    """Save the edits of every project. The commits that they describe are not known here."""
    others = (f for f in sorted(store.contexts.glob("[!.]*")) if f != but and f.is_dir())
    return sum_up([save_project(store, folder, lambda _: None, remarks) for folder in others])


def save_one(store: Store, context: Context, commit_of: CommitOf, remarks: list[str]) -> bool:
    """Save a context's hand edit, or move it to the context whose text it is."""
    with store.locked():
        if owner := owner_of_text(store, context):
            same_project = owner.folder.parent == context.folder.parent
            _return_to_owner(store, context, owner, commit_of(owner))
            home = owner.name if same_project else f"{owner.field('project')}/{owner.name}"
            remarks.append(
                f"the text saved over {context.name} was {home}'s, so it went there. If you meant "
                "to copy it, undo that with `cm restore REV`, and leave out the front matter"
            )
            return True
        name = context.name
        changed = saving.save(store, context, "edited", commit_of(context))
        if context.followed() != context:
            from cm_guard.store import joining

            joining.bring_along(store, context)
        elif changed and not context.written and not context.holds_rules:
            revision = store.git("rev-parse", "--short", "HEAD")
            remarks.append(f"{name} was deleted; `cm restore {revision}` brings it back")
        return changed


def owner_of_text(store: Store, context: Context) -> Context | None:
    """Return the other context whose text an editor, left open, has saved into this one."""
    note = Document(context.peek())
    id = note.field("id")
    if id.isalnum() and id != context.id:
        folders = sorted(store.contexts.glob(f"*/*{ID_MARK}{id}"))
    elif not id and note.field("name") and _marks(note) != _marks(_last_saved(store, context)):
        # The text of format 1 has no id, so it is known by its name and when it was made.
        folders = sorted(store.contexts.glob(f"*/[!.]*/{layout.CONTEXT}"))
        folders = [file.parent for file in folders if not Context(file.parent).id]
        folders = [f for f in folders if _marks(Document(Context(f).peek())) == _marks(note)]
        folders = [folder for folder in folders if folder != context.folder]
    else:
        return None
    owners = [owner for folder in folders if (owner := Context(folder).followed()).exists]
    if context.followed() in owners:
        return None
    return min(owners, key=lambda owner: owner.folder.parent != context.folder.parent, default=None)


def _marks(note: Document) -> list[str]:
    return [note.field(key) for key in ("name", "project", "created")]


def _last_saved(store: Store, context: Context) -> Document:
    blob = objects.blobs(store.git, [f"HEAD:{context.tracked_as}/{layout.CONTEXT}"])[0]
    if blob is None and not context.id and context.field("name") == context.name:
        return Document(context.peek())  # Nothing was saved yet, and the text bears its name.
    return Document((blob or b"").decode(errors="replace"))


def _return_to_owner(store: Store, context: Context, owner: Context, commit: str | None) -> None:
    from cm_guard.notes import merge

    stray = context.note().text
    saving.gate(context, {layout.CONTEXT: stray})
    opened = _opened_as(store, owner, stray)

    def with_stray(texts: disk.Texts) -> disk.Texts:
        return texts | {layout.CONTEXT: merge.notes(opened, stray, texts.get(layout.CONTEXT, ""))}

    saving.save(store, owner, "edited", commit, with_stray)
    before = saving.committed(store, [context])[context]
    own = {name: text for name, text in before.items() if name == layout.CONTEXT}
    disk.write(context.folder, {layout.CONTEXT: stray}, own)


def _opened_as(store: Store, owner: Context, stray: str) -> str:
    """Return the version that the editor started from, or an earlier one.

    Hand edits leave `updated` alone, so several may have the stray's. A line that one of them
    added, and that the stray lacks, may have come later, and must not count as deleted.
    """
    path = f"{owner.tracked_as}/{layout.CONTEXT}"
    log = store.git("rev-list", "--max-count=50", "--oneline", "HEAD", "--", path)
    saves = [row.partition(" ") for row in log.split("\n") if row]
    blobs = objects.blobs(store.git, [f"{save}:{path}" for save, _, _ in saves])
    updated, typed = Document(stray).field("updated"), set(stray.splitlines())
    versions = [
        (subject, text)
        for (_, _, subject), blob in zip(saves, blobs, strict=True)
        if blob and Document(text := blob.decode(errors="replace")).field("updated") == updated
    ]
    seen = set(typed)
    if versions and not versions[-1][0].endswith(": edited"):
        seen |= set(versions[-1][1].splitlines())  # The save that wrote this `updated`.
    earlier = (text for _, text in versions if seen.issuperset(text.splitlines()))
    return min(earlier, key=lambda text: len(typed ^ set(text.splitlines())), default="")
