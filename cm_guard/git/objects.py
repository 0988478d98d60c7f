"""Any number of objects and diffs through two git processes that stay open."""

import os
import subprocess
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import IO, NamedTuple, TypeVar, cast

from cm_guard.base import parallel
from cm_guard.git.runner import Git, GitError

SIZE_LIMIT = 2**20
# Stands in for the id of a file that is only in the worktree. Its path follows.
ON_DISK = ":"

# So few requests fit any system's pipe, and writing them never waits for git.
_BATCH = 30
_CAT = ("cat-file", "--batch")
_END = b"\x01end\n"
# A partial clone would fetch each missing blob from the network.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_MANY_READS = 500
_USUAL_SIZE = 10_000
_Part = TypeVar("_Part")
_Outcome = TypeVar("_Outcome")


class Change(NamedTuple):
    """The ids of a file before and after, or "" where there was none."""

    path: str
    old: str
    new: str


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
    def __init__(self, git: Git) -> None:
        self.git = git
        self._running: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        # Objects that were asked for and not read yet, each with the queue of the one who asked.
        self._owed: deque[tuple[str, deque[bytes | None]]] = deque()

    def read(self, names: Iterable[str]) -> Iterator[bytes | None]:
        """Yield each object: empty for the name "", None if it is missing or over the limit."""
        rest = iter(names)
        while batch := list(islice(rest, _BATCH)):
            stored = self._stored([n for n in batch if n and not n.startswith(ON_DISK)])
            for name in batch:
                if name.startswith(ON_DISK):
                    yield self._on_disk(name.removeprefix(ON_DISK))
                else:
                    yield next(stored) if name else b""

    def diffs(self, pairs: Iterable[tuple[str, str]]) -> Iterator[list[Change]]:
        """Yield what changed from the first commit of each pair to the second."""
        command = ("diff-tree", "--stdin", "-r", "-z", "--no-renames", "--no-commit-id")
        rest = iter(pairs)
        while batch := list(islice(rest, _BATCH)):
            asked = b"".join(f"{new} {old}\n".encode() + _END for old, new in batch)
            answers = self._ask(command, asked)
            yield from [parse_changes(self._until_end(answers)) for _ in batch]

    def divided(
        self, work: Callable[["Objects", list[_Part]], _Outcome], parts: list[_Part], reads: int
    ) -> list[_Outcome]:
        """Do work on shares of the parts, on several cores if it `reads` many files."""
        if reads < _MANY_READS:
            return [work(self, parts)]

        def apart(share: list[_Part]) -> _Outcome:
            # Processes can't share one git's pipes.
            with closing(Objects(self.git)) as objects:
                return work(objects, share)

        return parallel.divided(apart, parts, reads * _USUAL_SIZE)

    def close(self) -> None:
        for command in list(self._running):
            self._stop(command)

    def _stored(self, names: list[str]) -> Iterator[bytes | None]:
        """Yield each answer as it comes, so that git unpacks the next while this one is used."""
        own: deque[bytes | None] = deque()
        self._owed.extend((name, own) for name in names)
        self._request(names)
        for _ in names:
            while not own:
                answers = cast(IO[bytes], self._running[_CAT].stdout)
                header = answers.readline()
                self._owed.popleft()[1].append(_body(header, answers))
                if not header:
                    # Some versions of git die on a blob that a partial clone lacks.
                    self._stop(_CAT)
                    self._request([name for name, _ in self._owed])
            yield own.popleft()

    def _request(self, names: list[str]) -> None:
        # If git has died, the answers end early and these are asked for again.
        with suppress(BrokenPipeError):
            self._ask(_CAT, os.fsencode("".join(name.replace("\n", " ") + "\n" for name in names)))

    def _on_disk(self, path: str) -> bytes | None:
        file = self.git.folder / path
        plain = file.is_file() and not file.is_symlink() and file.stat().st_size <= SIZE_LIMIT
        return file.read_bytes() if plain else None

    def _until_end(self, answers: IO[bytes]) -> bytes:
        raw = b""
        while not raw.endswith(_END):
            if not (line := answers.readline()):
                raise GitError(
                    f"git could not compare two commits in {self.git.folder}",
                    fix="run `git fsck`, or clone again without `--filter=tree:0`",
                )
            raw += line
        return raw.removesuffix(_END)

    def _ask(self, command: tuple[str, ...], request: bytes) -> IO[bytes]:
        if command not in self._running:
            self._running[command] = self.git.start(*command, env=_OFFLINE)
        process = self._running[command]
        requests = cast(IO[bytes], process.stdin)
        requests.write(request)
        requests.flush()
        return cast(IO[bytes], process.stdout)

    def _stop(self, command: tuple[str, ...]) -> None:
        with suppress(BrokenPipeError), self._running.pop(command) as process:
            process.kill()


def _body(header: bytes, answers: IO[bytes]) -> bytes | None:
    last = header.rpartition(b" ")[2].strip()
    if not last.isdigit():
        return None
    size = int(last)
    if size <= SIZE_LIMIT:
        return answers.read(size + 1)[:-1]
    for at in range(0, size + 1, SIZE_LIMIT):
        answers.read(min(SIZE_LIMIT, size + 1 - at))
    return None
