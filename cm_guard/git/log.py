"""Commits, and listing them."""

from collections.abc import Generator
from typing import IO, NamedTuple, cast

from cm_guard.git.runner import Git


class Commit(NamedTuple):
    """`time` is when it was committed, and `written` the author's date, which a rebase keeps."""

    id: str
    parents: list[str]
    time: int
    written: int
    author: str = ""
    message: str = ""
    zone: str = "+0000"  # the committer's

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def date(self) -> str:
        """When it was committed, in ISO 8601 and the committer's time zone."""
        from time import gmtime, strftime

        sign, hours, minutes = self.zone[0], self.zone[1:3], self.zone[3:]
        offset = int(sign + hours) * 3600 + int(sign + minutes) * 60
        return strftime(f"%Y-%m-%dT%H:%M:%S{sign}{hours}:{minutes}", gmtime(self.time + offset))


def commits(git: Git, *arguments: str) -> Generator[Commit, None, None]:
    """Yield the commits that these arguments of `git rev-list` select, as they are asked for."""
    with git.start("rev-list", "--header", "--encoding=UTF-8", *arguments, "--") as process:
        try:
            rest = b""
            while block := cast(IO[bytes], process.stdout).read(8192):
                *records, rest = (rest + block).split(b"\0")
                for record in records:
                    name, _, raw = record.partition(b"\n")
                    yield parse(name.decode(), raw.replace(b"\n    ", b"\n"))
            if process.wait():
                raise git.failure(cast(IO[bytes], process.stderr).read())
        finally:
            process.kill()


def parse(name: str, raw: bytes) -> Commit:
    """Read a commit as git stores it."""
    head, _, message = raw.decode("utf-8", "replace").partition("\n\n")
    rows = [line.partition(" ") for line in head.split("\n")]
    fields = {key: value for key, _, value in rows}
    author, written, _ = _signature(fields.get("author", ""))
    _, time, zone = _signature(fields.get("committer", ""))
    parents = [value for key, _, value in rows if key == "parent"]
    return Commit(name, parents, time, written, author, message, zone)


def _signature(text: str) -> tuple[str, int, str]:
    """Read `NAME <EMAIL> SECONDS ZONE`. Old imports leave out any part of it."""
    seconds, _, zone = text.rpartition("> ")[2].partition(" ")
    if not (seconds.isdecimal() and len(zone) == 5 and zone[1:].isdecimal()):
        seconds, zone = "0", "+0000"
    return text.partition(" <")[0], int(seconds), zone
