"""The versions of files that the index and past commits hold."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cm_guard.git.runner import Git


class Version(NamedTuple):
    """A regular file's content. `commit` is empty for one that is only staged."""

    path: str
    mode: str
    blob: str
    commit: str


def staged(git: Git) -> list[Version]:
    """Return what the next commit adds or changes. A renamed file counts as added."""
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative")
    return list(_versions(git.fields("diff", "--cached", *options, "--ignore-submodules")))


def links(git: Git) -> list[str]:
    """Return the paths of the symbolic links in the index."""
    entries = git.fields("ls-files", "--stage", "-z")
    return [entry.partition("\t")[2] for entry in entries if entry.startswith("120000")]


def restage(git: Git, version: Version, content: bytes) -> None:
    """Replace what is staged for a file, and leave the worktree alone."""
    blob = git("hash-object", "-w", "--stdin", stdin=content)
    git("update-index", "--cacheinfo", version.mode, blob, version.path)


def written(git: Git, ids: Iterable[str]) -> list[Version]:
    """Return what each commit wrote. A merge wrote what none of its parents had."""
    options = ("--stdin", "--raw", "-z", "-r", "-c", "--root", "--no-abbrev", "--no-renames")
    out = git.raw("diff-tree", *options, stdin="".join(f"{name}\n" for name in ids).encode())
    return list(_versions(os.fsdecode(out).split("\0")[:-1]))


def _versions(fields: list[str]) -> Iterator[Version]:
    commit, rest = "", iter(fields)
    for field in rest:
        if not field.startswith(":"):
            commit = field
            continue
        # One colon, mode and id for each parent, then the mode and id of the result.
        words, path = field.split(), next(rest)
        if (mode := words[field.count(":")]).startswith("100"):
            yield Version(path, mode, words[-2], commit)
