"""A note as lines, front matter, sections and items. Edits leave all other bytes alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cm_guard.base import mapping
from cm_guard.base.files import bom_of, without_bom
from cm_guard.notes import headings, markdown

_KEY = re.compile(r"([\w-]+)[ \t]*:(?:\s|$)")
# Inside front matter a key may also be quoted, or have spaces and dots.
_ANY_KEY = re.compile(r"""(["']?[\w@$/][^:#\n]*?)[ \t]*:(?:\s|$)""")
_SENTENCE_ENDS = tuple(".!?:;|。！？：；")
_DEEPEST_LEVEL = 6


def split_lines(text: str) -> list[str]:
    """Return the lines with their endings, counted as git counts them."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


class Section(NamedTuple):
    """Lines `start` (the heading) up to `end`, counted from 0."""

    key: str | None
    title: str
    start: int
    end: int


class Item(NamedTuple):
    """A list entry or a paragraph: lines `start` up to `end`, and its text without the bullet."""

    text: str
    start: int
    end: int


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = split_lines(without_bom(text))
        self.newline = "\r\n" if self.lines and self.lines[0].endswith("\r\n") else "\n"

    @cached_property
    def front(self) -> range:
        """The lines of the front matter with its two rules, which may stand under a title."""
        filled = (n for n, line in enumerate(self.lines) if line.strip())
        start = next((n for n in filled if not markdown.heading(self.lines[n])), None)
        if start is None or self.lines[start].rstrip() != "---":
            return range(0)
        end = next((n for n in filled if self.lines[n].rstrip() in ("---", "...")), None)
        if end is None:
            return range(0)
        inside = [line for line in self.lines[start + 1 : end] if line.strip()]
        if not inside or (start == 0 and inside[0][0] != "#"):
            return range(start, end + 1)
        # Elsewhere a key must come first, or these are horizontal rules around prose.
        uncommented = next((line for line in inside if line[0] != "#"), "")
        return range(start, end + 1) if _KEY.match(uncommented) else range(0)

    @cached_property
    def fields(self) -> dict[str, range]:
        """The lines of each front-matter key."""
        keys = [(m[1].lower(), n) for n in self.front if (m := _ANY_KEY.match(self.lines[n]))]
        ends = [*(n for _, n in keys[1:]), self.front.stop - 1]
        return {key: range(n, end) for (key, n), end in zip(keys, ends, strict=False)}

    def meta(self, key: str) -> mapping.Value:
        """Return one front-matter value, or "". One broken key doesn't hide the others."""
        try:
            return next(iter(mapping.load(self.span(self.fields[key])).values()), "")
        except (KeyError, ValueError):
            return ""

    def field(self, key: str) -> str:
        value = self.meta(key)
        return value if isinstance(value, str) else ""

    @property
    def front_problem(self) -> str | None:
        """Why the front matter doesn't parse, if it doesn't."""
        if not self.front:
            opened = len(self.lines) > 1 and self.lines[0].rstrip() == "---"
            return "has no closing `---`" if opened and _KEY.match(self.lines[1]) else None
        try:
            mapping.load(self.span(self.front[1:-1]), first_line=self.front.start + 2)
        except ValueError as error:
            return str(error)
        return None

    @property
    def body(self) -> str:
        return "".join(self.lines[: self.front.start] + self.lines[self.front.stop :])

    @cached_property
    def fences(self) -> list[range]:
        """Each fenced code block, with its fence lines. One left open is taken as prose."""
        found, opening, start = [], "", 0
        for n in range(self.front.stop, len(self.lines)):
            line = self.lines[n]
            if not opening:
                opening, start = markdown.opening_fence(line), n
            elif opening in line and not line.strip().strip(opening[0]):
                found.append(range(start, n + 1))
                opening = ""
            elif line[0] == "#" and self.lines[start][0] != opening[0] and headings.key_of(line):
                # A fence that was opened in a list entry can't swallow the next section.
                opening = ""
        return found

    @cached_property
    def fenced(self) -> set[int]:
        return {n for fence in self.fences for n in fence}

    @property
    def conflict_marker(self) -> int | None:
        """The number, from 1, of the first line where git marked a conflict."""
        marked = (n for n, line in enumerate(self.lines) if line.startswith("<<<<<<< "))
        return next((n + 1 for n in marked if n not in self.fenced), None)

    @cached_property
    def sections(self) -> list[Section]:
        """Sections in order. A known one keeps the unknown sub-headings under it."""
        starts: list[tuple[str | None, str, int]] = []
        level_to_end = _DEEPEST_LEVEL
        for n, (level, title) in self._headings():
            key = headings.key_of(title)
            if key or level <= level_to_end:
                starts.append((key, title, n))
                level_to_end = level if key else _DEEPEST_LEVEL
        ends = [*(n for _, _, n in starts[1:]), len(self.lines)]
        return [Section(*start, end) for start, end in zip(starts, ends, strict=False)]

    @property
    def preamble(self) -> range:
        """The lines above the first section."""
        return range(self.sections[0].start if self.sections else len(self.lines))

    def _headings(self) -> Iterator[tuple[int, markdown.Heading]]:
        """A bold or underlined line counts as a heading if it names a section that cm knows."""
        for n, line in enumerate(self.lines):
            if n in self.fenced or n in self.front:
                continue
            if heading := markdown.heading(line):
                yield n, heading
            elif (line.startswith("**") or self._underlined(n)) and headings.key_of(line):
                yield n, markdown.Heading(_DEEPEST_LEVEL, line.strip().strip("*:："))

    def _underlined(self, n: int) -> bool:
        below = self.lines[n + 1].strip() if n + 1 < len(self.lines) else ""
        is_rule = len(below) > 2 and below[0] in "=-" and not below.strip(below[0])
        return is_rule and not self.lines[n][0].isspace() and not markdown.bullet_of(self.lines[n])

    def content(self, section: Section) -> range:
        """Return the lines of a section below its heading."""
        below = section.start + (2 if self._underlined(section.start) else 1)
        return range(self.front.stop if below in self.front else below, section.end)

    def direct(self, section: Section) -> range:
        """Return the lines of a section above its first sub-heading."""
        content = self.content(section)
        headed = (n for n in content if markdown.heading(self.lines[n]) and n not in self.fenced)
        return range(content.start, next(headed, content.stop))

    def items(self, key: str) -> list[Item]:
        """Return the items of every section with this key."""
        spans = (self.content(section) for section in self.sections if section.key == key)
        return [item for span in spans for item in self.items_in(span)]

    def all_items(self) -> list[Item]:
        return self.items_in(range(len(self.lines)))

    def items_in(self, span: range) -> list[Item]:
        spans: list[range] = []
        margin = 0
        for n in span:
            line = self.lines[n]
            if not line.strip() or n in self.front:
                continue
            if spans and self._continues(n, spans[-1][-1], margin):
                spans[-1] = range(spans[-1].start, n + 1)
            else:
                spans.append(range(n, n + 1))
                margin = len(line) - len(line.lstrip())
        return [Item(self._item_text(lines), lines.start, lines.stop) for lines in spans]

    def list_entries(self, item: Item) -> list[range]:
        """Return the lines of an item's own text, and those of each entry nested in it."""
        inner = (n for n in range(item.start + 1, item.end) if n not in self.fenced)
        nested = (n for n in inner if markdown.bullet_of(self.lines[n]))
        return [range(start, end) for start, end in pairwise([item.start, *nested, item.end])]

    def _continues(self, n: int, last: int, margin: int) -> bool:
        """Return whether line `n` joins the item that has this `margin` and `last` line."""
        line, above = self.lines[n], self.lines[last]
        if len(line) - len(line.lstrip()) > margin + 1 or line[0] == "\t":
            return True
        if n in self.fenced:
            return last in self.fenced
        if n > last + 1 or markdown.bullet_of(line):
            return False
        if markdown.heading(line) or markdown.heading(above):
            return False
        # A wrapped sentence goes on; a finished one on a line of its own is an item.
        return last not in self.fenced and not above.rstrip().endswith(_SENTENCE_ENDS)

    def _item_text(self, span: range) -> str:
        first, *rest = map(str.rstrip, self.lines[span.start : span.stop])
        if not (indent := len(markdown.bullet_of(first))):
            return "\n".join([first, *rest]).strip()
        rest = [line[:indent].lstrip() + line[indent:] for line in rest]
        return "\n".join([first[indent:], *rest])

    def span(self, lines: Iterable[int]) -> str:
        return "".join(self.lines[n] for n in lines)

    def replaced(self, span: range, text: str) -> "Document":
        """Return the note with these lines replaced by `text`, in the note's own line endings."""
        before = "".join(self.lines[: span.start])
        if text and before and not before.endswith("\n"):
            before += self.newline
        middle = text.replace("\r\n", "\n").replace("\n", self.newline)
        return Document(bom_of(self.text) + before + middle + "".join(self.lines[span.stop :]))

    def appended(self, text: str) -> "Document":
        return self.replaced(range(len(self.lines), len(self.lines)), text)

    def without(self, items: Iterable[Item]) -> "Document":
        gone = {n for item in items for n in range(item.start, item.end)}
        kept = self.span(n for n in range(len(self.lines)) if n not in gone)
        return Document(bom_of(self.text) + kept)

    def with_field(self, key: str, value: str) -> "Document":
        line = f"{key}: {mapping.scalar(value)}".rstrip() + "\n"
        if not self.front:
            return self.replaced(range(0), f"---\n{line}---\n")
        if lines := self.fields.get(key):
            last = max(n for n in lines if self.lines[n].strip() and self.lines[n][0] != "#")
            return self.replaced(range(lines.start, last + 1), line)
        return self.replaced(range(self.front.stop - 1, self.front.stop - 1), line)

    def with_item(self, key: str, text: str, language: str = "en") -> "Document":
        """Return the note with one more list entry at the end of a section, made if missing."""
        section = next((s for s in reversed(self.sections) if s.key == key), None)
        if section is None:
            known = (markdown.heading(self.lines[s.start]) for s in self.sections if s.key)
            level = next((heading.level for heading in known if heading), 1)
            gap = "\n" if self.lines and self.lines[-1].strip() else ""
            title = headings.title(key, language)
            return self.appended(f"{gap}{'#' * level} {title}\n{markdown.bulleted(text)}")
        content = self.content(section) if key == "summary" else self.direct(section)
        at, bullet = content.start, "-"
        if items := self.items_in(content):
            at = items[-1].end
            bullet = markdown.bullet_of(self.lines[items[-1].start].rstrip()).strip() or "-"
            bullet = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), bullet)
        return self.replaced(range(at, at), markdown.bulleted(text, f"{bullet} "))
