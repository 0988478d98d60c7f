"""The pieces of Markdown syntax that cm reads. No other module spells them out."""

import re
from typing import NamedTuple

# For use inside other patterns. None has a group.
STRICT_BULLET = r"(?:[-*+]|\d+[.)])"  # as CommonMark has it, without the space after it
BULLET = r"(?:[-*+•](?:\s+|$)|\d{1,4}(?:[.)]\s+|、\s*))"  # as people type it, with the space
CHECKBOX = r"\[[ xX]\]"
TICKED = r"\[[xX]\]"

CODE_SPAN = re.compile(r"`+([^`]+)`+")

_LIST_ENTRY = re.compile(rf"(\s*)({BULLET})?({CHECKBOX} ?)?")
# Chinese is often typed with no space after the marks.
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|(?=[^\x00-\x7f]))")


class ListEntry(NamedTuple):
    """The four parts of a line such as `  - [x] Done`. Any of them may be empty."""

    indent: str
    bullet: str
    checkbox: str
    text: str

    @property
    def ticked(self) -> bool:
        return self.checkbox.lower().startswith("[x]")


class Heading(NamedTuple):
    level: int
    title: str


def list_entry(line: str) -> ListEntry:
    start = _LIST_ENTRY.match(line)
    assert start
    return ListEntry(start[1], start[2] or "", start[3] or "", line[start.end() :])


def heading(line: str) -> Heading | None:
    marks = _HEADING.match(line)
    return marks and Heading(len(marks[1]), line[marks.end() :].strip().rstrip("# "))


def fence_for(text: str) -> str:
    """Return a fence that nothing in the text can close."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
