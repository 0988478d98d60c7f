"""What the worktree says of paths that the top of a branch lacks."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from cm_guard.git import worktree
from cm_guard.git.project import Project


class OnDisk(NamedTuple):
    exists: bool
    is_file: bool
    is_ignored: bool


def look_up(project: Project, paths: Iterable[str]) -> dict[str, OnDisk]:
    listed = sorted(paths)
    ignored = worktree.ignored(project.git, listed)
    return {
        path: OnDisk(
            exists=os.path.lexists(project.root / path),
            is_file=os.path.isfile(project.root / path),
            is_ignored=path in ignored,
        )
        for path in listed
    }
