"""The store's records: a set of rows, each a kind and its fields with tabs between.

Two machines' changes merge row by row, and a row of a kind that cm doesn't know is kept.
"""

import time
from collections.abc import Callable
from pathlib import Path

from cm_guard.base import cache, layout

JOINED = "joined"


class Rows(frozenset[tuple[str, ...]]):
    @classmethod
    def parse(cls, text: str) -> "Rows":
        return cls(tuple(line.split("\t")) for line in text.replace("\r", "").split("\n") if line)

    @classmethod
    def read(cls, file: Path) -> "Rows":
        return cls.parse(cache.content(file).decode(errors="replace"))

    @property
    def text(self) -> str:
        return "".join("\t".join(row) + "\n" for row in sorted(self))

    def all(self, kind: str) -> list[tuple[str, ...]]:
        return sorted(row[1:] for row in self if row[0] == kind)

    def has(self, kind: str) -> bool:
        return bool(self.all(kind))

    def one(self, kind: str) -> str:
        """Return a value, or "". If a merge left two, every machine takes the same one."""
        return next((fields[0] for fields in self.all(kind) if fields), "")

    def plus(self, *row: str) -> "Rows":
        return Rows(self | {row})

    def minus(self, *start: str) -> "Rows":
        """Return these rows but for those that begin so."""
        return Rows(row for row in self if row[: len(start)] != start)

    def setting(self, kind: str, value: str) -> "Rows":
        return self.minus(kind).plus(kind, value)


def is_folder_name(name: str) -> bool:
    """Return whether a name from a record, which a remote may have sent, stays in its place."""
    return bool(name) and not name.startswith(".") and not set(name) & set("/\\:\0")


def of_project(folder: Path) -> Rows:
    return Rows.read(folder / layout.PROJECT_RECORD)


def followed(folder: Path, record_of: Callable[[Path], Rows]) -> Path:
    """Return the folder that this one has been joined to, or itself."""
    passed: list[Path] = []
    while folder not in passed:
        passed.append(folder)
        if not is_folder_name(name := record_of(folder).one(JOINED)):
            return folder
        folder = folder.with_name(name)
    # Two machines joined them in opposite directions.
    return min(passed[passed.index(folder) :])


def moment() -> int:
    """Return the time as records hold it, in milliseconds."""
    return time.time_ns() // 10**6
