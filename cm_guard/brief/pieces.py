"""A note as the pieces that a brief takes or leaves."""

from collections.abc import Iterator
from typing import NamedTuple

from cm_guard import secrets
from cm_guard.notes import prohibitions
from cm_guard.notes.document import Document, Section

RULES, MEMORY, TASK, CODE = "Standing rules", "Project memory", "Current task", "Relevant code"


class Piece(NamedTuple):
    """One entry of a note, redacted.

    `keep` is what stays of it under any budget: "all", "rule" (all, if it forbids something),
    "prohibitions" (the sentences that do) or "nothing". A lower `rank` gets room sooner.
    """

    layer: str
    heading: str
    text: str
    source: str = ""  # where the agent finds it whole; "" if leaving it out loses nothing
    keep: str = "nothing"
    rank: float = 0
    section: str | None = None
    lines: range = range(0)
    mark: str = ""  # why it is stale

    @property
    def words(self) -> str:
        """What two pieces share if they say the same."""
        first, *rest = prohibitions.wording(self.text).split() or [""]
        bulleted = first in "-*+" or (first[:-1].isdigit() and first[-1] in ".)")
        return " ".join(rest if bulleted else [first, *rest]).removeprefix("[ ] ")

    @property
    def whole(self) -> str:
        return self.marked(self.text)

    def marked(self, text: str) -> str:
        if not self.mark:
            return text
        # Plain text, since Claude Code drops comments. A pragma or a fence must end its line.
        below = "pragma:" in text or text.endswith(("```", "~~~"))
        return text + ("\n  " if below else " ") + f"[STALE: {self.mark}]"


def read(text: str, layer: str, source: str) -> list[Piece]:
    """Return a note's entries in order. It is redacted whole, so no cut exposes half a secret."""
    note = Document(secrets.redact(text))
    above = range(note.sections[0].start if note.sections else len(note.lines))
    found = []
    for section in (Section(None, "", 0, 0), *note.sections):
        spans = list(_spans(note, note.content(section) if section.end else above))
        piece = Piece(layer, section.title, "", source, "prohibitions", section=section.key)
        if section.title and not section.key and prohibitions.forbids(section.title):
            piece = piece._replace(keep="all")
        if not spans and section.title and not section.key:
            # A heading with nothing below it may be all that someone wrote.
            found.append(piece._replace(heading="", text=f"**{section.title}**"))
        found += [piece._replace(text=_text(note, span), lines=span) for span in spans]
    return found


def _spans(note: Document, lines: range) -> Iterator[range]:
    """Yield each item's lines, joined to those that it means nothing without."""
    span, forbidding = None, False
    for item in note.items_in(lines):
        first = note.lines[item.start]
        listed = forbidding and not first.startswith((item.text[:2], "#"))
        if span and (listed or "nextline" in note.lines[item.start - 1].partition("pragma:")[2]):
            span = range(span.start, item.end)
            continue
        if span:
            yield span
        span = range(item.start, item.end)
        leads = first.startswith("#") or prohibitions.opens_list(item.text)
        # "Never do these:" or a sub-heading "Don't" above a list, but not an entry of that list.
        forbidding = leads and first.startswith(item.text[:2]) and prohibitions.forbids(item.text)
    if span:
        yield span


def _text(note: Document, span: range) -> str:
    text = note.span(span).replace("\r\n", "\n").rstrip()
    # A note's own sub-heading must not close the brief's section.
    return f"####{text.lstrip('#')}" if text.startswith(("# ", "## ", "### ")) else text


def unsaid(pieces: list[Piece], others: list[Piece]) -> list[Piece]:
    said = {piece.words for piece in others}
    return [piece for piece in pieces if piece.words not in said]
