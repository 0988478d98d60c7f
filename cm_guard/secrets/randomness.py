"""Telling a string that a machine drew from one that a person wrote."""

import re
from functools import cache
from itertools import pairwise

from cm_guard.base.identifiers import parts

# Each letter, then those that commonly follow it in English and in pinyin. Nearly every pair of
# letters in a word is here, and about half of the pairs in a random string.
_FOLLOWERS = """
    a:bcdfghiklmnoprstuvwxyz b:abceilorstuy c:acehiklorstuy d:abcdegilmnorsuvy
    e:abcdefghiklmnopqrstuvwxy f:aefilorstuy g:aeghilmnorsu h:aeilmorstuy i:abcdefgklmnoprstuvxz
    j:aeiosuw k:aeilnostuy l:acdefiklmopstuvy m:abeilmopstuy n:abcdefghijklmnoprstuvwy
    o:abcdefghijklmnoprstuvwxy p:adehiloprstuwy q:ilu r:abcdefgiklmnoprstuvwy
    s:acdefhiklmnopqrstuwy t:acdefhilmnoprstuwy u:abcdefgilmnoprst v:aeio w:aehilnorst
    x:aceimpt y:aceilmnopstu z:aehi
"""


@cache
def _common() -> frozenset[tuple[str, str]]:
    return frozenset((row[0], second) for row in _FOLLOWERS.split() for second in row[2:])


def is_random(value: str) -> bool:
    """Weigh each change of case or to a digit, and each rare pair, against the common pairs."""
    sample = value[:80]
    pieces = parts(sample)
    changes = len(pieces) - len(re.findall(r"[A-Za-z\d]+", sample))
    words = [piece for piece in pieces if piece.isalpha()]
    letters = " ".join(words).lower()
    pairs = len(letters) - 2 * len(words) + bool(words)
    common = sum(map(_common().__contains__, pairwise(letters)))
    rare = pairs - common
    return 3 * changes + 2 * rare - common >= 7 or (pairs >= 19 and rare > pairs / 4)
