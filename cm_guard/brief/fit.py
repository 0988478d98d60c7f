"""Deciding how much of each piece a budget has room for."""

import functools

from cm_guard import secrets
from cm_guard.base import tokens
from cm_guard.brief.pieces import Piece
from cm_guard.brief.sequels import LONGEST_SEQUEL, Sequels
from cm_guard.notes import bearing, markdown, prohibitions, summaries

# No piece is cut to fewer tokens or characters than this.
_SHORTEST_CUT = 40
# After this many pieces in a row that don't fit, the room counts as full.
_MOST_MISSES = 50
# No text has more characters to a token, so a longer one needn't be measured.
_LONGEST_TOKEN = 64
_forbidden = functools.lru_cache(maxsize=64)(prohibitions.find)


@functools.lru_cache(maxsize=1)
def _sequels(pieces: tuple[Piece, ...]) -> Sequels:
    return Sequels(list(pieces))


def essentials(pieces: list[Piece]) -> list[str]:
    """Return what no budget takes from each piece. That includes what reverses any of it."""
    shown = [_essential(piece) for piece in pieces]
    sequels = _sequels(tuple(pieces))
    waiting = [n for n, text in enumerate(shown) if text]
    sentences: dict[int, list[str]] = {}
    while waiting:
        n = waiting.pop()
        for later in sequels.reversals_of(n):
            piece, before = pieces[later], shown[later]
            if len(piece.text) <= LONGEST_SEQUEL or "pragma:" in piece.text:
                shown[later] = piece.whole
            elif before != piece.whole:
                found = sentences.setdefault(later, [])
                found += bearing.reversing_sentences(piece.text, pieces[n].text)
                starts = (summaries.beginning(s, LONGEST_SEQUEL) for s in dict.fromkeys(found))
                shown[later] = _shortened(piece, f"- … {' '.join(starts)}") if found else before
            if shown[later] and not before:
                waiting.append(later)
    return shown


def _essential(piece: Piece) -> str:
    if piece.keep == "all":
        return piece.whole
    if piece.keep == "nothing" or not (found := _forbidden(piece.text)):
        return ""
    indivisible = piece.keep == "all if it forbids" or "pragma:" in piece.text
    if indivisible or found == prohibitions.sentences(piece.text):
        return piece.whole
    return piece.marked(f"- … {' '.join(dict.fromkeys(found))}")


def fit(pieces: list[Piece], essentials: list[str], room: int, shares: dict[str, int]) -> list[str]:
    """Return each piece's text: whole, shortened or "". `room` is what the essentials leave."""
    fitting = _Fitting(pieces, essentials)
    room -= fitting.follow_essentials(room)
    # The layers divide the room by their shares, and then in the same way what any of them leaves.
    for _ in shares:
        layers = sorted({pieces[n].layer for n in fitting.incomplete()})
        total = sum(shares[layer] for layer in layers)
        allowances = {layer: room * shares[layer] // total for layer in layers}
        for layer, allowance in allowances.items():
            room -= fitting.fill(allowance, layer)
    room -= fitting.fill(room)
    fitting.start_one_more(room)
    return fitting.shown


class _Fitting:
    """The text that is `shown` of each piece so far. Pieces go by their place in the list."""

    def __init__(self, pieces: list[Piece], essentials: list[str]) -> None:
        self.pieces = pieces
        self.shown = list(essentials)
        self._headings = {(p.layer, p.heading) for n, p in enumerate(pieces) if essentials[n]}
        self._by_rank = sorted(range(len(pieces)), key=lambda n: pieces[n].rank)
        self._cost = functools.cache(_cost)
        self._sequels = _sequels(tuple(pieces))

    def follow_essentials(self, room: int) -> int:
        """Show what bears on the essentials before all else, and return the tokens taken."""
        left = room
        for n in [n for n, text in enumerate(self.shown) if text]:
            for later in self._lacking(n):
                left -= self._show(later, self.pieces[later].whole, left)
        return room - left

    def _lacking(self, n: int) -> list[int]:
        """Return the pieces that must be shown with this one, and are not yet."""
        found, waiting = {n}, [n]
        while waiting:
            for later in self._sequels.of(waiting.pop()):
                piece = self.pieces[later]
                # A long summary touches on everything.
                is_digest = piece.section == "summary" and len(piece.text) > LONGEST_SEQUEL
                if later not in found and self.shown[later] != piece.whole and not is_digest:
                    found.add(later)
                    waiting.append(later)
        return sorted(found - {n})

    def incomplete(self) -> list[int]:
        return [n for n in self._by_rank if self.shown[n] != self.pieces[n].whole]

    def fill(self, room: int, layer: str | None = None) -> int:
        """Show more pieces, of one layer or of any, and return the tokens that this takes."""
        left, misses = room, 0
        for n in self.incomplete():
            piece, before = self.pieces[n], self.shown[n]
            if (layer and piece.layer != layer) or before == piece.whole:
                continue
            left -= self._show(n, piece.whole, left)
            if piece.section == "summary" and piece.lines and self.shown[n] != piece.whole:
                left -= self._show(n, _gist(piece), left)
            misses = misses + 1 if self.shown[n] == before else 0
            if misses == _MOST_MISSES:
                break
        return room - left

    def start_one_more(self, room: int) -> None:
        """The start of one long piece is worth more than unused room."""
        if room < _SHORTEST_CUT:
            return
        for n in self.incomplete():
            piece = self.pieces[n]
            if piece.lines and "pragma:" not in piece.text:
                length = min(len(piece.text) - 1, room * 6)
                while length > _SHORTEST_CUT and not self._show(n, _cut(piece, length), room):
                    length = length * 9 // 10
                return

    def _show(self, n: int, text: str, room: int) -> int:
        """Show a longer text for a piece if there is room, and return the tokens that it adds.

        The later pieces that bear on it come along, or else it is not shown.
        """
        piece, before = self.pieces[n], self.shown[n]
        if not 0 < len(text) - len(before) <= room * _LONGEST_TOKEN:
            return 0
        if text != piece.whole and before.startswith("- … ") and bearing.reverses(before):
            return 0  # Another cut might lose the reversal.
        texts = {n: text} | {later: self.pieces[later].whole for later in self._lacking(n)}
        headings, cost = set(self._headings), 0
        for place, new in texts.items():
            key = (self.pieces[place].layer, self.pieces[place].heading)
            heading = "" if key in headings else f"### {self.pieces[place].heading}\n"
            headings.add(key)
            cost += self._cost(heading + new) - self._cost(self.shown[place])
            if cost > room:
                return 0
        for place, new in texts.items():
            self.shown[place] = new
        self._headings = headings
        return cost


@functools.lru_cache(maxsize=1024)
def _gist(piece: Piece) -> str:
    gist = summaries.gist(piece.text.removeprefix(markdown.bullet_of(piece.text)))
    # A gist may lose the pragma that let a value through.
    return _shortened(piece, f"- {secrets.redact(gist)}")


def _cut(piece: Piece, length: int) -> str:
    start = summaries.beginning(piece.text, length)
    fence = next((f"\n{marks}" for marks in markdown.FENCES if start.count(marks) % 2), "")
    return _shortened(piece, f"{start} …{fence}")


def _shortened(piece: Piece, start: str) -> str:
    """Return the start of a piece, followed by the prohibitions that it lacks."""
    flat = " ".join(start.split())
    found = _forbidden(piece.text) if piece.keep != "nothing" else []
    return piece.marked("\n  ".join([start, *(s for s in dict.fromkeys(found) if s not in flat)]))


def _cost(text: str) -> int:
    return tokens.estimate(f"{text}\n") if text else 0
