"""`.cm/context`, the link from a worktree to its context. The hot path imports this.

It is a convenience, and some file systems make none. The worktree's record says which context is
in use.
"""

import os
import sys

from cm_guard.base import atomic, layout


def target(root: atomic.StrPath) -> str:
    """Return the folder that the link leads to, or "" if there is no link."""
    try:
        folder = os.readlink(_place(root))  # It reads a junction too, which `islink` denies.
    except (OSError, ValueError):
        return ""
    return folder.replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")


def is_blocked(root: atomic.StrPath) -> bool:
    """Return whether a real file or folder stands in the link's place."""
    return not target(root) and os.path.lexists(_place(root))


def name_for(root: atomic.StrPath, folder: atomic.StrPath) -> str:
    """Return the path at which to tell people and agents to find the context in use."""
    if target(root):
        return layout.CONTEXT_LINK
    return os.fspath(folder).replace(os.sep, "/")


def point(root: atomic.StrPath, folder: str) -> None:
    """Have the link lead to a folder. Where that can't be done, leave no link."""
    if target(root) == folder:
        return
    with atomic.Aside(_place(root)) as aside:
        try:
            _make(root, aside, folder)
        except OSError:
            remove(root)
            return
        if sys.platform == "win32":
            remove(root)  # Elsewhere there is no moment at which the link is missing.
        os.replace(aside, _place(root))


def remove(root: atomic.StrPath) -> None:
    if target(root):
        os.unlink(_place(root))


def _make(root: atomic.StrPath, link: str, folder: str) -> None:
    if sys.platform == "win32":
        from cm_guard.base import windows

        # `git worktree remove` before git 2.54 would empty the context through a junction.
        windows.link(link, folder, or_junction=os.path.isdir(f"{root}/.git"))
    else:
        os.symlink(folder, link)


def _place(root: atomic.StrPath) -> str:
    return f"{root}/{layout.CONTEXT_LINK}"
