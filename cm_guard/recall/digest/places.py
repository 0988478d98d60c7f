"""What each line is about: the `file:line:column` on it, below it or above it, or its heading."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cm_guard.recall.digest import trouble
from cm_guard.recall.digest.page import Entry, Line
from cm_guard.recall.digest.trouble import Level

_FILE = r"(?<![^\s\"'(\[])(?:[A-Z]:)?[^\s:\"'(\[]{0,200}(?:(?<!\.)\.[A-Za-z]\w{0,9}|file|/[\w-]+)"
# As in `a.c:3:7`, `a.ts(3,7)`, `A.java:[3,7]`, `a.sh line 3`, `"a.py", line 3`, or a file alone.
_LINE = r"[: ]\d+:\d+|:\d+|:?[(\[]\d+(?:, ?\d+)?[)\]]|\"?,? line \d+"
_PLACE = re.compile(rf"{_FILE}(?:{_LINE})|^(?![\d/]+$){_FILE}(?=:?$)")
# A place without its file, as in `3:7`, `L: 3 | P: 7` and `Line 3:`.
_POSITION = re.compile(r"\d+:\d+ |(?i:l|line):? *\d+\b")
# What is left of `--> a.rs:3:7`, or of a stack's frame, without the place.
_ONLY_POINTS = re.compile(r"[\W\d]*(?:(?i:at|by|on|from|location)\b|$)")
# Source beside its line's number, and a line that points at the source above it.
_QUOTED = re.compile(r"[\s>]*L?\d+(?:[ \d]*[|│╵┆]|\t| [+-] )|\s+[|│╵┆]")
_CARET = re.compile(r"\s*(?:~*\^|~+$)")
_INDENT = re.compile(r"^(?:[\s|│├└─┬]|[+`\\]-[-+]?(?= ))+")
# A time or a process's id, which says nothing of what the line is.
_STAMP = re.compile(
    r"^(.{0,30}?)(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d/\w{3}/\d{4}:|\w{3} [ \d]\d )?"
    r"\d\d:\d\d:\d\d[.,\d]*(?:Z| ?[+-]\d\d:?\d\d)?\]?|==\d+==) ?"
)
_REMARK = re.compile(r"(?i)\b(?:note|info|hint|help|style)\b")
# How many lines away a place or a title may be, and the source that a diagnostic quotes.
_REACH, _QUOTE_REACH = 15, 40


class _Said(NamedTuple):
    """A line without its indent. It `starts` a paragraph if a blank line is above it."""

    number: int
    text: str
    indent: int
    place: str
    starts: bool


def entries(printed: Sequence[Line]) -> Iterator[Entry]:
    """Yield the lines that say something, each with its level and what it is about."""
    lines = list(_said(printed))
    pointers, file = set(), ""
    for at, (line, (heading, is_placed)) in enumerate(zip(lines, _headings(lines), strict=True)):
        text, place, below = line.text, "", lines[at + 1 : at + _REACH]
        rest = text.removeprefix(line.place).lstrip(":")
        if line.place and text.startswith(line.place) and rest:
            place, text = text.removesuffix(rest), rest
        elif _POSITION.match(text):
            place = file
        elif not (line.place or is_placed) and (pointer := _pointer(line, below)):
            place = pointer.place
            pointers.add(pointer.number)
        if line.indent <= 3 and not _POSITION.match(text):
            file = named[0] if (named := re.search(rf"{_FILE}\b", line.text[:400])) else file
        level, text = trouble.judged(text)
        # A complaint that ends in a colon makes its point in the next line.
        if level < Level.PLAIN and text.endswith(":") and below:
            text += f" {below[0].text}"
        if place and level == Level.PLAIN:
            level = Level.WARNING if _REMARK.search(text, 0, 30) else Level.LIKELY
        if line.number not in pointers:
            yield Entry(level, line.number, text, place or heading)


def _said(printed: Sequence[Line]) -> Iterator[_Said]:
    """Leave out times, rules, and the source that a diagnostic quotes."""
    lines = [Line(number, _STAMP.sub(r"\1", text)) for number, text in printed]
    last, placed, was_quoted, starts = 0, -_QUOTE_REACH, False, True
    for (number, whole), following in zip(lines, [*lines[1:], Line(0, "")], strict=False):
        text = _INDENT.sub("", whole)
        place = found[0] if (found := _PLACE.search(text[:400])) else ""
        is_removal = was_quoted and text.startswith("- ")
        is_pointed_at = _CARET.match(following.text) and not (place or _CARET.match(whole))
        is_source = _QUOTED.match(whole) or is_removal or is_pointed_at
        was_quoted = bool(is_source) and number - placed < _QUOTE_REACH
        starts = starts or number > last + 1 or not (was_quoted or whole.strip(" |│"))
        last = number
        if not was_quoted and any(map(str.isalnum, text)):
            yield _Said(number, text, len(whole) - len(text), place, starts)
            starts, placed = False, number if place else placed


def _pointer(line: _Said, below: Sequence[_Said]) -> _Said | None:
    """Return the line under this one that only gives its place, as rustc's `--> a.rs:3:7` does."""
    for other in below:
        is_next = other is below[0]
        stands_alone = is_next and line.starts and not other.starts and other.text == other.place
        if not stands_alone and (other.indent <= line.indent or (other.starts and not is_next)):
            break
        rest = other.text.replace(other.place, "")
        if re.search(r"\d[)\]]?$", other.place) and _ONLY_POINTS.match(rest):
            return other
    return None


def _headings(lines: Sequence[_Said]) -> Iterator[tuple[str, bool]]:
    """Yield what each is indented under, or else the title above it, and whether that's a place."""
    # A paragraph's first line is a title if it has a place, or if many start with its first word.
    openers = Counter(line.text.split()[0] for line in lines if line.starts)
    to_come = Counter({opener: count for opener, count in openers.items() if count >= 5})
    parents: list[_Said] = []
    title: list[_Said] = []
    for line in lines:
        opener = line.text.split()[0]
        # Python names an exception below the frame that raised it.
        frames = [p for p in parents if p.indent > line.indent and p.text.startswith('File "')]
        parents = [p for p in parents if p.indent < line.indent and (p.place or not line.starts)]
        title = [own for own in title if _heads(own, line, to_come)]
        places = [parent.place for parent in (*title, *parents, *frames) if parent.place]
        texts = places or [parent.text.strip(" *=:")[:70] for parent in parents or title]
        yield f"[{texts[-1]}]" if texts and line.text != line.place else "", bool(places)
        parents.append(line)
        if line.starts and (line.place or opener in to_come):
            title = [line]
            to_come.subtract([opener] if opener in to_come else [])


def _heads(title: _Said, line: _Said, to_come: Counter[str]) -> bool:
    """A title heads its paragraph, and those up to the next title like it."""
    if title.text != title.place and line.number - title.number >= _REACH:
        return False
    if line.place and (line.starts or (title.place and line.indent <= title.indent)):
        return False
    goes_on = to_come[title.text.split()[0]] > 0 and not title.place
    return not line.starts or (goes_on and line.text.split()[0] not in to_come)
