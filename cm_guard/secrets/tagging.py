"""Turning words into their tags, and matching patterns of tags, which hold for any wording.

A pattern is a regex over tags, written with their names: `PASSWORD FILLER* IS` matches "password
still is". Spaces mean nothing, and the marks `, . ( ) /` are their own tags.
"""

import re
from functools import cache, lru_cache

from cm_guard.base import identifiers
from cm_guard.secrets import languages
from cm_guard.secrets.lexicon import ENDINGS, HARMLESS, OWNERS, QUALIFIERS, SECRET_KEYS, TAGS, Tag

_TELLING = (Tag.PASSWORD, Tag.KEY, Tag.MAYBE_KEY, Tag.OTHER, Tag.USER, Tag.LOGIN)
# Latin and Cyrillic, which set words apart.
_LETTERS = "A-Za-z0-9À-ÖØ-öø-žЁ-ё"
_UNSPACED = "\u0500"  # Where the other scripts start.
# A name such as db.user, a run of Chinese, an arrow, a mark, a dash between spaces, or a blank.
_WORD = (
    rf"[{_LETTERS}]+(?:[-_.@+][{_LETTERS}]+)*|[^\0-{_UNSPACED}]+|[-=]>|[:=,;()/]|[.!?](?![^\s*])"
    r"|(?<=\s)-(?=\s)|\$\{\w+\}|\$[A-Z_]++(?! ?=)|<\w+>(?= )|\[[\w*]+\](?=:)"
)
_SIGN_IN = r"\b(?:[Ll]og|[Ss]ign|[Gg]et)(?:s|g?ed|g?ing)?[ -](?:you )?(?:in|on)(?:to)?\b"
_SIGN_IN += "|protected(?= with)"
_LONGEST_UNSPACED = 8
_POSSESSIVES = "".join(languages.words("POSSESSIVE"))


@lru_cache(maxsize=4096)
def tags(text: str) -> str:
    words = re.findall(_WORD, re.sub(_SIGN_IN, "login", text))
    phrase = "".join(map(_tag, words, ["", *map(_qualifier, words)]))
    if Tag.ACCESS in phrase:
        phrase = _compiled(("MAYBE_KEY [OF FILLER]* ACCESS",)).sub(Tag.KEY, phrase)
    return phrase.replace(Tag.ACCESS, Tag.NOUN)


def has(phrase: str, *patterns: str) -> bool:
    """Say whether a pattern matches somewhere in a phrase's tags."""
    return bool(_compiled(patterns).search(phrase))


def reads(phrase: str, *patterns: str) -> bool:
    """Say whether a pattern matches all of a phrase's tags."""
    return bool(_compiled(patterns).fullmatch(phrase))


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    spelled = re.sub("[A-Z_]+", lambda name: getattr(Tag, name[0]), "|".join(patterns))
    return re.compile(spelled.replace(" ", ""))


@lru_cache(maxsize=16384)
def _qualifier(word: str) -> str:
    """Return what in a word can change the tag of the next. In most, that is nothing."""
    if word < _UNSPACED:
        return word.lower() if word.lower() in QUALIFIERS else ""
    stem = word.rstrip(_POSSESSIVES)
    return next((stem[-size:] for size in (5, 3, 2, 1) if stem[-size:] in QUALIFIERS), "")


def _unspaced(run: str, last: str) -> str:
    """Chinese and Japanese have no spaces, and Korean none before a particle.

    So take the longest known word at each place.
    """
    phrase, at = "", 0
    while at < len(run):
        choices = (run[at : at + size] for size in range(_LONGEST_UNSPACED, 1, -1))
        word = next((word for word in choices if word in TAGS or word in QUALIFIERS), run[at])
        if word in TAGS:
            phrase += _qualified(word, last)
        elif word.isalpha():
            phrase += Tag.WORD
        last, at = word, at + len(word)
    return re.sub(f"{Tag.WORD}+", Tag.WORD, phrase)


@lru_cache(maxsize=16384)
def _tag(word: str, last: str) -> str:
    if word > _UNSPACED:
        return _unspaced(word, last)
    if not word.isascii():
        qualifier, _, noun = word.lower().rpartition("-")  # API-Schlüssel
        return _qualified(noun, qualifier or last).replace(Tag.NOUN, Tag.WORD)
    if word[0] == "[" or (word.isdigit() and len(word) == 1):
        return Tag.FILLER  # Key 1: X, and a prompt's default, as in "Key [None]: X"
    is_plain = word.isalpha() and word[1:].islower()
    if is_plain or not word[0].isalnum() or word in TAGS:
        return _qualified(word.lower(), last)
    if word.lower() == "1password":
        return Tag.OTHER
    if "@" in word:
        return Tag.NOUN if re.search(r"@(?:\d+|k)$", word) else Tag.USER
    parts = [part for part in identifiers.parts(word) if part.isalpha()]
    if not parts or (len(parts) > 1 and len(re.findall(r"\d+", word)) > 2):
        return Tag.NOUN
    # In a name such as DB_PASSWORD_PROD, the last part that says anything says what it is.
    while len(parts) > 1 and TAGS.get(parts[-1].lower()) == Tag.FILLER:
        parts.pop()
    tag = _qualified(parts[-1].lower(), parts[-2] if parts[1:] else last)
    if parts[1:] and word.isupper() and (tag == Tag.MAYBE_KEY or parts[-1] == "SALT"):
        return Tag.KEY  # An environment variable.
    if parts[1:] and tag == Tag.MAYBE_PASSWORD:
        return Tag.PASSWORD if parts[-1].lower() == "pass" else Tag.NOUN
    if tag in _TELLING or len(parts[0]) == len(word):
        return tag
    # With the cue further in, as in SECRET_KEY_BASE, a name says less, but it still says it.
    inner = {TAGS.get(part.lower()) for part in parts} if "_" in word else set()
    if Tag.PASSWORD in inner:
        return Tag.PASSWORD + Tag.WORD
    return Tag.KEY + Tag.WORD if Tag.KEY in inner and word.isupper() else Tag.NOUN


def _qualified(noun: str, qualifier: str) -> str:
    """Return the tag of a word, given the one before it."""
    for ending in ("pass", "key", "pw"):
        if noun.endswith(ending) and noun.removesuffix(ending) in OWNERS | SECRET_KEYS:
            noun, qualifier = ending, noun.removesuffix(ending)
    tag = TAGS.get(noun) or next((TAGS[end] for end in ENDINGS if noun.endswith(end)), Tag.NOUN)
    lower = qualifier.lower()
    if lower in HARMLESS.get(tag, ()):
        return Tag.NOUN if tag == Tag.MAYBE_PASSWORD else Tag.OTHER
    if tag == Tag.MAYBE_KEY and lower in SECRET_KEYS:
        return Tag.KEY
    if tag == Tag.NOUN and len(noun) > 4 and noun.endswith(("ed", "ly")):
        return Tag.WORD
    return Tag.PASSWORD if tag == Tag.MAYBE_PASSWORD and lower in OWNERS else tag
