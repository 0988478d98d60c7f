"""The values worth weighing: those that are spelled like a secret and may have a cue nearby."""

import re
from collections.abc import Iterator
from functools import lru_cache

from cm_guard.secrets import extent, lexicon, search
from cm_guard.secrets.randomness import is_drawn, is_generated
from cm_guard.secrets.spelling import Spelling, classify
from cm_guard.secrets.surroundings import Around, Surroundings

_TANGLED = re.compile(r"[]!@#$%^&*?~()[{}<>:;,|\\](?:(?<=[!@#$%^&*?~])|(?<=[!-~].)[!#-&(-_a-~])")
_NEEDS_NO_CUE = re.compile(r"[A-Z][a-z]{2,}\d*[!@#$%*]")
_WORDY = re.compile("[a-z]{7}")
_ASCII_STEMS = [stem for stem in lexicon.STEMS if stem.isascii()]
# user, bob, pw and X in user=bob&pw=X
_FIELD = r"(?:[^:=?&]++|&(?![a-z_]{2}[A-Za-z_]{0,18}=))++(?:==?(?![\w/+]))?"
_URL_FIELD = r"(?:[^:=?&]++|&(?![A-Za-z_]\w{0,20}=))++(?:==?(?![\w/+]))?"  # and &q= ends one
_SURE = (Spelling.RANDOM, Spelling.DIGEST, Spelling.HEX)
_USER_NAME = r"[a-z][a-z\d_.@-]+(?<!-\d)"


def find(text: str, words: list[tuple[int, int]]) -> Iterator[tuple[int, str, Spelling, Around]]:
    """Yield where each value starts, the value, how it is spelled and what stands around it."""
    surroundings = Surroundings(text)
    covered = 0
    for at, until in words:
        word = text[at:until]
        if until <= covered:
            continue
        if "=" not in word and _is_place(text, word, at):
            continue
        if len(word) < 6 and not _may_be_generated(text, at, until):
            continue
        around = surroundings.of(at, until)
        if not _has_cue(word, around) and not _NEEDS_NO_CUE.search(word):
            continue
        if _may_be_generated(text, at, until):
            start = extent.start_of(text, until - 1)
            end = extent.end_of(text, start, start + 1)
            if is_generated(text[start:end]):
                yield start, text[start:end], Spelling.GENERATED, surroundings.of(start, end)
                if start <= at and end >= until:
                    covered = end
        values = _values(word)
        is_known = any(v == word.rstrip(".") and spelling in _SURE for _, v, spelling in values)
        if not is_known and _may_be_drawn(word[:64]):
            start = extent.start_of(text, at)
            end = extent.end_of(text, start, start + 1)
            if is_drawn(text[start:end]):
                yield start, text[start:end], Spelling.DRAWN, surroundings.of(start, end)
        for offset, value, spelling in values:
            start = at + offset
            own = around if value == word else surroundings.of(start, start + len(value))
            yield start, value, spelling, own


def _is_place(text: str, word: str, at: int) -> bool:
    """Say whether a word is a path, a URL or a link within the documentation. Many are."""
    if word.count("/") > 1 and ("." in word[:-1] or "://" in word):
        return True
    return text.startswith(("](#", "](./", "](../"), at - 2)


def _may_be_generated(text: str, start: int, end: int) -> bool:
    """Say whether a word has a rare mark in it, or any mark between it and more of the same."""
    if end - start > 200 or not _TANGLED.search(text, max(0, start - 2), end + 2):
        return False
    return not _WORDY.search(text, max(start, end - 10), end)


def _may_be_drawn(word: str) -> bool:
    if word.islower() or word.isupper():
        return word.isalnum()  # unlike AES-256-GCM
    return word.isalpha() or not _WORDY.search(word)


@lru_cache(maxsize=8192)
def _values(word: str) -> list[tuple[int, str, Spelling]]:
    """Return the parts of a word such as `user=bob&pw=X` that could be secrets."""
    if word.isalnum():  # Most are, and have no parts.
        return [(0, word, spelling)] if (spelling := _spelling(word)) else []
    found = []
    for part in re.finditer(_URL_FIELD if "://" in word else _FIELD, word):
        value = _without_user(_unwrapped(part[0]))
        if spelling := _spelling(value):
            found.append((part.start() + part[0].rindex(value), value, spelling))
    return found


def _spelling(value: str) -> Spelling | None:
    is_word = value.isalpha() and value.islower() and len(value) < 20
    return None if is_word or len(value) < 6 else classify(value)


def _without_user(value: str) -> str:
    """Return the X of `maria/X`, unless the slash is part of a key in base 64."""
    user, _, rest = value.partition("/")
    is_pair = rest and "/" not in rest and re.fullmatch(_USER_NAME, user)
    return rest if is_pair and (len(value) < 32 or not re.fullmatch(r"[\w+/=]+", value)) else value


def _unwrapped(part: str) -> str:
    """Take off a full stop and Markdown's emphasis."""
    value = part.rstrip(".")
    if value == value.strip("*_~"):
        return value
    for mark in ("**", "__", "~~", "*", "_"):
        if value.startswith(mark) or (len(mark) > 1 and value.endswith(mark)):
            value = value.removeprefix(mark).removesuffix(mark).rstrip(".")
    return value


def _has_cue(word: str, around: Around) -> bool:
    is_bare = word.isalnum() and len(word) > 20
    nearby = " ".join(("", *around, "" if is_bare else word[:100], "")).lower()
    if not nearby.isprintable():  # A tab counts as a space, and half a surrogate pair as nothing.
        nearby = f" {' '.join(nearby.split())} ".encode(errors="replace").decode()
    return any(search.held(nearby, _ASCII_STEMS if nearby.isascii() else lexicon.STEMS))
