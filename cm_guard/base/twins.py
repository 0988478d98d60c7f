"""Second names for agents' files, since git deletes a file that it ignores without asking.

A twin is a hard link in the git directory, which still has the text once git has taken the file.
`agents/rescue.py` backs that up. The hot path imports this.
"""

import os

from cm_guard.base import atomic, cache

# A linked worktree's git directory goes with it, so its twins lie in the common one, under an id.
OF_LINKED = "cm/linked-twins"
_ID = "cm/twins-id"


def folder(git_dir: atomic.StrPath) -> str:
    if not os.path.exists(f"{git_dir}/commondir"):
        return f"{git_dir}/cm/twins"
    worktrees, name = os.path.split(os.path.realpath(git_dir))
    own = cache.content(f"{git_dir}/{_ID}").hex()
    return f"{os.path.dirname(worktrees)}/{OF_LINKED}/{name}+{own}"


def of(git_dir: atomic.StrPath, path: str) -> str:
    """Return the twin of a path in a worktree, whether or not it exists."""
    return f"{folder(git_dir)}/{path}"


def link(git_dir: atomic.StrPath, path: str, file: atomic.StrPath) -> None:
    if os.path.exists(f"{git_dir}/commondir") and not os.path.exists(f"{git_dir}/{_ID}"):
        atomic.write(f"{git_dir}/{_ID}", os.urandom(4), sync=False)
    atomic.twin(file, of(git_dir, path))
