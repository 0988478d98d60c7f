"""What the worktree says of paths that the top of a branch lacks."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from cm_guard.git import worktree
from cm_guard.git.project import Project

# So many paths fit any system's command line.
_MOST_ASKED = 200


class OnDisk(NamedTuple):
    exists: bool
    is_file: bool
    is_ignored: bool
    is_tracked: bool


def look_up(project: Project, paths: Iterable[str]) -> dict[str, OnDisk]:
    listed = sorted(paths)
    ignored = worktree.ignored(project.git, listed)
    existing = {path for path in listed if os.path.lexists(project.root / path)}
    files = [path for path in listed if path in existing and not os.path.isdir(project.root / path)]
    tracked = set(worktree.tracked(project.git, files[:_MOST_ASKED]))
    return {
        path: OnDisk(
            exists=path in existing,
            is_file=os.path.isfile(project.root / path),
            is_ignored=path in ignored,
            is_tracked=path in tracked,
        )
        for path in listed
    }
