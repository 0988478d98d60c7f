"""A broken claim with its surroundings, as the signs read it."""

from typing import NamedTuple

from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.breaks import Break
from cm_guard.staleness.model import Claim, Loss
from cm_guard.staleness.parsed_note import ParsedNote
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reading.tokens import around
from cm_guard.staleness.rules.path import Path


class Case(NamedTuple):
    """`before` and `after` are what the line has around the claim's text."""

    branch: Branch
    note: ParsedNote
    passage: Passage
    claim: Claim
    loss: Loss
    broken_at: int  # the position of the commit that broke it
    before: str
    after: str

    @property
    def fence(self) -> str:
        return self.note.fence(self.claim.line)

    @property
    def is_path(self) -> bool:
        return isinstance(self.claim.reference, Path)

    @property
    def before_span(self) -> str:
        """What the line has before the code span that the text stands in, or before the text."""
        is_in_span = self.before.count("`") % 2 == 1
        return self.before.rpartition("`")[0] if is_in_span else self.before


def case_of(branch: Branch, broken: Break, loss: Loss) -> Case:
    claim = broken.claim
    note = branch.notes[claim.note]
    passage = note.passage(claim.line)
    before, after = around(passage.text, claim.text)
    return Case(
        branch=branch,
        note=note,
        passage=passage,
        claim=claim,
        loss=loss,
        broken_at=broken.cause.position,
        before=before,
        after=after,
    )
