"""Moving the live files to another commit, with no edit lost."""

from collections.abc import Iterable
from contextlib import suppress

from cm_guard.base import atomic, cache, layout, rows
from cm_guard.git import commits, objects
from cm_guard.notes import merge
from cm_guard.store import Store, disk, edits, saving
from cm_guard.store.context import Context


def move_to(store: Store, commit: str) -> None:
    """Make a commit the store's last. If this is cut short, the next command finishes it."""
    with store.locked():
        old = store.git("rev-parse", "HEAD")
        # A file that can't be read stops the move now, and not every later command.
        for context in contexts_among(store, commits.changed(store.git, old, commit)):
            disk.read(context.folder)
        atomic.write(store.private / "moving", f"{old} {commit}")
        finish(store)


def finish(store: Store) -> None:
    journal = store.private / "moving"
    if not journal.exists():
        return
    old, new = journal.read_text(encoding="ascii").split()
    moved = []
    if store.git("rev-parse", "HEAD") in (old, new):
        changed = commits.changed(store.git, old, new)
        moved = contexts_among(store, changed)
        olds, news = (saving.committed(store, moved, commit) for commit in (old, new))
        for context in moved:
            # What was typed since the last save is a third side, and stays unsaved.
            on_disk = disk.read(context.folder)
            live = disk.without_template(on_disk)
            disk.write(context.folder, on_disk, _with_edits(olds[context], live, news[context]))
            with suppress(OSError):
                context.folder.rmdir()  # If it is now empty.
        for path in filter(is_project_record, changed):
            before, after = texts_of(store, path, [old, new])
            here = cache.content(store.home / path).decode(errors="replace")
            atomic.write(store.home / path, merge.file(path, before, here, after))
        # A forge's README is let in, so that git sees no change; no other stray file is.
        for name in filter(is_starter, changed):
            if not (store.home / name).exists() and (
                blob := objects.blobs(store.git, [f"{new}:{name}"])[0]
            ):
                atomic.write(store.home / name, blob)
        store.git("update-ref", store.ref, new)
        store.reindex()
    journal.unlink()
    for folder in {context.folder.parent for context in moved}:
        edits.unsaved(store, folder)  # Records that the files which came in are not edits.


def _with_edits(old: disk.Texts, live: disk.Texts, new: disk.Texts) -> disk.Texts:
    if all(live.get(name) in (old.get(name), new.get(name)) for name in old | live):
        return new  # Untouched, or partly moved before a crash.
    return merge.context(old, live, new)


def texts_of(store: Store, path: str, revisions: list[str | None]) -> list[str]:
    """Return a file as each commit has it, or "" where it has none."""
    blobs = objects.blobs(store.git, [f"{revision or '0'}:{path}" for revision in revisions])
    pairs = zip(revisions, blobs, strict=True)
    return [blob.decode(errors="replace") if revision and blob else "" for revision, blob in pairs]


def is_starter(path: str) -> bool:
    """Return whether a forge puts this file into a new repository."""
    return path.lower().removesuffix(".md") in ("readme", "license", ".gitignore")


def is_project_record(path: str) -> bool:
    top, _, key = path.removesuffix(f"/{layout.PROJECT_RECORD}").partition("/")
    return top == "contexts" and rows.is_folder_name(key) and path.count("/") == 2


def contexts_among(store: Store, paths: Iterable[str]) -> list[Context]:
    """Return the contexts that these paths of a commit belong to. A remote may send any path."""
    found: dict[Context, None] = {}
    for *folders, name in (path.split("/", 3) for path in sorted(paths)):
        ours = len(folders) == 3 and folders[0] == "contexts" and layout.is_context_file(name)
        if ours and all(map(rows.is_folder_name, folders)):
            found[Context(store.home.joinpath(*folders))] = None
    return list(found)
