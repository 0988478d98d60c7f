"""Telling a string that a machine drew from one that a person wrote.

`is_random` suits letters and digits, and `is_generated` a password full of marks. `is_drawn` asks
less, and suits a place where only a secret or code can stand. `is_wordy` is no mere opposite: it
holds only for what is surely words, so use it to let a value go.
"""

import re
from functools import cache, lru_cache
from itertools import pairwise

from cm_guard.base.identifiers import parts
from cm_guard.secrets.terse import terse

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
# What is full of marks and still no password.
_NOTATION = terse(r"""
      a-z | A-Z | 0-9 | \\[dwsS][+*{] | \(\?[:=!]           # a regex
    | \$\{\w{3,}[}:] | \{\{.*\}\} | \[REDACTED\]            # a variable, or our own mark
    | ^(?:[a-z_.]{3}|[a-z\d]+_[a-z]{3})[\w.]*\(           # a call
    | <[a-z_-]{4,}> | \*\*\*                               # a blank, a mask
    | ^[~.]*/[a-z]+/                                      # a path
    | :// | %[\dA-F]{2}.*%[\dA-F]{2} | (?:%[\da-f]{2}){2}  # a URL
    | ^\$\w{1,10}\$.*\$                                   # a password's hash
""")
_ID_OR_TOKEN = r"[\da-f-]{16}|[A-Za-z\d]{24}"
# One of these may be chance. Two are code, however short its names.
_SYNTAX = r"&&|\|\||[=!<>]=|\)[{;,.]|\[\w?\]|\(\w?\)|\w\.[a-z]|\+\+|[,;][a-z]=|\)-|-\[:"


@cache
def _common() -> frozenset[tuple[str, str]]:
    return frozenset((row[0], second) for row in _FOLLOWERS.split() for second in row[2:])


@lru_cache(maxsize=256)
def is_random(value: str) -> bool:
    """Weigh each change of case or to a digit, and each rare pair, against the common pairs."""
    sample = value[:80]
    pieces = parts(sample)
    changes = len(pieces) - len(re.findall(r"[A-Za-z\d]+", sample))
    words = [piece for piece in pieces if piece.isalpha()]
    letters = " ".join(words).lower()
    pairs = len(letters) - 2 * len(words) + bool(words)
    if 3 * changes - pairs >= 7:
        return True  # Even if every pair is common.
    common = sum(map(_common().__contains__, pairwise(letters)))
    rare = pairs - common
    return 3 * changes + 2 * rare - common >= 7 or (pairs >= 19 and rare > pairs / 4)


@lru_cache(maxsize=256)
def is_wordy(value: str) -> bool:
    """Say whether a string is surely made of words, whatever marks stand between them."""
    return _odds(value) < (-1.9 if value.isalpha() and value.islower() else -1.5)


def is_generated(value: str) -> bool:
    """Say whether a string with marks in it reads as a password manager's, and not as code."""
    if not 10 <= len(value) <= 128 or (len(value) < 32 and (value.islower() or value.isupper())):
        return False
    if re.fullmatch(r"[\w+/.=-]+", value) or sum(map(str.isalpha, value)) < len(value) / 4:
        return False
    if re.search(_NOTATION, value) or re.search(_ID_OR_TOKEN, value) or is_code(value):
        return False
    in_words = sum(len(part) for part in parts(value) if len(part) > 3 and _is_word(part))
    if in_words > len(value) / 3:
        return False
    return _odds(value) > (-0.7 if 16 <= len(value) <= 32 else -0.5)


@lru_cache(maxsize=256)
def is_drawn(value: str) -> bool:
    """Say whether a string of any alphabet is further from words than code and names ever are."""
    if len(value) < 10 or not value.isascii() or " " in value:
        return False
    sample = value[:128]
    letters = "".join(filter(str.isalpha, sample))
    if len(letters) < len(sample) / 3:
        return False
    is_unspeakable = sample.isalnum() and rare_pairs(letters) > max(2, len(letters) / 4)
    if not is_unspeakable and _odds(sample) < -1.3:
        return False
    return not re.search(_NOTATION, sample) and not is_code(sample)


def _is_word(letters: str) -> bool:
    return _common().issuperset(pairwise(letters.lower()))


def rare_pairs(word: str) -> int:
    pairs = list(pairwise(word.lower()))
    return len(pairs) - sum(map(_common().__contains__, pairs))


def is_code(value: str) -> bool:
    return len(re.findall(_SYNTAX, value)) > 1


def _odds(value: str) -> float:
    """Return the bits for each character by which a draw is likelier than code or words."""
    sample = value[:128]
    return sum(map(_bits, sample, sample[1:])) / max(1, len(sample) - 1)


@cache
def _bits(first: str, second: str) -> float:
    if not second.isalnum():
        return -1 if second in "._()=,:/-\"'" else 1.5
    if not first.isalnum():
        return -1 if first in "._(=,:/-\"'${[<" else 0.5
    if first.isdigit() or second.isdigit():
        return -2 if first.isdigit() and second.isdigit() else 2
    if first.islower() and second.isupper():
        return 1.5
    return -2.7 if (first.lower(), second.lower()) in _common() else 2
