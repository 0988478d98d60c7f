"""When each line of a context was saved, which is the moment that staleness judges it from.

`origins.tsv` lies beside the context, with one row for each distinct line: the line's id,
the project's commit, and the time in seconds. A line that took the place of another also has a row
for each name that it took over, so that rewording a line doesn't make its claims new.
"""

import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from cm_guard.notes.markdown import CHECKBOX, CODE_SPAN, STRICT_BULLET

_WORD = r"(?a)\w+(?:[./-]\w+)*"
# For each line's id: the id of each name in it, alone and on that line.
NameIds = dict[str, dict[str, str]]


class Origin(NamedTuple):
    """`commit` is empty if there was none, or cm wrote the line by itself.

    Then `time` stands in, as it does when the commit is gone after a rebase.
    """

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


def name_id(id_of_line: str, name: str) -> str:
    """Identify one name on a line."""
    return line_id(f"{id_of_line} {name}")


def words(text: str) -> list[str]:
    return re.findall(_WORD, text)


def rows_of(lines: list[str], known: dict[str, Origin]) -> dict[str, Origin]:
    """Return the known rows that are about these lines."""
    ids = [line_id(line) for line in lines]
    if known.keys() - set(ids):
        ids += [name_id(own, n) for own, line in zip(ids, lines, strict=True) for n in _names(line)]
    return {name: known[name] for name in ids if name in known}


def name_ids(lines: Iterable[str]) -> NameIds:
    """Return all that `renewed` needs of earlier lines, which is none of their words."""
    by_id = {line_id(line): line for line in lines}
    return {own: {line_id(n): name_id(own, n) for n in _names(by_id[own])} for own in by_id}


def updated(old: str, before: list[str], lines: list[str], now: Origin) -> str:
    """Return the table for a context that had the lines `before`, and now has these."""
    return renewed(old, name_ids(set(before) - set(lines)), lines, now)


def renewed(old: str, gone: NameIds, lines: list[str], now: Origin) -> str:
    """Return the table for these lines, which take over the names of those that are `gone`."""
    known = parse(old)
    dropped: dict[str, Origin] = {}
    for own in gone.keys() & known.keys():
        for name, on_line in gone[own].items():
            first = known.get(on_line, known[own])
            dropped[name] = min(first, dropped.get(name, first), key=lambda o: (o.time, o))
    for line in lines:
        if (own := line_id(line)) not in known:
            known[own] = now
            names = name_ids([line])[own] if dropped else {}
            known |= {names[name]: dropped[name] for name in dropped.keys() & names.keys()}
    return table(rows_of(lines, known))


def _names(line: str) -> set[str]:
    """Return the words of code spans, and any other with a capital, a digit or a mark."""
    unusual = (word for word in words(line) if not (word.isalpha() and word.islower()))
    return {*unusual, *words(" ".join(CODE_SPAN.findall(line)))}
