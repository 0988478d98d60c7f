"""The text behind base 64 and percent-encoding."""

import re
from binascii import a2b_base64
from collections.abc import Iterator
from typing import NamedTuple

_URL_SAFE = str.maketrans("-_", "+/")
# Base 64 that holds a secret has four groups of ASCII in a row: in each, three top bits are zero.
_GROUP = r"[CDI-Za-f][\w+/-][014589ABEFIJMNQRUVYZcdghklopstwx][\w+/-]"
_BASE_64 = rf"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{{4}})*?(?:{_GROUP}){{4}}[\w+/-]*+"
# Tools wrap it at a fixed width.
_NEXT_LINE = r"\r?\n[ \t>]*([A-Za-z0-9+/]+)(?==*\r?(?:\n|\Z)|=*[\"'`])"
_NARROWEST = 60
# An escape that hides the mark which a rule goes by: = : _ - . or the % of another escape.
_HIDING = r"%(?:3[ADad]|5[Ff]|2[5DEde])"


class Decoded(NamedTuple):
    """`places` has the original's place of each character and of the end, or just of both ends."""

    text: str
    places: list[int]

    def span(self, start: int, end: int) -> tuple[int, int]:
        if len(self.places) == 2:
            return self.places[0], self.places[1]  # Base 64 can't be taken out in part.
        return self.places[start], self.places[end]


def find(text: str, words: list[tuple[int, int]]) -> Iterator[Decoded]:
    """Yield what the words decode to. No character is decoded twice, so nesting stays linear."""
    done, base_64 = 0, re.compile(_BASE_64, re.ASCII)
    for at, end in words:
        word = text[at:end]
        if "%" in word and at >= done and re.search(_HIDING, word):
            yield _without_percent(word, at)
            continue
        if word.islower() or (word.startswith("eyJ") and word.count(".") == 2):
            continue
        while match := base_64.search(text, max(at, done), end):
            encoded, done = _with_next_lines(text, match)
            if plain := from_base_64(encoded):
                yield Decoded(plain, [match.start(), done])


def from_base_64(encoded: str) -> str:
    """Return the text that a value spells, or nothing if it spells none."""
    whole = encoded.rstrip("=").translate(_URL_SAFE)
    try:
        plain = a2b_base64(whole[: -1 if len(whole) % 4 == 1 else None] + "==").decode()
    except ValueError:
        return ""
    return plain if "".join(plain.split()).isprintable() else ""


def _with_next_lines(text: str, first: re.Match[str]) -> tuple[str, int]:
    lines, end = [first[0]], first.end()
    while len(lines[-1]) >= _NARROWEST and (more := re.compile(_NEXT_LINE).match(text, end)):
        if not from_base_64(lines[-1][len(lines[-1]) // 4 * 4 - 4 :] + more[1]):
            break
        lines.append(more[1])
        end = more.end()
    padding = text[end : end + 2]
    return "".join(lines), end + len(padding) - len(padding.lstrip("="))


def _without_percent(word: str, at: int) -> Decoded:
    pieces = list(re.finditer(r"%[0-7][\dA-Fa-f]|.", word))
    plain = "".join(chr(int(p[0][1:], 16)) if len(p[0]) > 1 else p[0] for p in pieces)
    return Decoded(plain, [*(at + piece.start() for piece in pieces), at + len(word)])
