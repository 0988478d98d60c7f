"""Reading any number of files, commits and diffs through two git processes that stay open."""

import os
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, NamedTuple, Self, cast

from cm_guard.git.quick import OFFLINE
from cm_guard.git.runner import Git, GitError

# Stands in for the id of a file that is only in the worktree. Its path follows.
ON_DISK = ":"

# So few requests fit any system's pipe, and writing them never waits for git.
_BATCH = 30
_CAT = ("cat-file", "--batch", "-z")
_DIFF = ("diff-tree", "--stdin", "-r", "-z", "--no-renames", "--no-commit-id")
_END = b"\x01end\n"
_BLOCK = 2**20


class Change(NamedTuple):
    """The ids of a file before and after, or "" where there was none."""

    path: str
    old: str
    new: str


class Object(NamedTuple):
    """`kind` is "blob" for a file. `data` is not `whole` if the reader's limit cut it."""

    kind: str
    data: bytes
    whole: bool = True


def blobs(git: Git, names: Iterable[str]) -> list[bytes | None]:
    """Return the file behind each id, `REV:path` or `:path`, and None where there is none."""
    with Objects(git) as objects:
        found = objects.stored(names)
        return [blob.data if blob and blob.kind == "blob" else None for blob in found]


def parse_changes(raw: bytes) -> list[Change]:
    """Read the output of `--raw -z --no-renames`."""
    fields = os.fsdecode(raw).split("\0")
    found = []
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        _, _, old, new, status = header.split()
        if not new.strip("0"):
            new = "" if status == "D" else ON_DISK + path
        if status != "U":
            found.append(Change(path, old if old.strip("0") else "", new))
    return found


class Objects:
    """Reads at most `limit` bytes of an object. `offline` keeps a partial clone from fetching."""

    def __init__(self, git: Git, *, limit: int = 2**62, offline: bool = False) -> None:
        self.git = git
        self._limit = limit
        self._offline = offline
        self._process_id = os.getpid()
        self._running: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        # Objects that were asked for and not read yet, each with the queue of the one who asked.
        self._owed: deque[tuple[bytes, deque[Object | None]]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for command in list(self._running):
            self._stop(command)

    def stored(self, names: Iterable[str]) -> Iterator[Object | None]:
        """Yield each object, or None if it is missing. Git unpacks the next ones meanwhile."""
        self._leave_parent()
        rest = map(os.fsencode, names)
        while batch := list(islice(rest, _BATCH)):
            answers: deque[Object | None] = deque()
            self._owed.extend((name, answers) for name in batch)
            self._request(batch)
            for _ in batch:
                while not answers:
                    name, queue = self._owed.popleft()
                    queue.append(self._receive(name))
                yield answers.popleft()

    def contents(self, ids: Iterable[str]) -> Iterator[bytes | None]:
        """Yield each side of a `Change`: empty for "", None if it is missing or over the limit."""
        rest = iter(ids)
        while batch := list(islice(rest, _BATCH)):
            stored = self.stored(name for name in batch if name and not name.startswith(ON_DISK))
            for name in batch:
                if not name:
                    yield b""
                elif name.startswith(ON_DISK):
                    yield self._on_disk(name.removeprefix(ON_DISK))
                else:
                    found = next(stored)
                    yield found.data if found and found.whole else None

    def diffs(self, pairs: Iterable[tuple[str, str]]) -> Iterator[list[Change]]:
        """Yield what changed from the first commit of each pair to the second."""
        self._leave_parent()
        rest = iter(pairs)
        while batch := list(islice(rest, _BATCH)):
            self._send(_DIFF, b"".join(f"{new} {old}\n".encode() + _END for old, new in batch))
            yield from [self._receive_diff() for _ in batch]

    def _leave_parent(self) -> None:
        if self._process_id != os.getpid():
            # A forked process can't share its parent's pipes, and starts a git of its own.
            self._process_id, self._running, self._owed = os.getpid(), {}, deque()

    def _request(self, names: list[bytes]) -> None:
        with suppress(OSError):  # `_receive` notices that git has died.
            self._send(_CAT, b"".join(name + b"\0" for name in names))

    def _receive(self, name: bytes) -> Object | None:
        process = self._running[_CAT]
        output = cast(IO[bytes], process.stdout)
        header = output.readline()
        if not header:
            if not self._offline:
                raise self.git.failure(cast(IO[bytes], process.stderr).read())
            # Some versions of git die on a file that a partial clone lacks.
            self._stop(_CAT)
            self._request([name for name, _ in self._owed])
            return None
        # Git repeats a missing name, with any newline in it.
        if (missing := name + b" missing\n").startswith(header):
            output.read(len(missing) - len(header))
            return None
        *_, kind, size = header.split()
        if not size.isdigit():
            return None
        data = output.read(min(int(size), self._limit))
        for left in range(int(size) + 1 - len(data), 0, -_BLOCK):
            output.read(min(left, _BLOCK))
        return Object(kind.decode(), data, whole=len(data) == int(size))

    def _receive_diff(self) -> list[Change]:
        raw = b""
        while not raw.endswith(_END):
            if not (line := cast(IO[bytes], self._running[_DIFF].stdout).readline()):
                raise GitError(
                    f"git could not compare two commits in {self.git.folder}",
                    fix="run `git fsck`, or clone again without `--filter=tree:0`",
                )
            raw += line
        return parse_changes(raw.removesuffix(_END))

    def _on_disk(self, path: str) -> bytes | None:
        file = self.git.folder / path
        plain = file.is_file() and not file.is_symlink() and file.stat().st_size <= self._limit
        return file.read_bytes() if plain else None

    def _send(self, command: tuple[str, ...], request: bytes) -> None:
        if command not in self._running:
            self._running[command] = self.git.start(*command, env=OFFLINE if self._offline else {})
        requests = cast(IO[bytes], self._running[command].stdin)
        requests.write(request)
        requests.flush()

    def _stop(self, command: tuple[str, ...]) -> None:
        with suppress(OSError), self._running.pop(command) as process:
            process.kill()
