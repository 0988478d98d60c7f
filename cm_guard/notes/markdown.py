"""The pieces of Markdown syntax that cm reads. No other module spells them out."""

import re
from typing import NamedTuple

# For use inside other patterns. None has a group.
STRICT_BULLET = r"(?:[-*+]|\d+[.)])"  # as CommonMark has it, without the space after it
BULLET = r"(?:[-*+•](?:\s+|$)|\d{1,4}(?:[.)]\s+|、\s*))"  # as people type it, with the space
SPACED_BULLET = r"(?:[-*+•]|\d{1,4}[.)])[ \t]+"  # without `3、`, which may start a sentence
CHECKBOX = r"\[[ xX]\]"
TICKED = r"\[[xX]\]"

# How a merge begins each of two rival versions of an entry.
CONFLICT_LABEL = "[sync conflict"
FENCES = ("```", "~~~")
# These start a list even directly under a paragraph.
PLAIN_BULLETS = ("- ", "* ")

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


def bullet_of(line: str) -> str:
    """Return a line's bullet with the space around it, such as `  1. `, or "" if it has none."""
    start = _LIST_ENTRY.match(line)
    return line[: start.end(2)] if start and start[2] else ""


def bulleted(text: str, bullet: str = "- ") -> str:
    """Return text as one list entry, indented so that no line of it can start a section."""
    first, *rest = re.split(r"\r\n?|\n", text.strip())
    # Four spaces make a line that starts with `#` plain text to Markdown and to cm.
    indented = (" " * max(len(bullet), 4 if heading(line) else 0) + line for line in rest)
    return "".join(f"{line.rstrip()}\n" for line in (bullet + first, *indented))


def heading(line: str) -> Heading | None:
    if "#" in line and (marks := _HEADING.match(line)):
        return Heading(len(marks[1]), line[marks.end() :].strip().rstrip("# "))
    return None


def heading_at(lines: list[str], n: int) -> Heading | None:
    """Return the heading on a line, also if it is one by being underlined."""
    line, below = lines[n].rstrip(), "".join(lines[n + 1 : n + 2]).rstrip()
    is_alone = n == 0 or not lines[n - 1].strip()
    if is_alone and line[:1].isalnum() and re.fullmatch(r"={3,}|-{3,}", below):
        return Heading(1 if below[0] == "=" else 2, line)
    return heading(line)


def opening_fence(line: str) -> str:
    """Return the marks with which a line opens a code block, perhaps after a bullet, or ""."""
    if "```" not in line and "~~~" not in line:
        return ""
    fence = re.match(r"\s*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})", line)
    return fence[1] if fence else ""


def as_code(text: str) -> str:
    text = " ".join(text.splitlines())
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def fence_for(text: str) -> str:
    """Return a fence that nothing in the text can close."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
