"""The later pieces without which an earlier one would mislead, such as a decision's reversal."""

import functools

from cm_guard.brief.pieces import Piece
from cm_guard.notes import bearing, prohibitions
from cm_guard.notes.headings import PASSED_ON

_SECTIONS = ("constraints", "decisions", "progress", "summary")
# "That is allowed after all" shares no word with what it reverses. So the latest changes of mind in
# each section, up to so many, may bear on anything before them.
_LATEST_CHANGES = {"constraints": 4, "decisions": 4, "progress": bearing.MOST}
# In characters. A longer piece touches on everything, and may be cut to the sentences that matter.
LONGEST_SEQUEL = 600


class Sequels:
    """Pieces go by their place in the brief's list."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._pieces = pieces
        logged = (n for n, p in enumerate(pieces) if p.section in _SECTIONS and p.text.strip())
        self._places = list(logged)
        self._entry_of = {n: entry for entry, n in enumerate(self._places)}
        self._index = bearing.Index([pieces[n].text for n in self._places])
        self._forbids = functools.cache(lambda n: bool(prohibitions.find(pieces[n].text)))
        self._by_words = functools.cache(self._sharing_words)
        changes = [self._places[entry] for entry in sorted(self._index.reversing)]
        self._changes = [
            n
            for section, most in _LATEST_CHANGES.items()
            for n in [n for n in changes if pieces[n].section == section][-most:]
            if len(pieces[n].text) <= LONGEST_SEQUEL
        ]

    def of(self, n: int) -> list[int]:
        if not self._can_be_reversed(n):
            return []
        # Progress says "now" all the time, so unless it names its subject it only lifts a ban.
        changes = (m for m in self._changes if self._forbids(n) or self._section(m) != "progress")
        return [*self._by_words(n), *(m for m in changes if self._is_later(m, n))]

    def reversals_of(self, n: int) -> list[int]:
        """Return those that are worded as a change of mind, and name their subject."""
        if not self._index.reversing or not self._can_be_reversed(n):
            return []
        return list(filter(self._reverses, self._by_words(n)))

    def _sharing_words(self, n: int) -> list[int]:
        found = self._index.bearing_on(
            self._entry_of[n], lambda entry: self._is_later(self._places[entry], n)
        )
        return [self._places[entry] for entry in found]

    def _can_be_reversed(self, n: int) -> bool:
        """What happened stays true."""
        return n in self._entry_of and (self._section(n) in PASSED_ON or self._forbids(n))

    def _is_later(self, other: int, n: int) -> bool:
        if self._section(other) == self._section(n):
            return other > n
        # Nothing orders the entries of two sections, but a reversal can only have come later.
        if self._reverses(other):
            return other > n or self._forbids(n)
        return other > n and (self._forbids(n) or self._section(other) == "decisions")

    def _section(self, n: int) -> str | None:
        return self._pieces[n].section

    def _reverses(self, n: int) -> bool:
        return self._entry_of[n] in self._index.reversing
