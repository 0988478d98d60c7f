"""The text that can speak about a value: its line, the line above, its header and its parent."""

import re
from typing import NamedTuple

from cm_guard.secrets.columns import Columns, line_start

_BEFORE = 200
_AFTER = 80
_BLOCK = 800
# Indentation, and the marks of a list, a quotation or a diff.
_MARGIN = " \t>+-"
# An entry up to its value: `  prod: `, `- db: ` or `  "value": "`.
_ENTRY = r"""[ \t>+-]+(?:["'*]*\w[\w. -]{0,30}["'*]* *[:=]\** *)?["'`]?"""
# As `git log --oneline` prints it, with or without a graph.
_LOG_LINE = re.compile(r"[ >+*|/\\-]*[\da-f]{7,40} +\S")
# After these the label is on the line above, as in Kubernetes and Terraform files.
_UNLABELLED = ("", "value:", "value =", 'value":', "default =", "default:")
_OWN_LABEL = r"\s*[\w.-]+ ?[:=]"  # port: 1, or port = 1


class Around(NamedTuple):
    """In a table, `before` and `after` end at the cell, and `row` holds the cells to its left.

    `parent` is the line that opens the value's block, or its title in aligned output.
    """

    before: str
    after: str
    row: str = ""
    column: str = ""
    parent: str = ""


class Surroundings:
    """Each look is bounded, so that a text of one long line takes no longer than any other."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._columns = Columns(text)

    def of(self, start: int, end: int) -> Around:
        line = line_start(self.text, start)
        before = self.text[line:start]
        after = self.text[end : end + _AFTER].partition("\n")[0]
        if "|" in before or "|" in after:
            header = self._columns.in_table(line)
            if header or before.lstrip(" >").startswith("|"):
                row, _, own = before.rpartition("|")
                column = "".join(header[before.count("|") :][:1])[:_AFTER]
                return Around(own[-_BEFORE:], after.partition("|")[0], row[-_BEFORE:], column)
        if len(before) >= _BEFORE or not line:
            return Around(before[-_BEFORE:], after)
        is_field = before.rstrip("\"'").lstrip(" >+")[-1:] in ",;\t"
        if is_field and (name := self._columns.in_csv(line, before, after)):
            return Around("", "", column=name)
        is_entry = before.startswith((" ", "\t", "-", ">", "+")) and not after.strip("\"'`,;}]\r ")
        parent = self._parent(line, before) if is_entry else ""
        if before.endswith("  ") and not parent:
            parent = self._columns.in_aligned(line, before)
        return Around((self._lead_in(line, before) + before)[-_BEFORE:], after, parent=parent)

    def _lead_in(self, line: int, before: str) -> str:
        """Return the line above, if this one carries it on."""
        floor = max(0, line - _BEFORE)
        if before.strip(" \t>-*+`\"'|") in _UNLABELLED:
            if _LOG_LINE.match(self.text, line):
                return ""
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
        return "" if re.match(_OWN_LABEL, before) else above + " "

    def _parent(self, line: int, before: str) -> str:
        """Return the line that opens the block, list or section that an entry is in."""
        if not re.fullmatch(_ENTRY, before):
            return ""
        depth = _depth(before)
        for row in reversed(self.text[max(0, line - _BLOCK) : line].splitlines()):
            words = row.lstrip(_MARGIN)
            if words and (_depth(row) < depth or words.startswith("##")):
                opens = words.startswith("#") or row.rstrip("* ").endswith((":", "{", "[", "="))
                return row[-_AFTER:] if opens else ""
        return ""


def _depth(row: str) -> int:
    return len(row) - len(row.lstrip(_MARGIN))
