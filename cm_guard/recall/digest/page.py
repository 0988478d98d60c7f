"""Fitting a digest's sections into its bytes, and saying what didn't fit."""

import re
from collections import deque
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

# Rows get narrower to make room, but for a further example no narrower than `_READABLE`.
_WIDTHS, _READABLE = (600, 240, 140, 100), 140
# Rows are given out in rounds: to the vital sections or to the others, up to so many rows each.
_ROUNDS = ((True, 2), (False, 3), (True, 25), (False, 6), (True, inf), (False, inf))


class Line(NamedTuple):
    number: int
    text: str


class Entry(NamedTuple):
    """A line with how grave it is, and the place or heading that it belongs to."""

    level: int
    number: int
    text: str
    place: str = ""


class Row(NamedTuple):
    """A line of the digest. To make room, its `text` is shortened before its `name`.

    It stands for so many `lines` of output: 0 for a further example, which another row counts.
    """

    name: str
    text: str = ""
    lines: int = 1


class Section(NamedTuple):
    """All else gives way to a `vital` section. `total` counts what the rows stand for."""

    title: str
    rows: Sequence[Row]
    vital: bool = False
    total: int | None = None


# One way to show an output. A mode offers several, the fullest first.
Layout = Sequence[Section]


def fit(layouts: Sequence[Layout], room: int) -> str:
    """Print the first layout that has room for its vital rows, or else most of the last one."""
    for layout in layouts:
        for width in _WIDTHS:
            text, left = _fill([section for section in layout if section.rows], width, room)
            if not any(row.lines or width > _READABLE for row in left):
                return text
    return text


def rows(lines: Sequence[Line]) -> list[Row]:
    return [Row(f"L{number}", text) for number, text in lines]


def stripped(lines: Sequence[Line]) -> list[Line]:
    return [Line(number, text.strip()[:1000]) for number, text in sorted(lines)]


def last_lines(title: str, lines: Sequence[Line], count: int) -> Section:
    """The very last line comes first, so that it is the last to give way."""
    return Section(f"{title}, backwards", rows(lines[: -count - 1 : -1]))


def _fill(sections: Layout, width: int, room: int) -> tuple[str, list[Row]]:
    """Give the sections a row in turn. Return the text, and the vital rows that didn't fit."""
    titles = [f"{s.title}{'' if s.total is None else f' ({s.total:,})'}:\n" for s in sections]
    room -= sum(len((t + _more(s.rows)).encode()) for t, s in zip(titles, sections, strict=True))
    shown: list[list[str]] = [[] for _ in sections]
    for vital, most in _ROUNDS:
        turns = deque(pair for pair in zip(sections, shown, strict=True) if pair[0].vital == vital)
        while turns:
            section, done = turns.popleft()
            if len(done) < min(len(section.rows), most):
                line = _line(section.rows[len(done)], width if vital else min(width, 200))
                if len(line.encode()) <= room:
                    room -= len(line.encode())
                    done.append(line)
                    turns.append((section, done))
    text, vital_left = "", list[Row]()
    for section, title, done in zip(sections, titles, shown, strict=True):
        left = section.rows[len(done) :]
        text += title + "".join(done) + _more(left)
        if section.vital:
            vital_left += left
    return text, vital_left


def _more(left: Sequence[Row]) -> str:
    """Count the rows that didn't fit, and the lines that no row in sight stands for."""
    if not left:
        return ""
    if all(row.lines == 1 for row in left):
        return f"  … {len(left):,} more\n"
    lines = sum(row.lines for row in left)
    unseen = f"with {lines:,} lines unlike those above" if lines else "all counted above"
    return f"  … {len(left):,} more, {unseen}\n"


def _line(row: Row, width: int) -> str:
    return f"  {_short(row.name, 300)} {_short(row.text, width)}".rstrip() + "\n"


def _short(text: str, width: int) -> str:
    """Cut the middle, since a log's line starts with its source and ends with its point."""
    text = " ".join(re.sub(r"(\W)\1{3,}", r"\1\1\1", text[:1000] + text[1000:][-1000:]).split())
    text = text if len(text) <= width else f"{text[: width // 2]}…{text[1 - width // 2 :]}"
    # A string in JSON can spell out a terminal control, or half a character.
    return "".join(c if c.isprintable() else "?" for c in text)
