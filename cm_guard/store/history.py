"""The store's earlier saves, and bringing one back. Both reach past a context's moves."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import layout, paths, rows
from cm_guard.base.errors import CmError
from cm_guard.base.rows import JOINED, Rows
from cm_guard.git import clones
from cm_guard.notes import context as context_text
from cm_guard.store import WITHOUT_RECORDS, Store, disk, edits, moving, saving
from cm_guard.store import context as stored
from cm_guard.store.context import ID_MARK, Context


class Save(NamedTuple):
    revision: str
    time: int
    subject: str


def homes(store: Store, project_folder: Path) -> dict[Path, list[str]]:
    """Return each folder that a project has had, with the last commits in which it was its own."""
    folders = [project_folder, *sorted(store.contexts.glob("[!.]*"))]
    found = {f: ["HEAD"] for f in folders if rows.followed(f, rows.of_project) == project_folder}
    for row in rows.of_project(project_folder).all("from"):
        if len(row) > 1 and rows.is_folder_name(row[0]) and (last := _copied_at(store, row[1])):
            found.setdefault(store.contexts / row[0], []).append(last)
    return found


def _of_strangers(store: Store, own: Collection[Path]) -> set[str]:
    """Return the saves that another project made in these folders, before it moved out."""
    found = set()
    for project in clones.projects(store.contexts):
        for key, commit, base in (r for r in rows.of_project(project).all("from") if len(r) == 3):
            if store.contexts / key in own and (last := _copied_at(store, commit)):
                span = f"{shared}..{last}" if (shared := store.git.commit(base)) else last
                log = ("--full-history", "--no-show-signature", "--format=%h", span)
                found |= set(store.repository.log(*log, "--", store.contexts / key).split())
    return found


def _copied_at(store: Store, commit: str) -> str | None:
    """Return this commit, or if it was rewritten since, the last before a record named it."""
    if store.git.commit(commit):
        return commit
    records = map(store.tracked_as, store.contexts.glob(f"[!.]*/{layout.PROJECT_RECORD}"))
    naming = store.git("log", "--format=%H", "--no-show-signature", f"-S{commit}", "--", *records)
    return store.git.commit(f"{naming.split()[-1]}^") if naming else None


def _parts(context: Context) -> list[str]:
    """Return the name of a context's folder, and of each that has joined it."""
    others = (c for c in stored.of_project(context.folder.parent) if c != context)
    return [
        context.folder.name,
        *(c.folder.name for c in others if c.has_moved and c.followed() == context),
    ]


def saves(store: Store, project_folder: Path, context: Context | None, most: int) -> list[Save]:
    """Return the latest saves of a project or of one of its contexts, from every machine."""
    if not store.exists:
        return []
    names = _parts(context) if context else [""]
    folders: dict[str, list[Path]] = {}
    own = homes(store, project_folder)
    for home, lasts in own.items():
        for last in lasts:
            folders.setdefault(last, []).extend(home / name for name in names)
    options = ("-z", "--no-merges", "--full-history", "--no-show-signature", "--format=%h %ct %s")
    found = []
    for last, places in folders.items():
        hidden = _of_strangers(store, own) if last == "HEAD" else set()
        count = most + len(hidden)
        log = store.repository.log(*options, *WITHOUT_RECORDS, last, "--", *places, max_count=count)
        fields = (row.split(" ", 2) for row in log.split("\0")[:-1])
        found += [Save(id, int(time), subject) for id, time, subject in fields if id not in hidden]
    return list(dict.fromkeys(found))[:most]


def deleted(store: Store, project_folder: Path, name: str) -> Context | None:
    """Return the latest context that had this name when its record was deleted."""
    if not store.exists:
        return None
    options = ("-z", "--name-only", "--no-renames", "--diff-filter=D", "--format=%x01%H")
    log = store.repository.log(
        *options, "--full-history", "HEAD", "--", *homes(store, project_folder)
    )
    for commit, *changed in (entry.split("\0") for entry in log.split("\1")[1:]):
        gone = moving.contexts_among(store, [path.lstrip("\n") for path in changed])
        for context, texts in saving.committed(store, gone, f"{commit}^").items():
            called = Rows.parse(texts.get(layout.CONTEXT_RECORD, "")).one("name")
            if name in (
                called,
                f"{called}{ID_MARK}{context.id}",
                paths.decode_name(context.folder.name),
            ):
                return Context(project_folder / context.folder.name).followed()
    return None


def resolve(store: Store, revision: str) -> str:
    if store.exists and (commit := store.git.commit(revision)):
        return commit
    raise CmError(f"there is no save {revision}", fix="take one from `cm log`")


def changed_by(store: Store, commit: str, project_folder: Path) -> dict[Context, Context]:
    """Return the project's contexts that a save changed: as each was then, and as it is now."""
    options = ("-r", "-z", "--root", "--name-only", "--no-commit-id")
    changed = moving.contexts_among(store, store.repository.diff_tree(*options, commit).split("\0"))
    own = homes(store, project_folder)
    then = (context for context in changed if context.folder.parent in own)
    return {context: Context(project_folder / context.folder.name).followed() for context in then}


def restore(
    store: Store, context: Context, commit: str, commit_of: edits.CommitOf, remarks: list[str]
) -> bool:
    """Save a context as a commit had it, or as it was before that commit deleted it."""
    with store.locked():
        then = _as_it_was(store, context, commit)
        # What is on disk gets a save of its own, so that this can be undone too.
        edits.save_one(store, context, commit_of, remarks)
        record = context.record() or Rows.parse(then.get(layout.CONTEXT_RECORD, "")).minus(JOINED)
        then.pop(layout.CONTEXT_RECORD, None)
        if record:
            fields = {"name": record.one("name"), "branch": record.one("branch"), "id": context.id}
            then[layout.CONTEXT] = context_text.described(then[layout.CONTEXT], fields)
            then[layout.CONTEXT_RECORD] = record.text
        why = f"restored {commit[:7]}"
        return saving.save(store, context, why, commit_of(context), lambda _: then)


def _as_it_was(store: Store, context: Context, commit: str) -> disk.Texts:
    project = context.folder.parent
    changed = [then for then, now in changed_by(store, commit, project).items() if now == context]
    every = [Context(home / name) for home in homes(store, project) for name in _parts(context)]
    for places in (changed, every):
        for revision in (commit, store.git.commit(f"{commit}^")):
            for texts in saving.committed(store, places, revision).values():
                if layout.CONTEXT in texts or (texts and context.holds_rules):
                    return texts
    raise CmError(f"that save has no context {context.name}", fix="see `cm log`")
