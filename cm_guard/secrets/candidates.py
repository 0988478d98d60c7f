"""The values worth weighing: those that are spelled like a secret and may have a cue nearby."""

import re
from collections.abc import Iterator
from functools import lru_cache

from cm_guard.secrets import lexicon
from cm_guard.secrets.spelling import MARKS, Spelling, classify
from cm_guard.secrets.surroundings import Around, Surroundings

# What odd words mostly are: a product's name, a version, a ticket's number, a line of a file.
_COMMON = r"[*#~]*(?:[A-Za-z]{6,7}|v?[\d.-]+|[\w/-]+\.[a-z]{2,4}:[\d-]+)(?:\*\*)?[.:]?"


def find(text: str, words: list[tuple[int, int]]) -> Iterator[tuple[int, str, Spelling, Around]]:
    """Yield where each value starts, the value, how it is spelled and what stands around it."""
    surroundings, is_common = Surroundings(text), re.compile(_COMMON).fullmatch
    for at, until in words:
        word = text[at:until]
        if "=" not in word and "." in word[:-1] and word.count("/") > 1:
            continue  # A path or a URL, and those are many.
        if is_common(word):
            continue
        around = surroundings.of(at, until)
        if MARKS.isdisjoint(word) and not _has_cue(word, around):
            continue
        for offset, value, spelling in _values(word):
            start = at + offset
            own = around if value == word else surroundings.of(start, start + len(value))
            yield start, value, spelling, own


@lru_cache(maxsize=8192)
def _values(word: str) -> list[tuple[int, str, Spelling]]:
    """Return the parts of a word such as `user=bob&pw=X` that could be secrets."""
    found = []
    for part in re.finditer(r"(?:[^:=?&]++|&(?![a-z_]{2,20}=))++(?:==?(?![\w/+]))?", word):
        value = _without_user(_unwrapped(part[0]))
        is_word = value.isalpha() and value.islower() and len(value) < 20
        if len(value) >= 6 and not is_word and (spelling := classify(value)):
            found.append((part.start() + part[0].rindex(value), value, spelling))
    return found


def _without_user(value: str) -> str:
    """Return the X of `maria/X`, unless the slash is part of a key in base 64."""
    user, _, rest = value.partition("/")
    is_pair = rest and "/" not in rest and re.fullmatch(r"[a-z][a-z\d_.@-]+(?<!-\d)", user)
    return rest if is_pair and (len(value) < 32 or not re.fullmatch(r"[\w+/=]+", value)) else value


def _unwrapped(part: str) -> str:
    """Take off a full stop, Markdown's emphasis, and the dash of `${NAME:-default}`."""
    value = part.rstrip(".")
    for mark in ("**", "__", "~~", "*", "_"):
        if value.startswith(mark) or (len(mark) > 1 and value.endswith(mark)):
            value = value.removeprefix(mark).removesuffix(mark).rstrip(".")
    return value


def _has_cue(word: str, around: Around) -> bool:
    window = " ".join((word[:100], *around)).lower()
    if any(map(window.__contains__, lexicon.STEMS)):
        return True
    return not window.isascii() and any(map(window.__contains__, lexicon.CHINESE_STEMS))
