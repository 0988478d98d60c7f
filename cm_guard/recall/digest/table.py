"""A table, as its header, the counts of each small column's values, and the odd rows."""

import re
from collections import Counter
from collections.abc import Sequence

from cm_guard.recall.digest import page
from cm_guard.recall.digest.page import Line, Row, Section

_SEPARATORS = (r"[|│\t]", r"\s{2,}", r"\s+", ",")
# Names that are set apart, with no number and no path.
_HEADER = re.compile(r"(?!.*(?:[\d=:]|\w[/.]\w+[/.]))(?=.*\w(?:  |\t| *[|│]|,\w)).*")
_LEAST_ROWS = 20
_MOST_VALUES = 12
# A value is odd if at most one row in so many has it.
_ODD = 20


def read(lines: Sequence[Line]) -> tuple[list[Section], set[Line]]:
    """Return the sections of a table that starts in the first lines, and its odd rows."""
    for at, header in enumerate(lines[:10]):
        if not _HEADER.fullmatch(header.text[:500]):
            continue
        body = [line for line in lines[at + 1 :] if any(map(str.isalnum, line.text))]
        for separator in map(re.compile, _SEPARATORS):
            names = [name.strip() for name in separator.split(header.text.strip(" |│"))]
            # Only the last column can hold single spaces or commas, and it may be empty.
            most = len(names) - 1 if separator.match(" ") or separator.match(",") else 0
            cells = {row: separator.split(row.text.strip(" |│"), most) for row in body}
            for width in (len(names), len(names) - 1):
                fitting = sum(len(own) == width for own in cells.values())
                if width > 1 and fitting >= max(_LEAST_ROWS, 0.9 * len(body)):
                    rows = {row: own for row, own in cells.items() if len(own) >= len(names) - 1}
                    return _sections(header, names, rows)
    return [], set()


def _sections(
    header: Line, names: list[str], rows: dict[Line, list[str]]
) -> tuple[list[Section], set[Line]]:
    summary = page.rows([header])
    odd: dict[Line, int] = {}
    for at, name in enumerate(names):
        column = {row: "".join(cells[at : at + 1]).strip() for row, cells in rows.items()}
        counts = Counter(column.values())
        if len(counts) <= _MOST_VALUES:
            values = (f"{value or '(empty)'} ×{count:,}" for value, count in counts.most_common())
            summary.append(Row(f"{name}:", ", ".join(values)))
            odd |= {row: counts[v] for row, v in column.items() if counts[v] * _ODD <= len(rows)}
    shown = Section("Odd rows", page.rows(sorted(odd, key=odd.__getitem__)), vital=True)
    return [Section(f"Table of {len(rows):,} rows", summary), shown], {header, *odd}
