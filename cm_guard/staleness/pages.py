"""Notes made ready for judging: redacted, with their claims and their answers."""

import posixpath
from functools import cache, cached_property
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import files, layout, paths
from cm_guard.base.words import words
from cm_guard.git.project import Project
from cm_guard.notes import origins
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.staleness import acks
from cm_guard.staleness.acks import Ack
from cm_guard.staleness.model import Claim
from cm_guard.staleness.reading.claims import claims
from cm_guard.staleness.reading.passages import is_done, is_journal, passages

PROJECT_ACKS = f".cm/{layout.ACKS}"

# The versions of a note share most of their lines.
_line_id = cache(origins.line_id)


def line_ids(data: bytes | None) -> set[str]:
    lines = (data or b"").decode("utf-8-sig", "replace").split("\n")
    return set(map(_line_id, filter(str.strip, lines)))


def loose_words(data: bytes) -> set[bytes]:
    """Return words in a form in which `dry-run`, `dry_run` and `DryRun` meet."""
    plain = data.lower().replace(b"_", b"")
    return {*words(plain), *words(plain.translate(None, b"-:"))}


class Page:
    def __init__(self, note: Note) -> None:
        self.note = note
        self.document = Document(secrets.redact(note.text))
        self.is_open = not (is_done(self.document) or is_journal(note.path, note.kind))
        self.passages = list(passages(self.document.text, note.kind)) if self.is_open else []
        self._folder = "" if Path(note.path).is_absolute() else posixpath.dirname(note.path)

    @cached_property
    def claims(self) -> list[Claim]:
        return claims(self.note.path, self._folder, self.passages)

    def claims_sharing(self, words: set[bytes]) -> list[Claim]:
        """Return the claims of only those lines that have one of these `loose_words`."""
        kept = (p for p in self.passages if not words.isdisjoint(loose_words(p.text.encode())))
        return claims(self.note.path, self._folder, kept)

    def quote(self, line: int) -> str:
        return self.document.lines[line - 1].strip()

    def line_id(self, line: int) -> str:
        """Identify a line as history and `origins.tsv` know it, secret and all."""
        return _line_id(self._lines[line - 1])

    @cached_property
    def _lines(self) -> list[str]:
        return Document(self.note.text).lines

    def answer(self, line: int, reference: str, state: str) -> Ack:
        """Return the entry, without a date, that answers a finding."""
        return Ack(
            ack_name(self.note), _line_id(self.quote(line)), secrets.redact(reference), state
        )


def ack_name(note: Note) -> str:
    return layout.CONTEXT if note.kind == "context" else secrets.redact(note.path)


def ack_file(project: Project, note: Note) -> Path | None:
    """Return the file with a note's answers, if there is one."""
    if note.kind == "context":
        return note.file.with_name(layout.ACKS)
    return paths.readable(project.root, PROJECT_ACKS)


def read_acks(file: Path | None) -> list[Ack]:
    return acks.parse(str(file), files.read_or_empty(file))
