"""The header over a value: in a Markdown table, in CSV, or in a command's aligned output."""

import re
from collections.abc import Callable

ROW = 4000
_SEPARATORS = (",", ";", "\t")
_NAME = r"""[ >+-]*["']?[^\W\d][\w ./()-]{0,40}["']? *\r?"""
_ALIGNED_TITLE = r"(?<=  )[A-Za-z][\w-]*(?: \w+)*"  # LAST SEEN, after two spaces


def line_start(text: str, at: int) -> int:
    floor = at - ROW if at > ROW else 0
    return text.rfind("\n", floor, at) + 1 or floor


class Columns:
    """Each row is walked over once, however many values its table has."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tops: dict[tuple[str, int], int] = {}

    def in_table(self, line: int) -> list[str]:
        """Return the header cells of the Markdown table that a line is in."""
        top = self._top("|", line, lambda row: "|" in row and not _is_divider(row))
        divider = self._above(top)
        cells = self._row(self._above(divider)).split("|")
        return cells if divider and _is_divider(self._row(divider)) and len(cells) > 1 else []

    def in_csv(self, line: int, before: str, after: str) -> str:
        """Return the name of the column, if the value is a whole field of CSV."""
        after = re.sub(r'^(?:""[^"\s]++)++', "", after)  # The field goes on after a doubled quote.
        left, right = before.rstrip("\"'").lstrip(" >+")[-1:], after.lstrip("\"'").rstrip(" \r")[:1]
        separator = left or right
        if separator not in _SEPARATORS or right not in ("", separator):
            return ""
        top = self._top(separator, line, lambda row: separator in row)
        names = self._row(top).split(separator)
        if top == line or not all(re.fullmatch(_NAME, name) for name in names):
            return ""
        column = re.sub('"[^"]*"', "", before).count(separator)
        return names[column] if column < len(names) else ""

    def in_aligned(self, line: int, before: str) -> str:
        """Return the title that starts straight above the value, as in `kubectl get`."""
        if before.isspace():
            return ""
        top = self._top("  ", line, lambda row: "  " in row.strip())
        title = re.compile(_ALIGNED_TITLE).match(self._row(top), len(before))
        return title[0] if title and top != line else ""

    def _top(self, kind: str, line: int, belongs: Callable[[str], bool]) -> int:
        """Return the start of the first of the rows that lead down to a line."""
        passed = []
        while line and (kind, line) not in self._tops:
            passed.append((kind, line))
            above = self._above(line)
            is_cut = above > 0 and self._text[above - 1] != "\n"
            if is_cut or not belongs(self._text[above : line - 1]):
                break
            line = above
        top = self._tops.get((kind, line), line)
        self._tops |= dict.fromkeys(passed, top)
        return top

    def _above(self, line: int) -> int:
        return line_start(self._text, line - 1) if line else 0

    def _row(self, line: int) -> str:
        return self._text[line : line + ROW].partition("\n")[0]


def _is_divider(row: str) -> bool:
    return "-" in row and not row.strip(" \t\r>|:+-")
