"""The versions of files that the index and past commits hold."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cm_guard.git.runner import Git

_FILE_OR_LINK = ("100", "120")


class Version(NamedTuple):
    """A file's content or a link's target. `commit` is the one that wrote it, if that is known."""

    path: str
    mode: str
    blob: str
    commit: str = ""

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"


def staged(git: Git) -> list[Version]:
    """Return what the next commit changes, deletions included. A rename is two changes."""
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative")
    return list(_versions(git.fields("diff", "--cached", *options, "--ignore-submodules")))


def in_index(git: Git) -> list[Version]:
    return _listed(git.fields("ls-files", "--stage", "-z"), blob_at=1)


def in_commit(git: Git, commit: str) -> list[Version]:
    return _listed(git.fields("ls-tree", "-r", "-z", "--full-tree", commit), blob_at=2)


def _listed(entries: list[str], blob_at: int) -> list[Version]:
    found = []
    for entry in entries:
        if entry.startswith(_FILE_OR_LINK):
            facts, _, path = entry.partition("\t")
            words = facts.split()
            found.append(Version(path, words[0], words[blob_at]))
    return found


def commits_of(git: Git, names: list[str]) -> list[str]:
    """Return the distinct commits that these names lead to, leaving out any that leads to none."""
    asked = os.fsencode("".join(f"{name}^{{commit}}\n" for name in names))
    rows = git("cat-file", "--batch-check=%(objectname)", stdin=asked).split("\n") if names else []
    return list(dict.fromkeys(row for row in rows if row.isalnum()))


def holding(git: Git, version: Version, commits: Iterable[str]) -> list[str]:
    """Return those of these commits that have this very version."""
    ids = list(commits)
    asked = os.fsencode("".join(f"{commit}:{version.path}\0" for commit in ids))
    rows = git("cat-file", "--batch-check=%(objectname)", "-z", stdin=asked).split("\n")
    # Git repeats the name of what is missing, so a path with a line break shifts the rows.
    if len(rows) != len(ids):
        return ids
    return [commit for commit, blob in zip(ids, rows, strict=True) if blob == version.blob]


def restage(git: Git, version: Version, content: bytes) -> None:
    """Replace what is staged for a file, and leave the worktree alone."""
    blob = git("hash-object", "-w", "--stdin", stdin=content)
    git("update-index", "--cacheinfo", version.mode, blob, version.path)


def written(git: Git, ids: Iterable[str]) -> list[Version]:
    """Return what each commit wrote. A merge wrote what none of its parents had."""
    options = ("--stdin", "--raw", "-z", "-r", "-c", "--root", "--no-abbrev", "--no-renames")
    out = git.raw("diff-tree", *options, stdin="".join(f"{name}\n" for name in ids).encode())
    return [v for v in _versions(os.fsdecode(out).split("\0")[:-1]) if v.is_file or v.is_link]


def _versions(fields: list[str]) -> Iterator[Version]:
    commit, rest = "", iter(fields)
    for field in rest:
        if not field.startswith(":"):
            commit = field
            continue
        # One colon, mode and id for each parent, then the mode and id of the result.
        words, path = field.split(), next(rest)
        yield Version(path, words[field.count(":")], words[-2], commit)
