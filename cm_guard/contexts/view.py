"""Telling whether a view is current, and showing it.

The ordinary path makes a view and caches it in the worktree's state. The hot path shows a
cached view again for as long as everything that it was made from is unchanged.
"""

import os

from cm_guard.base import atomic, cache, context_link, layout, twins
from cm_guard.contexts.state import State, View
from cm_guard.git import quick

_FILES_AT_CHECKOUT = 400
_LEDGER_SIZE = 2**18


def sources(root: str, common_dir: str, branch_tag: str | None, stored: list[str]) -> list[object]:
    """Identify everything that a view depends on, the commit aside."""
    return [
        # A new version of cm, or another store, makes another view.
        cache.installation(),
        quick.chosen_store(common_dir) or os.path.expanduser("~"),
        root,
        # Without a link, the brief names the context by its place in the store.
        bool(context_link.target(root)),
        quick.identity(common_dir, branch_tag),
        # A checkout rewrites the stamps of the worktree's files, so their content counts.
        _in_worktree(root),
        [cache.stamp(file) for file in stored],
    ]


def restamp(view: View, file: str, stamp: cache.Stamp | None) -> None:
    """Accept a change of one of a view's `stored` files."""
    if view.sources and isinstance(stamps := view.sources[-1], list):
        stamps[:] = [stamp if f == file else s for f, s in zip(view.stored, stamps, strict=False)]


def outdate(state: State) -> None:
    """Have the next refresh make the view again, though none of its sources has changed."""
    if state.shown:
        state.shown.sources = []


def _in_worktree(root: str) -> dict[str, bytes]:
    """Return the checksums of the worktree's files that a view depends on."""
    paths = [layout.SETTINGS, layout.PROJECT_ACKS]
    paths += layout.root_handoffs(root)
    memory = f"{root}/{layout.MEMORY}"
    if not os.path.islink(memory):
        for folder, _, names in os.walk(memory):
            inside = layout.MEMORY + folder[len(memory) :]
            paths += [f"{inside}/{name}" for name in names if layout.is_markdown(name)]
    return {path: cache.checksum(cache.content(f"{root}/{path}")) for path in paths}


def beside_the_context(root: str, view: View) -> bytes:
    """Return a checksum of those sources of a view that a save in its context leaves alone."""
    in_store = (file for file in view.stored if file.startswith(view.home + os.sep))
    texts = [cache.content(file) for file in in_store if os.path.dirname(file) != view.context]
    return cache.checksum(ascii([_in_worktree(root), [t for t in texts if t.strip()]]).encode())


def is_outdated(root: str, common_dir: str, view: View) -> bool:
    return view.sources != sources(root, common_dir, view.branch, view.stored)


def is_current(root: str, common_dir: str, view: View, left: View | None = None) -> bool:
    """Return whether a view's sources are unchanged and no context holds an unsaved edit.

    A checkout has no time to look at thousands of contexts. It names the view that it `left`,
    and looks at that one's and at those saved most recently.
    """
    if os.path.exists(view.waiting) or context_link.is_blocked(root):
        return False
    if left and quick.identity(common_dir, left.branch) not in left.sources:
        return False  # It was renamed, which must be recorded before it can be deleted.
    saved = cache.load(f"{view.home}/{layout.SAVED}/{os.path.basename(view.project)}")
    paths = list(saved)[-_FILES_AT_CHECKOUT:] if left else list(saved)
    for folder in {shown.context for shown in (view, left) if shown}:
        names = [layout.CONTEXT, *layout.editable_files(folder)]
        paths += [f"{os.path.basename(folder)}/{name}" for name in names]
    return not is_outdated(root, common_dir, view) and all(
        cache.stamp(f"{view.project}/{path}") == saved.get(path) for path in set(paths)
    )


def up_to_date(root: str, git_dir: str, common_dir: str) -> View | None:
    """Return the view in place, if it is this branch's and nothing is unsaved. It runs no git."""
    shown = State(git_dir).shown
    return shown if shown and holds(root, git_dir, common_dir, shown) else None


def holds(root: str, git_dir: str, common_dir: str, shown: View) -> bool:
    """Like `up_to_date`, for a caller that has loaded the view."""
    try:
        branch, commit = quick.position(git_dir, common_dir)
    except LookupError:
        return False
    name = branch or quick.rebasing(git_dir)
    return (
        (quick.tag(name) if name else shown.branch, commit) == (shown.branch, shown.commit)
        and is_current(root, common_dir, shown)
        and context_link.target(root) in (shown.context, "")
        and os.path.isdir(shown.context)
        and all(is_in_place(shown, path, cache.content(f"{root}/{path}")) for path in shown.files)
    )


def on_disk(root: str, home: str, paths: list[str]) -> dict[str, bytes]:
    """Return the content of these generated files and of current.md, by their full paths."""
    files = [*(f"{root}/{path}" for path in paths), f"{home}/{layout.CURRENT}"]
    return {file: cache.content(file) for file in files}


def altered(home: str, found: dict[str, bytes]) -> dict[str, bytes]:
    """Return those of the files `on_disk` that are missing, or not as cm wrote them."""
    ledger = cache.content(f"{home}/{layout.LEDGER}")
    # Most of the files are copies of one text.
    ours = {data for data in set(found.values()) if data and _entry(data) in ledger}
    return {file: data for file, data in found.items() if data not in ours}


def is_in_place(view: View, path: str, content: bytes) -> bool:
    """Return whether one of a view's files is as it was shown, the user's settings aside."""
    return view.shared[path] in content if path in view.shared else content == view.files[path]


def can_replace(root: str, shown: View, target: View, found: dict[str, bytes]) -> bool:
    """Return whether the cached `target` can take the place of the files that were `found`."""
    return not altered(target.home, found) and all(
        path in shown.shared and is_in_place(shown, path, found[f"{root}/{path}"])
        for path in target.shared
    )


def add_to_ledger(home: str, files: dict[str, bytes]) -> None:
    """Record the checksums of generated files in the store, before any is written."""
    file = f"{home}/{layout.LEDGER}"
    ledger = cache.content(file)
    if len(ledger) > _LEDGER_SIZE:
        atomic.write(file, ledger[-_LEDGER_SIZE // 2 :], sync=False)
    # Appending loses nothing when two worktrees do it at once.
    with open(file, "ab") as handle:
        handle.write(b"".join({_entry(data) for data in files.values()}))


def show(root: str, state: State, view: View, found: dict[str, bytes], *, arrived: bool) -> None:
    """Put a view in place of the files that `on_disk` has `found`.

    `current.md` follows the worktree that last `arrived` somewhere.
    """
    _refuse_linked_folders(root, [layout.CONTEXT_LINK, *view.files])
    files = {f"{root}/{path}": data for path, data in view.files.items()}
    for path, part in view.shared.items():
        file = f"{root}/{path}"
        if state.shown and not files[file]:
            files[file] = found[file].replace(state.shown.shared[path], part, 1)
    brief, current = f"{root}/{layout.BRIEF}", f"{view.home}/{layout.CURRENT}"
    is_followed = brief in files and (arrived or found[current] in (b"", found[brief]))
    if is_followed and os.access(view.home, os.W_OK):
        files[current] = files[brief]
    _point_link(root, view.context)
    for file, data in files.items():
        if found[file] != data:
            # Renaming over a file makes ext4 write it out at once, which would be most of a
            # checkout's time. Like the files that git checks out, a copy may be absent a moment.
            path = file.removeprefix(f"{root}/")
            if found[file] and path in view.copies:
                atomic.remove(file)
            atomic.write(file, data, sync=False)
            if path in view.shared:
                twins.link(state.git_dir, path, file)
    view.files |= dict.fromkeys(view.shared, b"")
    state.shown = view
    if view.branch and not view.chosen:
        cache.keep(state.views, view.branch, vars(view))


def start_link(root: str, folder: str) -> None:
    """Make a missing link before the view is made, whose brief depends on whether that works."""
    if not os.path.lexists(f"{root}/{layout.CONTEXT_LINK}"):
        _refuse_linked_folders(root, [layout.CONTEXT_LINK])
        _point_link(root, folder)


def _point_link(root: str, folder: str) -> None:
    if os.path.isdir(folder):
        context_link.point(root, folder)
    else:
        context_link.remove(root)  # A read-only store has no folder for a new context.


def _refuse_linked_folders(root: str, paths: list[str]) -> None:
    folders = set()
    for path in paths:
        while path := path.rpartition("/")[0]:
            folders.add(path)
    for folder in folders:
        if os.path.islink(f"{root}/{folder}"):
            from cm_guard.base.errors import CmError

            raise CmError(f"{folder} is a link, and cm writes through none", fix="make it a folder")


def _entry(data: bytes) -> bytes:
    return f"{cache.checksum(data).hex()}\n".encode()
