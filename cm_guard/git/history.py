"""A branch's first-parent commits, newest first, read only as far back as they are asked for."""

import os
from collections.abc import Generator, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Self

from cm_guard.git import log
from cm_guard.git.log import Commit
from cm_guard.git.objects import Change, Objects
from cm_guard.git.quick import LARGEST_FILE
from cm_guard.git.runner import Git

# The id of the changes that are not committed yet, which stand on top as one more commit.
PENDING = "pending"

# Dates can lie, so a walk by date goes on for this many commits past the first that is too old.
_SLACK = 100
_MOST_MERGED = 1000


def reader(git: Git) -> Objects:
    """Return a reader for history, which skips large files and never uses the network.

    It sees the commits that CI will, whatever `git replace` shows, so their ids say all.
    """
    return Objects(git.as_sent(), limit=LARGEST_FILE, offline=True)


class History:
    """A commit's position counts from 0 at the top, which is `pending` or else the `tip`."""

    def __init__(self, objects: Objects, tip: str, pending: list[Change] | None = None) -> None:
        self.objects = objects
        self.tip = tip
        self.pending = pending
        # By the id of the process that reads, since a fork can't share its parent's pipe.
        self._unread: dict[int, Generator[Commit, None, None]] = {}
        self._commits: list[Commit] = []
        self._positions: dict[str, int] = {}
        self._by_id: dict[str, Commit | None] = {}
        self._changes: dict[str, dict[str, Change]] = {}
        if pending is not None:
            self._add(Commit(PENDING, [tip], time=2**40, written=2**40))
            self._changes[PENDING] = {change.path: change for change in pending}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for unread in self._unread.values():
            unread.close()

    def __iter__(self) -> Iterator[Commit]:
        position = 0
        while commit := self.at(position):
            yield commit
            position += 1

    def at(self, position: int) -> Commit | None:
        while position >= len(self._commits):
            if not (commit := self._next()):
                return None
            self._add(commit)
        return self._commits[position]

    @cached_property
    def files(self) -> dict[str, str]:
        """The id of each file at the top."""
        entries = self.objects.git.fields("ls-tree", "-rz", "--full-tree", self.tip)
        rows = (entry.partition("\t") for entry in entries)
        found = {path: header.rpartition(" ")[2] for header, _, path in rows}
        found |= {change.path: change.new for change in self.pending or ()}
        return {path: blob for path, blob in found.items() if blob}

    def changes(self, commits: Iterable[Commit]) -> Iterator[tuple[Commit, dict[str, Change]]]:
        """Yield each commit with its changes from its first parent. A root commit has none."""
        rest = iter(commits)
        while batch := list(islice(rest, 16)):
            unread = [c for c in batch if c.parents and c.id not in self._changes]
            diffs = self.objects.diffs((commit.parents[0], commit.id) for commit in unread)
            for commit, diff in zip(unread, diffs, strict=True):
                self._changes[commit.id] = {change.path: change for change in diff}
            yield from ((commit, self._changes.get(commit.id, {})) for commit in batch)

    def changes_of(self, commit: Commit) -> dict[str, Change]:
        return next(self.changes([commit]))[1]

    def newest(self, count: int | None) -> Iterator[tuple[Commit, dict[str, Change]]]:
        """Yield the commits from the top down with their changes: `count` of them, or all."""
        return self.changes(islice(self, count))

    def commit(self, name: str) -> Commit | None:
        """Return any commit that this clone has, by its id."""
        if name not in self._by_id:
            found = next(self.objects.stored([name]))
            is_commit = found and found.kind == "commit"
            self._by_id[name] = log.parse(name, found.data) if found and is_commit else None
        return self._by_id[name]

    def position(self, commit: Commit) -> int | None:
        """Return where a commit stands, or None if it is no first parent of this branch."""
        while commit.id not in self._positions:
            past = len(self._commits) >= _SLACK and self._commits[-_SLACK].time < commit.time
            if past or not self.at(len(self._commits)):
                break
        return self._positions.get(commit.id)

    def fork(self, commit: Commit) -> int:
        """Return the position of the commit, or of the one that its own branch started from."""
        while (position := self.position(commit)) is None:
            if not commit.parents or not (parent := self.commit(commit.parents[0])):
                return len(self._commits)
            commit = parent
        return position

    def merged_by(self, merge: Commit) -> Iterator[Commit]:
        """Yield the ordinary commits that a merge brought in, newest first."""
        waiting = merge.parents[1:]
        seen: set[str] = set()
        while waiting and len(seen) < _MOST_MERGED:
            name = waiting.pop()
            commit = None if name in seen else self.commit(name)
            seen.add(name)
            if commit and self.position(commit) is None:
                waiting += commit.parents
                if len(commit.parents) == 1:
                    yield commit

    def since_time(self, time: int) -> int:
        """Count the commits that landed at this time or later."""
        found = 0
        for position, commit in enumerate(self):
            if commit.time >= time:
                found = position + 1
            elif position >= found + _SLACK:
                break
        return found

    def since_commit(self, base: str) -> int:
        """Count the commits that `base` doesn't have."""
        number = self.objects.git("rev-list", "--count", "--first-parent", self.tip, f"^{base}")
        return int(number) + (PENDING in self._positions)

    def _next(self) -> Commit | None:
        if (process := os.getpid()) not in self._unread:
            known = len(self._commits) - (self.pending is not None)
            rest = ("--first-parent", f"--skip={known}", self.tip)
            self._unread[process] = log.commits(self.objects.git, *rest)
        return next(self._unread[process], None)

    def _add(self, commit: Commit) -> None:
        self._positions[commit.id] = len(self._commits)
        self._commits.append(commit)
        self._by_id[commit.id] = commit
