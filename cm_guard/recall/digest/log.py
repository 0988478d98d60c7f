"""Logs and builds, and any output of no other kind."""

from collections import Counter
from collections.abc import Sequence

from cm_guard.recall.digest import page, trouble
from cm_guard.recall.digest.page import Layout, Line, Row, Section

_WITHOUT_HEX = str.maketrans("", "", "0123456789abcdef")


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    lines = sorted([*out, *err])
    found = trouble.find(lines)
    troubled = {entry.number for entry in found}
    last = set(lines[-4:])
    rest = [
        Section("Repeated", _repeated([line for line in lines if line.number not in troubled])),
        Section("First line", page.rows(lines[:1])),
        # A command that fails may say why in words that no rule knows.
        page.last_lines("Standard error", [] if last & set(err[-1:]) else err, 3),
        page.last_lines("Last lines", lines, len(last)),
    ]
    return [[*troubles, *rest] for troubles in trouble.sections(found)]


def beside(others: Sequence[Line], sections: Layout) -> list[Layout]:
    """Return the sections of a kind of data, after the trouble in the lines that aren't data."""
    end = page.last_lines("Other output", others, 3)
    return [[*troubles, *sections, end] for troubles in trouble.sections(trouble.find(others))]


def _repeated(lines: Sequence[Line]) -> list[Row]:
    shapes = [text[:200].translate(_WITHOUT_HEX) for _, text in lines]
    rows = []
    for shape, count in Counter(shapes).most_common(6):
        number, text = lines[shapes.index(shape)]
        if count > 2 and any(map(str.isalpha, text)):
            rows.append(Row(f"L{number} ×{count} like", trouble.untimed(text)))
    return rows
