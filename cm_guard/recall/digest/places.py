"""What each line is about: the `file:line:column` on it, below it or above it, or its heading."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cm_guard.recall.digest import shapes, trouble
from cm_guard.recall.digest.page import Entry, Line
from cm_guard.recall.digest.trouble import Level

_FILE = r"""
    (?<![^\s"'(\[]) (?:[A-Z]:)? [^\s:"'(\[]{0,200}
    (?: (?<!\.)\.[A-Za-z]\w{0,9} | file | /[\w-]+ )     # a.c, Makefile or bin/run
"""
_LINE = r"""
    [:\ ]\d+:\d+ | :\d+             # a.c:3:7
    | :?[(\[]\d+,\ ?\d+[)\]]        # a.ts(3,7) and A.java:[3,7]
    | :?[(\[]\d+[)\]](?=\ ?:)       # a.cu(3): but not sys.exit(1)
    | "?,?\ line\ \d+               # a.sh line 3 and "a.py", line 3
"""
# A first look, several times as quick.
_MAY_NAME_FILE = re.compile(r"\.[A-Za-z]|file|/").search
_NAMES_FILE = re.compile(rf"{_FILE} \b", re.VERBOSE)
# A file with a line, or a file that is all of its line and is no fraction.
_PLACE = re.compile(rf"{_FILE} (?:{_LINE}) | ^(?![\d/]+$) {_FILE} (?=:?$)", re.VERBOSE)
# A place without its file, as in `3:7`, `L: 3 | P: 7` and `Line 3:`.
_POSITION = re.compile(r"\d+:\d+ |(?i:l|line):? *\d+\b")
# What is left of `--> a.rs:3:7`, or of a stack's frame, without the place. A count is neither.
_ONLY_POINTS = re.compile(r"(?![\d ]*\d *$)[\W\d]*(?:(?i:at|by|on|from|location)\b|$)")
_QUOTED = re.compile(
    r"""[\s>]* L?\d+ (?: [\ \d]*[|│╵┆] | \t | \ +[+-](?:\ |$) )    # 12 | code, or 12 + code
    | \s+[|│╵┆]                                             # The margin below it""",
    re.VERBOSE,
)
# A line that points at the source above it.
_CARET = re.compile(r"\s*(?:~*\^|~+$)")
_UNDERLINE = re.compile(r"^\^[-~^]* ")
_WORDS = re.compile(r"\w+")
# Spaces, and the branches of a tree.
_INDENT = re.compile(r"^(?:[\s|│├└─┬]|[+`\\]-[-+]?(?= ))+")
# A time or a process's id near the start, which says nothing of what the line is.
_STAMP = re.compile(
    r"""^(.{0,30}?) (?:
        \[? (?: \d{4}[-/]\d\d[-/]\d\d[T\ ] | \d\d/\w{3}/\d{4}: | \w{3}\ [\ \d]\d\  )?   # The day
        \d\d:\d\d:\d\d[.,\d]* (?: Z | \ ?[+-]\d\d:?\d\d )? \]?                  # 10:00:00.5Z
        | ==\d+==                                                               # valgrind
    ) \ ?""",
    re.VERBOSE,
)
# A mild complaint, or in the group one that only explains another.
_REMARK = re.compile(r"(?i)(?<!-)\b(?:info|information|style)\b|\b(note|hint|help):")
# The signs that stand for a level in front of a diagnostic.
_SIGNS = {"x ": Level.ERROR, "× ": Level.ERROR, "! ": Level.WARNING, "⚠ ": Level.WARNING}
# How many lines away a place or a title may be.
_REACH = 15
# Quoted source goes on within so many lines of its place or its last line, and ends within so many.
_QUOTE_START, _QUOTE_END = 40, 400
# How many further lines a wrapped message may have.
_WRAPS = 5


class _Said(NamedTuple):
    """A line without its indent. It `starts` a paragraph if a blank line is above it."""

    number: int
    text: str
    indent: int
    place: str
    starts: bool


def find(text: str) -> str:
    """Return the place that a line names, if any."""
    found = _MAY_NAME_FILE(text, 0, 400) and _PLACE.search(text[:400])
    return found[0] if found else ""


def entries(printed: Sequence[Line]) -> Iterator[Entry]:
    """Yield the lines that say something, each with its level and what it is about."""
    lines = list(_said(printed))
    pointers, file = set(), ""
    for at, (line, (heading, is_placed)) in enumerate(zip(lines, _headings(lines), strict=True)):
        text, place, below = _UNDERLINE.sub("", line.text), "", lines[at + 1 : at + _REACH]
        rest = text.removeprefix(line.place).lstrip(":")
        if line.place and text.startswith(line.place) and rest:
            place, text = text.removesuffix(rest), rest
        elif _POSITION.match(text):
            place = file
        elif not (line.place or is_placed) and (pointer := _pointer(line, below)):
            place = pointer.place
            pointers.add(pointer.number)
        may_head = line.indent <= 3 and not _POSITION.match(text) and _MAY_NAME_FILE(line.text)
        if may_head and (named := _NAMES_FILE.search(line.text[:400])):
            file = named[0]
        if line.number not in pointers:
            # A line that only leads in to the one indented below it leaves the complaint to that.
            leads_in = text.endswith(":") and bool(below) and below[0].indent > line.indent
            is_diagnostic = not leads_in if place else is_placed and bool(shapes.rule(text))
            level, text = _judged(text, below, is_diagnostic=is_diagnostic)
            yield Entry(level, line.number, text, (place or heading).replace('", line', ", line"))


def _judged(text: str, below: Sequence[_Said], *, is_diagnostic: bool) -> tuple[Level, str]:
    level, text = trouble.judged(text)
    # A complaint that ends in a colon makes its point in the next line.
    if level < Level.PLAIN and text.endswith(":") and below:
        text += f" {below[0].text}"
    if is_diagnostic:
        level = _SIGNS.get(text[:2], Level.LIKELY if level == Level.PLAIN else level)
    if level == Level.LIKELY and (remark := _REMARK.search(text, 0, 30)):
        level = Level.PLAIN if remark[1] and is_diagnostic else Level.WARNING
    return level, text


def _said(printed: Sequence[Line]) -> Iterator[_Said]:
    """Leave out times, rules, and the source that a diagnostic quotes."""
    lines = _unwrapped([Line(number, _unstamped(text)) for number, text in printed])
    # The numbers of the last line, the last with a place and the last of source.
    last, placed, quoted = 0, -_QUOTE_END, -_QUOTE_END
    starts = True
    in_quote = False
    source: list[str] = []  # The words of the last line that a caret pointed at.
    for (number, whole), following in zip(lines, [*lines[1:], Line(0, "")], strict=False):
        text = _INDENT.sub("", whole)
        is_near = number - max(placed, quoted) < _QUOTE_START and number - placed < _QUOTE_END
        is_removal = in_quote and text.startswith("- ")
        # A suggested fix is the same source, with other punctuation.
        is_fix = is_near and bool(source) and _WORDS.findall(text) == source
        in_quote = is_near and (is_removal or is_fix or _is_source(whole, following.text))
        if in_quote and _CARET.match(following.text):
            source = _WORDS.findall(text)
        is_blank = not (in_quote or whole.strip(" |│"))
        starts = starts or is_blank or number > last + 1
        last = number
        if in_quote:
            quoted = number
        elif any(map(str.isalnum, text)):
            place = find(text)
            yield _Said(number, text, len(whole) - len(text), place, starts)
            starts = False
            if place:
                placed = number


def _unstamped(text: str) -> str:
    stamp = _STAMP.match(text)
    return stamp[1] + text[stamp.end() :] if stamp else text


def _unwrapped(lines: Sequence[Line]) -> list[Line]:
    """Join to a diagnostic the unindented lines between it and the source that it points at."""
    joined: list[Line] = []
    for line, following in zip(lines, [*lines[1:], Line(0, "")], strict=False):
        if line.text[:2] == "  " and _CARET.match(following.text) and not _CARET.match(line.text):
            for count, first in enumerate(reversed(joined[-_WRAPS - 1 :]), 1):
                if first.number != line.number - count or first.text[:2] == "  ":
                    break
                if _PLACE.match(first.text[:400]):
                    joined[-count:] = [Line(first.number, " ".join(t for _, t in joined[-count:]))]
                    break
        joined.append(line)
    return joined


def _is_source(text: str, following: str) -> bool:
    if _QUOTED.match(text):
        return True
    return bool(_CARET.match(following)) and not (_CARET.match(text) or find(text))


def _pointer(line: _Said, below: Sequence[_Said]) -> _Said | None:
    """Return the line under this one that only gives its place, as rustc's `--> a.rs:3:7` does."""
    for other in below:
        rest = other.text.replace(other.place, "")
        is_next = other is below[0]
        is_under = other.indent > line.indent and (is_next or not other.starts)
        # As a paragraph's second line, a bare place needs no indent.
        is_second = is_next and line.starts and not other.starts and not rest.strip("-=> ")
        if not (is_under or is_second):
            break
        if re.search(r"\d[)\]]?$", other.place) and _ONLY_POINTS.match(rest):
            return other
    return None


def _headings(lines: Sequence[_Said]) -> Iterator[tuple[str, bool]]:
    """Yield what each is indented under, or else the title above it, and whether that's a place."""
    # A paragraph's first line is a title if it has a place, or if many start with its first word,
    # as with `TASK [x]`. A complaint is no such title: the next line is as often another matter.
    calm = (line for line in lines if line.starts and not _complains(line.text.split()[0]))
    openers = Counter(line.text.split()[0] for line in calm)
    # How many titles with each first word are still below.
    to_come = Counter({opener: count for opener, count in openers.items() if count >= 5})
    parents: list[_Said] = []
    title: list[_Said] = []  # One, or none.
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


def _complains(word: str) -> bool:
    return trouble.judged(word)[0] < Level.PLAIN


def _heads(title: _Said, line: _Said, to_come: Counter[str]) -> bool:
    """A title heads its paragraph, and those up to the next title like it."""
    if title.text != title.place and line.number - title.number >= _REACH:
        return False
    if line.place and (line.starts or (title.place and line.indent <= title.indent)):
        return False
    goes_on = to_come[title.text.split()[0]] > 0 and not title.place
    return not line.starts or (goes_on and line.text.split()[0] not in to_come)
