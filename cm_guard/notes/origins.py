"""When each line of a context was saved, which is the moment that staleness judges it from.

`origins.tsv` lies beside the context, with one row for each distinct line: the line's id,
the project's commit, and the time in seconds.
"""

import re
import zlib
from typing import NamedTuple

from cm_guard.notes.markdown import CHECKBOX, STRICT_BULLET


class Origin(NamedTuple):
    """`commit` is empty if there was none. After a rebase it may be gone, and `time` stands in."""

    commit: str
    time: int


def line_id(line: str) -> str:
    """Identify a line by its words, so that a new bullet or a ticked box is the same line.

    Stores hold these ids, so none may change.
    """
    words = re.sub(rf"^{STRICT_BULLET} (?:{CHECKBOX} )?", "", " ".join(line.split()))
    return f"{zlib.crc32(words.encode()):08x}"


def parse(table: str) -> dict[str, Origin]:
    rows = re.findall(r"^(\w{8})\t([0-9a-f]*)\t(\d+)\r?$", table, re.MULTILINE)
    return {name: Origin(commit, int(time)) for name, commit, time in rows}


def table(rows: dict[str, Origin]) -> str:
    return "".join(f"{name}\t{row.commit}\t{row.time}\n" for name, row in sorted(rows.items()))


def updated(old: str, lines: list[str], now: Origin) -> str:
    """Return the table for a context that now has these lines."""
    known = parse(old)
    return table({name: known.get(name, now) for name in map(line_id, lines)})
