"""Telling cheaply that a commit holds no guarded file.

Names need no cache. What the settings, imports and links add is kept as the `hints` of
notes/selection.py, which hold for as long as no guarded file changes.
"""

import os

from cm_guard.base import atomic, cache, layout
from cm_guard.contexts.state import State
from cm_guard.git import diffs
from cm_guard.notes import names


def remember(
    state: State, root: atomic.StrPath, hints: str, head: str | None, staged: list[str]
) -> None:
    """Keep the index's hints. They are HEAD's too if nothing guarded is staged."""
    known = head if head and not maybe_guarded(hints, staged) else ""
    state.reach = (hints, _settings(root), known, _index_stamp(state))


def listed(hints: set[str], absent: set[str]) -> str:
    """Return a line for each pattern, and a digest for each path and each folder on its way."""
    digests = set()
    for path in hints | absent:
        while path:
            digests.add(_digest(path))
            path = path.rpartition("/")[0]
    return "\n".join([*(hint for hint in hints if "*" in hint), *digests])


def misses(state: State, head: str, paths: list[str]) -> bool:
    """Return whether none of these paths, which include all that is staged, can be guarded."""
    hints, settings, known, _ = state.reach
    if not known or settings != _settings("."):
        return False
    if maybe_guarded(hints, paths):
        return False
    if known != head and maybe_guarded(hints, diffs.between(known, head).paths):
        return False
    state.reach = (hints, settings, head, _index_stamp(state))
    return True


def carry_over(state: State, commit: str) -> None:
    """After a commit: if it was made of the index that the hints are for, they are its own."""
    hints, settings, _, index = state.reach
    if index == _index_stamp(state):
        state.reach = (hints, settings, commit, "")


def maybe_guarded(hints: str, paths: list[str]) -> list[str]:
    """Return those of the paths that may be guarded."""
    lines = set(hints.split("\n"))
    patterns = [line.split("*") for line in lines if "*" in line]

    def may_be(path: str) -> bool:
        # A path may be a link that stands for a folder.
        if names.role_of(path) or names.role_of(f"{path}/a.md") or _digest(path) in lines:
            return True
        return any(all(piece in path for piece in pieces) for pieces in patterns)

    return list(filter(may_be, paths))


def _digest(path: str) -> str:
    """Return too little to get the path back from."""
    return cache.seal(os.fsencode(path))[:3].hex()


def _settings(root: atomic.StrPath) -> bytes:
    return cache.seal(cache.content(os.path.realpath(f"{root}/{layout.SETTINGS}")))


def _index_stamp(state: State) -> str:
    return str(cache.stamp(os.environ.get("GIT_INDEX_FILE") or f"{state.git_dir}/index"))
