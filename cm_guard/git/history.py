"""A branch's first-parent commits, newest first, read only as far back as they are asked for."""

import subprocess
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, islice
from typing import IO, NamedTuple, cast

from cm_guard.git.objects import Change, Objects
from cm_guard.git.runner import GitError

# The id of the changes that are not committed yet, which stand on top as one more commit.
PENDING = "pending"

# Dates can lie, so a walk by date goes on for this many commits past the first that is too old.
_SLACK = 100
_SIDE_LIMIT = 1000


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int


class Details(NamedTuple):
    """`written` is the author's date, which a rebase keeps."""

    commit: Commit
    author: str
    written: int
    subject: str


class History:
    """A commit's position counts from 0 at the tip."""

    def __init__(self, objects: Objects, tip: str, pending: list[Change] | None = None) -> None:
        self.objects = objects
        self.tip = tip
        self.pending = pending
        self._commits: list[Commit] = []
        self._positions: dict[str, int] = {}
        self._changes: dict[str, dict[str, Change]] = {}
        self._details: dict[str, Details | None] = {}
        self._log: subprocess.Popen[bytes] | None = None
        if pending is not None:
            commit = Commit(PENDING, [tip], 2**40)
            self._add(commit)
            self._changes[PENDING] = {change.path: change for change in pending}
            self._details[PENDING] = Details(commit, "", commit.time, "")

    def close(self) -> None:
        if self._log:
            with self._log:
                self._log.kill()

    def at(self, position: int) -> Commit | None:
        while position >= len(self._commits):
            if self._commits and not self._commits[-1].parents:
                return None
            self._read_next()
        return self._commits[position]

    def __iter__(self) -> Iterator[Commit]:
        return iter(map(self.at, count()).__next__, None)

    @cached_property
    def files(self) -> dict[str, str]:
        """The id of each file at the top."""
        entries = self.objects.git.fields("ls-tree", "-rz", "--full-tree", self.tip)
        rows = (entry.partition("\t") for entry in entries)
        found = {path: header.rpartition(" ")[2] for header, _, path in rows}
        found |= {path: change.new for path, change in self._changes.get(PENDING, {}).items()}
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

    def details(self, name: str) -> Details | None:
        """Describe any commit that this clone has."""
        if name not in self._details:
            raw = next(self.objects.read([name]))
            self._details[name] = _parse(name, raw) if raw and raw.startswith(b"tree ") else None
        return self._details[name]

    def written(self, commit: Commit) -> int:
        details = self.details(commit.id)
        return details.written if details else commit.time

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
            if not commit.parents or not (parent := self.details(commit.parents[0])):
                return len(self._commits)
            commit = parent.commit
        return position

    def merged_by(self, merge: Commit) -> Iterator[Commit]:
        """Yield the ordinary commits that a merge brought in, newest first."""
        waiting = merge.parents[1:]
        seen: set[str] = set()
        while waiting and len(seen) < _SIDE_LIMIT:
            name = waiting.pop()
            details = None if name in seen else self.details(name)
            seen.add(name)
            if details and self.position(details.commit) is None:
                waiting += details.commit.parents
                if len(details.commit.parents) == 1:
                    yield details.commit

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

    def _add(self, commit: Commit) -> None:
        self._positions[commit.id] = len(self._commits)
        self._commits.append(commit)

    def _read_next(self) -> None:
        if not self._log:
            options = ("--first-parent", "--parents", "--timestamp")
            self._log = self.objects.git.start("rev-list", *options, self.tip, "--")
        row = cast(IO[bytes], self._log.stdout).readline().decode().split()
        if not row:
            raise GitError("git could not read the project's history", fix="run `git fsck`")
        self._add(Commit(row[1], row[2:], int(row[0])))


def _parse(name: str, raw: bytes) -> Details:
    head, _, message = raw.decode("utf-8", "replace").partition("\n\n")
    rows = [line.partition(" ") for line in head.split("\n")]
    fields = {key: value for key, _, value in rows}
    parents = [value for key, _, value in rows if key == "parent"]
    commit = Commit(name, parents, _time(fields.get("committer", "")))
    author = fields.get("author", "")
    return Details(commit, author.partition(" <")[0], _time(author), message.partition("\n")[0])


def _time(signature: str) -> int:
    seconds = signature.rpartition("> ")[2].partition(" ")[0]
    return int(seconds) if seconds.isdecimal() else 0
