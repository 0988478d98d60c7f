"""Contexts that were edited by hand: finding them and saving them."""

import os
from collections.abc import Callable
from pathlib import Path

from cm_guard.base import cache, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Finding, Refused, Result, sum_up
from cm_guard.git import commits, objects
from cm_guard.notes.document import Document
from cm_guard.store import Store, saving
from cm_guard.store.context import LONGEST_FOLDER, Context


def is_touched(store: Store, context: Context) -> bool:
    """Return whether a context's files were touched since they were last known to be saved."""
    saved = cache.load(store.home / layout.SAVED / context.folder.parent.name)
    stamps = ((name, cache.stamp(context.folder / name)) for name in layout.EDITABLE_FILES)
    return any(saved.get(f"{context.folder.name}/{name}") != stamp for name, stamp in stamps)


def unsaved(store: Store, project_folder: Path) -> list[Context]:
    """Return the contexts of one project that differ from the store's last commit."""
    with store.locked():
        saved = cache.load(store.home / layout.SAVED / project_folder.name)
        stamps = _stamps(project_folder)
        if stamps == saved and saved:
            return []
        touched = {path for path, _ in stamps.items() ^ saved.items()}
        prefix = f"contexts/{project_folder.name}/"
        if not saved:
            touched |= {p.removeprefix(prefix) for p in commits.tree(store.git, "HEAD", prefix)}
        ordered = sorted(touched)
        differing: dict[Context, None] = {}
        clean: dict[Context, dict[str, cache.Stamp | None]] = {}
        blobs = objects.blobs(store.git, [f"HEAD:{prefix}{path}" for path in ordered])
        for path, blob in zip(ordered, blobs, strict=True):
            file = project_folder / path
            context = Context(file.parent)
            present = context.written if file.name == layout.CONTEXT else file.exists()
            if blob == (cache.content(file) if present else None):
                clean.setdefault(context, {})[file.name] = stamps.get(path)
            elif file.name in layout.EDITABLE_FILES:
                differing[context] = None
        if any(context.written for context in clean):
            # A crash may have come between a commit and this step.
            store.reindex(prefix)
        saving.mark_saved(store, {c: found for c, found in clean.items() if c not in differing})
        return list(differing)


def _stamps(folder: Path) -> dict[str, cache.Stamp]:
    contexts = os.listdir(folder) if folder.is_dir() else []
    names = [f"{context}/{name}" for name in layout.EDITABLE_FILES for context in contexts]
    return {name: stamp for name in names if (stamp := cache.stamp(f"{folder}/{name}"))}


def save_project(
    store: Store,
    project_folder: Path,
    commit_of: Callable[[Context], str | None],
    remarks: list[str],
) -> Result:
    """Save each edited context. One that is refused holds up no other."""
    saved, findings, problems = 0, list[Finding](), []
    with store.locked():
        for context in unsaved(store, project_folder):
            try:
                saved += save_one(store, context, commit_of, remarks)
            except Refused as refusal:
                findings += refusal.findings
            except CmError as error:
                problems.append(str(error))
    return Result(saved, findings, problems)


def save_store(store: Store, remarks: list[str], *, but: Path | None = None) -> Result:
    """Save the edits of every project. The commits that they describe are not known here."""
    folders = sorted(store.contexts.iterdir()) if store.contexts.is_dir() else []
    others = (folder for folder in folders if folder != but and folder.is_dir())
    return sum_up([save_project(store, folder, lambda _: None, remarks) for folder in others])


def save_one(
    store: Store, context: Context, commit_of: Callable[[Context], str | None], remarks: list[str]
) -> bool:
    """Save a context's hand edit, or move it to the context whose text it is."""
    with store.locked():
        if owner := owner_of_text(store, context):
            same_project = owner.folder.parent == context.folder.parent
            _return_to_owner(store, context, owner, commit_of(owner))
            home = owner.name if same_project else f"{owner.field('project')}/{owner.name}"
            remarks.append(
                f"the text saved over {context.name} was {home}'s, so it went there. If you meant "
                "to copy it, undo that with `cm restore`, and leave out the front matter"
            )
            return True
        changed = saving.save(store, context, "edited", commit_of(context))
        if changed and not context.written:
            revision = store.git("rev-parse", "--short", "HEAD")
            remarks.append(f"{context.name} was deleted; `cm restore {revision}` brings it back")
        return changed


def owner_of_text(store: Store, context: Context) -> Context | None:
    """Return the other context whose text an editor, left open, has saved into this one."""
    text = Document(context.peek())
    folder = paths.encode_name(text.field("name"))
    if not folder or len(folder.encode()) > LONGEST_FOLDER:
        return None

    def identity(note: Document) -> list[str]:
        return [note.field(key) for key in ("name", "project", "created")]

    namesakes = (Context(project / folder) for project in sorted(store.contexts.iterdir()))
    others = [c for c in namesakes if c.exists and not c.file.samefile(context.file)]
    # Nearly every project has a `main`, so across projects the name alone says nothing.
    for other in (c for c in others if identity(Document(c.peek())) == identity(text)):
        before = saving.committed(store, [context])[context][layout.CONTEXT]
        if before and identity(Document(before)) != identity(text):
            return other
    return next((c for c in others if c.folder.parent == context.folder.parent), None)


def _return_to_owner(store: Store, context: Context, owner: Context, commit: str | None) -> None:
    from cm_guard.notes import merge

    stray = context.note().text
    saving.gate(context, {layout.CONTEXT: stray})
    if owner.field("name") == owner.name:
        saving.save(store, owner, "edited", commit)
        text = merge.notes(_opened_as(store, owner, stray), stray, owner.note().text)
    else:
        text = stray
    saving.save(store, owner, "edited", commit, {layout.CONTEXT: text})
    before = saving.committed(store, [context])[context][layout.CONTEXT]
    if before is None:
        context.file.unlink()
    else:
        saving.save(store, context, "edited", None, {layout.CONTEXT: before})


def _opened_as(store: Store, owner: Context, stray: str) -> str:
    """Return the version that the editor started from: the last with the same `updated`."""
    path = f"{owner.tracked_as}/{layout.CONTEXT}"
    saves = store.git("rev-list", "--max-count=50", "HEAD", "--", path).split()
    blobs = objects.blobs(store.git, [f"{save}:{path}" for save in saves])
    versions = (Document(blob.decode(errors="replace")) for blob in blobs if blob)
    updated = Document(stray).field("updated")
    return next((note.text for note in versions if note.field("updated") == updated), "")
