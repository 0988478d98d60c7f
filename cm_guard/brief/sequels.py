"""The later pieces without which an earlier one would mislead, such as a decision's reversal."""

from cm_guard.brief.pieces import Piece
from cm_guard.notes import bearing, prohibitions

_SECTIONS = ("constraints", "decisions", "progress", "summary")


class Sequels:
    """Pieces go by their place in the brief's list."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._pieces = pieces
        logged = (n for n, p in enumerate(pieces) if p.section in _SECTIONS and p.text.strip())
        self._places = list(logged)
        self._entry_of = {n: entry for entry, n in enumerate(self._places)}
        self._index = bearing.Index([pieces[n].text for n in self._places])
        self._known: dict[int, list[int]] = {}

    def of(self, n: int) -> list[int]:
        if n not in self._known:
            self._known[n] = self._find(n) if n in self._entry_of else []
        return self._known[n]

    def reversals_of(self, n: int) -> list[int]:
        if not self._index.reversing:
            return []
        return [later for later in self.of(n) if self._entry_of[later] in self._index.reversing]

    def _find(self, n: int) -> list[int]:
        piece = self._pieces[n]
        forbids = bool(prohibitions.find(piece.text))
        if piece.section in ("progress", "summary") and not forbids:
            return []  # What happened stays true.

        def is_later(entry: int) -> bool:
            other = self._pieces[self._places[entry]]
            is_below = self._places[entry] > n
            if other.section == piece.section:
                return is_below
            # Nothing orders the entries of two sections, but a reversal can only have come later.
            if entry in self._index.reversing:
                return is_below or forbids
            return is_below and (forbids or other.section == "decisions")

        found = self._index.bearing_on(self._entry_of[n], is_later)
        return [self._places[entry] for entry in found]
