"""A note made ready for judging: redacted, with its claims."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import files, parallel
from cm_guard.base.content_cache import ContentCache
from cm_guard.notes import origins
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.staleness.model import Claim
from cm_guard.staleness.reading import purpose, terms
from cm_guard.staleness.reading.claims import claims
from cm_guard.staleness.reading.open_items import open_items
from cm_guard.staleness.reading.passages import Passage, passages
from cm_guard.staleness.reading.tokens import Place

# The versions of a note share most of their lines.
_line_id = cache(origins.line_id)


# Reading a note's claims takes this many times as long as scanning it.
_COST = 10
# A note's redacted text, its live lines and its claims.
_Reading = tuple[str, list[Passage], list[Claim]]


def parsed(notes: Iterable[Note], cache: ContentCache) -> list["ParsedNote"]:
    keys = {note: ("claims", note.path, note.kind, note.text) for note in notes}
    readings = {note: cache.load(key) for note, key in keys.items()}
    unread = [note for note in readings if not readings[note]]
    fresh = parallel.each(_read, unread, lambda note: len(note.text) * _COST)
    for note, reading in zip(unread, fresh, strict=True):
        readings[note] = reading
        cache.store(keys[note], reading)
    return [ParsedNote(note, reading) for note, reading in readings.items()]


class ParsedNote:
    def __init__(self, note: Note, reading: _Reading) -> None:
        self.note = note
        self.is_procedure = purpose.is_procedure(note)
        self.tracks_work = purpose.tracks_work(note)
        redacted, self.passages, self.claims = reading
        self.document = Document(redacted)

    @property
    def live_lines(self) -> list[int]:
        watch = [n + 1 for n in self.document.fields.get("watch", ())]
        return watch + [passage.line for passage in self.passages]

    @cached_property
    def terms(self) -> dict[int, set[str]]:
        """The terms of each live line."""
        return {passage.line: terms.of(passage.text[:2000]) for passage in self.passages}

    @cached_property
    def open_items(self) -> dict[int, Passage]:
        """The lines that call some work open. The steps of a skill don't."""
        found = () if self.is_procedure else open_items(self.passages, tracks_work=self.tracks_work)
        return {item.line: item for item in found}

    def passage(self, line: int) -> Passage:
        return self.passages[bisect_left(self.passages, (line,))]

    def fence(self, line: int) -> str:
        """Return the fenced block that a line stands in, or ""."""
        return next((self.document.span(f) for f in self.document.fences if line - 1 in f), "")

    def lines_above(self, line: int) -> Iterator[str]:
        """Yield the lines that a line is indented under, from the inside out."""
        depth = _indent(self.document.lines[line - 1])
        for n in reversed(range(line - 1)):
            text = self.document.lines[n]
            if depth == 0:
                return
            if text.strip() and _indent(text) < depth:
                depth = _indent(text)
                yield text

    def column_title(self, line: int, before: str) -> str:
        """In a table, return the title of the column that the words `before` end in."""
        top = line - 1
        while top > 0 and self.document.lines[top - 1].startswith("|"):
            top -= 1
        titles = self.document.lines[top].split("|")
        column = before.count("|")
        return titles[column] if before.startswith("|") and column < len(titles) else ""

    def quote(self, line: int) -> str:
        return self.document.lines[line - 1].strip()

    def raw_line(self, line: int) -> str:
        """Return a line before redaction, to compare it with history. It is never shown."""
        return self._lines[line - 1].strip()

    def line_id(self, line: int) -> str:
        """Identify a line as history and `origins.tsv` know it, before redaction."""
        return _line_id(self._lines[line - 1])

    @cached_property
    def _lines(self) -> list[str]:
        return Document(self.note.text).lines


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@lru_cache(maxsize=64)  # The old side of one commit is the new side of an earlier one.
def line_ids(data: bytes | None) -> frozenset[str]:
    """Identify the lines of any version of a note."""
    return frozenset(map(_line_id, filter(str.strip, files.lenient(data).split("\n"))))


def _read(note: Note) -> _Reading:
    document = Document(secrets.redact(note.text))
    live: list[Passage] = []
    if not purpose.is_log(note, document):
        live += passages(document, note.kind, tracks_work=purpose.tracks_work(note))
    folder = "" if Path(note.path).is_absolute() else posixpath.dirname(note.path)
    found = claims(note.path, folder, live)
    if purpose.is_procedure(note):
        # A skill is often written for any project, so its samples and plain words are anyone's.
        code = {p.line for p in live if p.fenced and not p.shell and not p.tree_path}
        found = [c for c in found if c.place is not Place.GUESS and c.line not in code]
    return document.text, live, found
