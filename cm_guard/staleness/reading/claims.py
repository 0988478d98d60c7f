"""Everything that a note says about the code: each rule reads each line."""

from collections.abc import Iterable

from cm_guard.staleness.model import Claim, Mention, Reference
from cm_guard.staleness.reading import gone
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.rules import RULES


def claims(note: str, folder: str, passages: Iterable[Passage]) -> list[Claim]:
    """Return a note's claims. Where a line has a reference twice, the first mention counts."""
    found: dict[tuple[int, Reference], Claim] = {}
    for passage in passages:
        for text, place, reference in _mentions(Line(passage, folder)):
            claim = Claim(note, passage.line, text, place, reference)
            found.setdefault((passage.line, reference), claim)
    return list(found.values())


def _mentions(line: Line) -> list[Mention]:
    found: list[Mention] = []
    has_removal = gone.speaks_of_removal(line.text)
    for rule in RULES:
        read = rule.read(line, found)
        found += [m for m in read if not (has_removal and gone.says_so_of(m.text, line.text))]
    return found
