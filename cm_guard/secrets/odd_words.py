"""Picking out the few words of a text that are spelled unlike words.

Nearly all of a scan's time would go into the rest, so this works on an outline of the text, one
byte for each character, in which a few plain searches find them.
"""

import re

from cm_guard.base.odd_shapes import ODD, OUTLINE
from cm_guard.secrets import search
from cm_guard.secrets.terse import terse

_SHORTEST = 6
# A short word may be a piece of a generated password, or a group of a TOTP seed.
_PIECE = rb"""(?x) (?![a-z\d]+\b) (?:
          (?<=[!-~][]()[{}<>;,|\\]) | [!-~]+ []()[{}<>;,|\\] [!-~]
        | [A-Z2-7]{4} \  [A-Z2-7]{4} \b )"""
# What odd words mostly are. No rule could make a secret of these.
_COMMON = terse(r"""[*\#~]* (?:
          [A-Za-z]{6,7} | [a-z]+ (?:[A-Z][a-z]++){1,4} (?<=[a-z]{3})     # a product, a name in code
        | (?=.*[a-z]{5}) (?: [A-Z]?[a-z]{2,14}+ (?![a-z]) | [A-Z]{2,5} (?![a-z]) | [._/-] )++
        | v?[\d.-]{1,12} | [A-Z]{2,6}-\d{1,5} | HEAD~\d+ | base64        # a version, a ticket
        | 20\d\d-[\d-]{5} T [\d:.+-]++ Z?                               # a time
        | [\d.-]{1,12} (?:px|r?em|ms|[KMG]B|%)                          # a measure
        | (?<=\#) (?: [a-z-]++ | [\da-fA-F]{6} )                        # an anchor, a colour
        | [./]* (?:[A-Za-z\d]{1,14}+ [-_./])+ (?<=\.) [a-z]{2,4} (?:\#[a-z\d-]+)?   # a file
        | [\w/-]+ \.[a-z]{2,4} :[\d-]+                                  # a line of one
        | sha(?:256|512)[:-] [\w+/=]+                                   # a digest
        | (?:iVBORw0KGg|/9j/4|R0lGOD|UklGR) [\w+/=]+                    # a picture
    ) (?:\*\*)? [.:]?""").encode()


def as_ascii(text: str) -> bytes:
    """Return one byte for each character, so that a place in one is the same in the other."""
    return text.replace("?", "~").encode("ascii", "replace")


def find(text: bytes) -> list[tuple[int, int]]:
    """Return the start and end of each word that could be a token or a password, in order."""
    outline = search.translated(text + b" ", OUTLINE)
    first, ends = search.finder(outline), set()
    for shape in search.held(outline, ODD):
        end = 0
        while (at := first(shape, end)) >= 0:
            ends.add(end := outline.find(b" ", at))
    if not ends:
        return []
    last_space, is_common = outline.rfind, re.compile(_COMMON).fullmatch
    return [
        (start, end)
        for end in sorted(ends)
        if end - (start := last_space(b" ", 0, end) + 1) >= _SHORTEST or _is_piece(text, start, end)
        if not is_common(text, start, end)
    ]


def _is_piece(text: bytes, start: int, end: int) -> bool:
    return end - start > 2 and bool(re.compile(_PIECE).match(text, start, end + 6))
