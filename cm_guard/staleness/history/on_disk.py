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
    is_in_head: bool


def look_up(project: Project, paths: Iterable[str]) -> dict[str, OnDisk]:
    listed = sorted(paths)
    ignored = worktree.ignored(project.git, listed)
    existing = {path for path in listed if os.path.lexists(project.root / path)}
    committed = _in_head(project, [path for path in existing if "\n" not in path])
    return {
        path: OnDisk(
            exists=path in existing,
            is_file=os.path.isfile(project.root / path),
            is_ignored=path in ignored,
            is_in_head=path in committed,
        )
        for path in listed
    }


def _in_head(project: Project, paths: list[str]) -> set[str]:
    asked = b"".join(b"HEAD:%b\n" % os.fsencode(path) for path in paths)
    answers = project.git.raw("cat-file", "--batch-check", stdin=asked) if paths else b""
    pairs = zip(paths, answers.split(b"\n"), strict=False)
    return {path for path, answer in pairs if not answer.endswith(b" missing")}
