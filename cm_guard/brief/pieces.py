"""A note as the pieces that a brief takes or leaves."""

from typing import Literal, NamedTuple

from cm_guard import secrets
from cm_guard.notes import markdown, prohibitions
from cm_guard.notes.document import Document, Section
from cm_guard.notes.headings import PASSED_ON

RULES, MEMORY, TASK, CODE = "Standing rules", "Project memory", "Current task", "Relevant code"

# How the `path` of a piece from another context begins.
COMMAND = "cm cat "

# What stays of a piece under any budget.
Keep = Literal["all", "all if it forbids", "prohibitions", "nothing"]


class Piece(NamedTuple):
    """One entry of a note, redacted."""

    layer: str
    heading: str
    text: str
    path: str = ""  # where the agent finds it whole; "" if leaving it out loses nothing
    keep: Keep = "nothing"
    rank: float = 0  # the lower, the sooner it gets room
    section: str | None = None
    lines: range = range(0)  # in its note; empty for what cm made up
    stale: str = ""  # why it is stale

    @property
    def words(self) -> str:
        """What two pieces share if they say the same. A ticked box counts, an open one doesn't."""
        entry = markdown.list_entry(prohibitions.wording(self.text))
        return entry.checkbox + entry.text if entry.ticked else entry.text

    @property
    def whole(self) -> str:
        return self.marked(self.text)

    def marked(self, text: str) -> str:
        if not self.stale:
            return text
        # Plain text, since Claude Code drops comments. A pragma or a fence must end its line.
        below = "pragma:" in text or text.endswith(markdown.FENCES)
        return text + ("\n  " if below else " ") + f"[{self.stale}]"


def read(text: str, layer: str, path: str) -> list[Piece]:
    """Return a note's entries in order. It is redacted whole, so no cut exposes half a secret."""
    note = Document(secrets.redact(text))
    found = []
    for section in (Section(key=None, title="", start=0, end=0), *note.sections):
        spans = _spans(note, note.content(section) if section.end else note.preamble)
        own_title = "" if section.key else section.title
        keep: Keep = "all" if own_title and prohibitions.forbids(own_title) else "prohibitions"
        piece = Piece(layer, section.title, text="", path=path, keep=keep, section=section.key)
        if own_title and not spans:
            # A heading with nothing below it may be all that someone wrote.
            found.append(piece._replace(heading="", text=f"**{section.title}**"))
        found += [piece._replace(text=_text(note, span), lines=span) for span in spans]
    return found


def _spans(note: Document, lines: range) -> list[range]:
    """Return each item's lines, joined to those that it means nothing without."""
    spans: list[range] = []
    in_forbidden_list = False
    for item in note.items_in(lines):
        first = note.lines[item.start]
        bullet = markdown.bullet_of(first)
        under_pragma = "nextline" in note.lines[item.start - 1].partition("pragma:")[2]
        if spans and (under_pragma or (in_forbidden_list and bullet)):
            spans[-1] = range(spans[-1].start, item.end)
            continue
        spans.append(range(item.start, item.end))
        # "Never do these:", or a sub-heading "Don't", above a list.
        leads = not bullet and (markdown.heading(first) or prohibitions.opens_list(item.text))
        in_forbidden_list = bool(leads) and prohibitions.forbids(item.text)
    return spans


def _text(note: Document, span: range) -> str:
    text = note.span(span).replace("\r\n", "\n").rstrip()
    heading = markdown.heading(text)
    # A note's own sub-heading must not close the brief's section.
    return f"####{text.lstrip().lstrip('#')}" if heading and heading.level < 4 else text


def passed_on(text: str, layer: str, heading: str, source: str) -> list[Piece]:
    """Return the constraints and decisions of another work's context. The latest get room first."""
    found = [p for p in read(text, layer, source) if p.section in PASSED_ON]
    return [
        piece._replace(heading=heading, keep="nothing", rank=3 + len(found) - n)
        for n, piece in enumerate(found)
    ]


def without_repeats(pieces: list[Piece], others: list[Piece]) -> list[Piece]:
    said = {piece.words for piece in others}
    return [piece for piece in pieces if piece.words not in said]
