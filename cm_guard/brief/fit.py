"""Deciding how much of each piece a budget has room for."""

import functools

from cm_guard import secrets
from cm_guard.base import tokens
from cm_guard.brief.pieces import Piece
from cm_guard.notes import prohibitions, window

_WORTH_A_CUT = 40
# After this many pieces in a row that don't fit, the room counts as full.
_PATIENCE = 50
# No text has more characters to a token, so a longer one needn't be measured.
_DENSEST = 64
_forbidden = functools.lru_cache(maxsize=64)(prohibitions.find)


def least(piece: Piece) -> str:
    """Return what no budget takes from a piece."""
    if piece.keep in ("all", "nothing"):
        return piece.whole * (piece.keep == "all")
    found = _forbidden(piece.text)
    entire = piece.keep == "rule" or "pragma:" in piece.text
    if found and (entire or found == prohibitions.sentences(piece.text)):
        return piece.whole
    return piece.marked(f"- … {' '.join(dict.fromkeys(found))}") if found else ""


def fit(pieces: list[Piece], essentials: list[str], room: int, shares: dict[str, int]) -> list[str]:
    """Return each piece's text: whole, shortened or "". `room` is what the essentials leave.

    The layers divide it by their shares, and then in the same way what any of them leaves.
    """
    shown = list(essentials)
    headed = {piece[:2] for piece, text in zip(pieces, shown, strict=True) if text}
    measure = functools.cache(_cost)
    queue = sorted(range(len(pieces)), key=lambda n: pieces[n].rank)

    def grow(n: int, text: str, limit: int) -> int:
        """Show `text` for a piece if that adds at most `limit` tokens, and return what it adds."""
        piece = pieces[n]
        if len(text) <= len(shown[n]) or len(text) - len(shown[n]) > limit * _DENSEST:
            return 0
        heading = "" if piece[:2] in headed else f"### {piece.heading}\n"
        cost = measure(heading + text) - measure(shown[n])
        if cost > limit:
            return 0
        shown[n] = text
        headed.add(piece[:2])
        return cost

    def spend(layer: str | None, limit: int) -> int:
        left, misses = limit, 0
        for n in (n for n in wanting() if layer in (None, pieces[n].layer)):
            piece, before = pieces[n], shown[n]
            left -= grow(n, piece.whole, left)
            if piece.section == "summary" and piece.lines and shown[n] != piece.whole:
                left -= grow(n, _digest(piece), left)
            misses = misses + 1 if shown[n] == before else 0
            if misses == _PATIENCE:
                break
        return limit - left

    def wanting() -> list[int]:
        return [n for n in queue if shown[n] != pieces[n].whole]

    for _ in shares:
        weights = {layer: shares[layer] for layer in sorted({pieces[n].layer for n in wanting()})}
        total = sum(weights.values())
        room -= sum([spend(layer, room * share // total) for layer, share in weights.items()])
    room -= spend(None, room)
    # The start of one long piece is worth more than unused room.
    rest = (n for n in wanting() if pieces[n].lines)
    n = next((n for n in rest if "pragma:" not in pieces[n].text), None)
    if n is not None and room >= _WORTH_A_CUT:
        length = min(len(pieces[n].text) - 1, room * 6)
        while length > _WORTH_A_CUT and not grow(n, _cut(pieces[n], length), room):
            length = length * 9 // 10
    return shown


@functools.lru_cache(maxsize=1024)
def _digest(piece: Piece) -> str:
    # A digest may lose the pragma that let a value through.
    return _shortened(piece, f"- {secrets.redact(window.digest(piece.text.lstrip('-*+ ')))}")


def _cut(piece: Piece, length: int) -> str:
    start = window.beginning(piece.text, length)
    fence = next((f"\n{marks}" for marks in ("```", "~~~") if start.count(marks) % 2), "")
    return _shortened(piece, f"{start} …{fence}")


def _shortened(piece: Piece, start: str) -> str:
    """Return the start of a piece, followed by the prohibitions that it lacks."""
    flat = " ".join(start.split())
    found = _forbidden(piece.text) if piece.keep != "nothing" else []
    return piece.marked("\n  ".join([start, *(s for s in dict.fromkeys(found) if s not in flat)]))


def _cost(text: str) -> int:
    return tokens.estimate(f"{text}\n") if text else 0
