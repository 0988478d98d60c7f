"""A table, as its header, the counts of each small column's values, and the odd rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from cm_guard.recall.digest import page
from cm_guard.recall.digest.page import Line, Row, Section

# Names that are set apart, with no number and no path.
_HEADER = re.compile(r"(?!.*(?:[\d=:]|\w[/.]\w+[/.]))(?=.*\w(?:  |\t| *[|│]|,\w)).*")
_LEAST_ROWS = 20
_MOST_VALUES = 12
# How many tables are read below the first.
_MOST_TABLES = 3
# A value is odd if at most one row in so many has it.
_ODD = 20
# A number is odd if it lies so many times further from the median than most lie from each other.
_FAR = 3
_NUMBER = re.compile(r"(-?\d[\d,]{0,30}(?:\.\d+)?) ?([a-zA-Zµ%]{0,3})")


def read(lines: Sequence[Line]) -> tuple[list[Section], set[Line]]:
    """Return the sections of the tables that start in the first lines, and the lines they show."""
    for at, header in enumerate(lines[:10]):
        if not _HEADER.fullmatch(header.text[:500]):
            continue
        first, *further = _parts(lines[at:])
        sections, shown = _summed_up(first)
        if not sections:
            continue
        for part in further[:_MOST_TABLES]:
            own, lines_shown = _summed_up(part) if len(part) > _LEAST_ROWS else _whole(part)
            sections += own
            shown |= lines_shown
        return sections, shown
    return [], set()


def _parts(lines: Sequence[Line]) -> list[list[Line]]:
    """Divide at each further header: one with a rule below or a blank above, unlike the rows."""
    said = [line for line in lines if any(map(str.isalnum, line.text))]
    like_header = {line.number for line in said[1:] if _HEADER.fullmatch(line.text[:500])}
    printed = {line.number for line in lines}
    rules = printed - {line.number for line in said}
    parts: list[list[Line]] = [[]]
    for line in said:
        is_set_off = line.number + 1 in rules or line.number - 1 not in printed
        if is_set_off and line.number in like_header and len(like_header) < len(said) / 10:
            parts.append([])
        parts[-1].append(line)
    return parts


def _whole(table: Sequence[Line]) -> tuple[list[Section], set[Line]]:
    """A short table below a long one is what the tool picked out, or its totals."""
    return [Section("Short table", page.rows(table), vital=True)], set(table)


def _summed_up(table: Sequence[Line]) -> tuple[list[Section], set[Line]]:
    header, *body = table
    split = _splitter(header.text, [line.text for line in body[:1000]])
    cells = {row: split(row.text) for row in body}
    rows = {row: own for row, own in cells.items() if sum(map(bool, own)) > 1}
    if len(rows) < max(_LEAST_ROWS, 0.9 * len(body)):
        return [], set()
    return _sections(header, split(header.text), rows)


def _splitter(header: str, rows: Sequence[str]) -> Callable[[str], list[str]]:
    """Cut at the header's delimiter, or else where the rows are blank below its gaps."""
    for mark in "\t|│,":
        if mark in header and sum(mark in row for row in rows) > len(rows) / 2:
            return lambda row: [cell.strip() for cell in row.strip(" |│").split(mark)]
    cuts = []
    for gap in re.finditer(r"(?<=\S) +", header[:500]):
        blank = {at: sum(not row[at : at + 1].strip() for row in rows) for at in range(*gap.span())}
        if max(blank.values()) >= 0.9 * len(rows):
            cuts.append(max(blank, key=blank.__getitem__))
    return lambda row: [row[start:end].strip() for start, end in pairwise([0, *cuts, len(row)])]


def _sections(
    header: Line, names: list[str], rows: dict[Line, list[str]]
) -> tuple[list[Section], set[Line]]:
    summary = page.rows([header])
    odd: dict[Line, float] = {}  # The lower, the odder.
    for at, name in enumerate(names):
        column = {row: "".join(cells[at : at + 1]) for row, cells in rows.items()}
        counts = Counter(column.values())
        if any(counts) and len(counts) <= _MOST_VALUES:
            values = (f"{value or '(empty)'} ×{count:,}" for value, count in counts.most_common())
            summary.append(Row(f"{name}:", ", ".join(values)))
            odd |= {row: counts[v] for row, v in column.items() if counts[v] * _ODD <= len(rows)}
        elif numbers := _numbers(column):
            ranked = sorted(numbers, key=numbers.__getitem__)
            tail = len(ranked) // _ODD
            low, median, high = ranked[tail], ranked[len(ranked) // 2], ranked[-tail - 1]
            reach = _FAR * (numbers[high] - numbers[low])
            far = {row: abs(number - numbers[median]) for row, number in numbers.items()}
            odd |= {row: reach / far[row] for row in ranked if far[row] > reach}
            span = f"{column[ranked[0]]} to {column[ranked[-1]]}, median {column[median]}"
            summary.append(Row(f"{name}:", span))
    shown = Section("Odd rows", page.rows(sorted(odd, key=odd.__getitem__)), vital=True)
    return [Section(f"Table of {len(rows):,} rows", summary), shown], {header, *odd}


def _numbers(column: dict[Line, str]) -> dict[Line, float]:
    """Return a column's numbers, if it holds little else and they all have one unit."""
    found = {row: number for row, cell in column.items() if (number := _NUMBER.fullmatch(cell))}
    if len(found) < 0.9 * len(column) or len({number[2] for number in found.values()}) > 1:
        return {}
    return {row: float(number[1].replace(",", "")) for row, number in found.items()}
