"""Moving the live files to another commit, or another project key, with no edit lost."""

import shutil
from collections.abc import Iterable

from cm_guard.base import atomic, layout
from cm_guard.git import commits, objects
from cm_guard.notes import merge
from cm_guard.store import Store, edits, saving
from cm_guard.store.context import Context, of_project


def move_to(store: Store, commit: str) -> None:
    """Make a commit the store's last. If this is cut short, the next command finishes it."""
    with store.locked():
        old = store.git("rev-parse", "HEAD")
        # A file that can't be read stops the move now, and not every later command.
        for context in contexts_among(store, commits.changed(store.git, old, commit)):
            saving.live(context)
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
            live = saving.live(context)
            saving.write(context, live, _with_edits(olds[context], live, news[context]))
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


def _with_edits(old: saving.Texts, live: saving.Texts, new: saving.Texts) -> saving.Texts:
    if all(live[name] in (old[name], new[name]) for name in live):
        return new  # Untouched, or partly moved before a crash.
    return merge.context(old, live, new)


def is_starter(path: str) -> bool:
    """Return whether a forge puts this file into a new repository."""
    return path.lower().removesuffix(".md") in ("readme", "license", ".gitignore")


def contexts_among(store: Store, paths: Iterable[str]) -> list[Context]:
    """Return the contexts that these paths of a commit belong to. A remote may send any path."""
    found: dict[Context, None] = {}
    for parts in (path.split("/") for path in sorted(paths)):
        ours = len(parts) == 4 and parts[0] == "contexts" and parts[3] in layout.CONTEXT_FILES
        if ours and not any(part.startswith(".") or "\\" in part for part in parts):
            found[Context(store.home.joinpath(*parts[:3]))] = None
    return list(found)


def rekey(store: Store, provisional: str, key: str) -> None:
    """Move a project's contexts to its real key, joining any that another clone put there."""
    with store.locked():
        nothing = dict.fromkeys(layout.CONTEXT_FILES)
        for source in of_project(store.contexts / provisional):
            target = Context(store.contexts / key / source.folder.name)
            there = saving.live(target)
            saving.write(target, there, merge.context(nothing, there, saving.live(source)))
            shutil.rmtree(source.folder)
        for folder in (key, provisional):
            edits.save_project(store, store.contexts / folder, lambda _: None, [])
