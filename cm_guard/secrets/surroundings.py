"""The text that can speak about a value: its line, the line above, and its table's header."""

import re
from typing import NamedTuple

_BEFORE = 200
_AFTER = 80
_ROW = 4000
# After these the label is on the line above, as in Kubernetes and Terraform files.
_UNLABELLED = ("", "value:", "value =", 'value":', "default =", "default:")


class Around(NamedTuple):
    """In a table, `before` and `after` end at the cell, and `row` holds the cells to its left."""

    before: str
    after: str
    row: str = ""
    column: str = ""


class Surroundings:
    """Each look is bounded, so that a text of one long line takes no longer than any other."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._headers: dict[int, list[str]] = {}

    def of(self, start: int, end: int) -> Around:
        text = self.text
        line = self._line_start(start)
        before = text[line:start]
        after = text[end : end + _AFTER].partition("\n")[0]
        if "|" in before or "|" in after:
            header = self._header(line)
            if header or before.lstrip(" >").startswith("|"):
                row, _, own = before.rpartition("|")
                column = "".join(header[before.count("|") :][:1])[:_AFTER]
                return Around(own[-_BEFORE:], after.partition("|")[0], row[-_BEFORE:], column)
        if len(before) < _BEFORE and line:
            before = self._lead_in(line, before) + before
        return Around(before[-_BEFORE:], after)

    def _line_start(self, at: int) -> int:
        floor = max(0, at - _ROW)
        return self.text.rfind("\n", floor, at) + 1 or floor

    def _lead_in(self, line: int, before: str) -> str:
        """Return the line above, if this one carries it on."""
        floor = max(0, line - _BEFORE)
        if before.strip(" \t>-*+`\"'|") in _UNLABELLED:
            rows = map(str.strip, reversed(self.text[floor:line].rsplit("\n", 5)[-5:]))
            above = next((row for row in rows if row and row[:3] not in ("```", "~~~")), "")
            # An entry of a list carries on a heading or a colon, and not the entry before it.
            is_entry = before.lstrip().startswith(("- ", "* "))
            opens = above.startswith("#") or above.rstrip("*").endswith(":")
            is_blob = len(above) >= 60 and " " not in above and above.isascii()
            return "" if is_blob or (is_entry and not opens) else above.rstrip("|>-\\") + " "
        if self.text[max(0, line - 2) : line].isspace() and self.text[line - 2] != "\r":
            return ""
        above = self.text[floor : line - 1].rpartition("\n")[2].rstrip()
        unfinished = above[-1:].isalpha() or above.endswith((",", "\\"))
        if not unfinished or above[0] in "#`" or not before.lstrip(" >")[:1].isalpha():
            return ""
        return "" if re.match(r"\s*[\w.-]+ ?[:=]", before) else above + " "

    def _header(self, line: int) -> list[str]:
        """Return the header cells of the table that a line is in."""
        passed, header = [], []
        while line and line not in self._headers:
            passed.append(line)
            above = self._line_start(line - 1)
            row = self.text[above : line - 1]
            if "-" in row and not row.strip(" \t\r>|:+-") and above:
                header = self.text[self._line_start(above - 1) : above].split("|")
                break
            if "|" not in row or self.text[above - 1 : above] not in ("", "\n"):
                break
            line = above
        header = self._headers.get(line, header if len(header) > 1 else [])
        self._headers |= dict.fromkeys(passed, header)
        return header
