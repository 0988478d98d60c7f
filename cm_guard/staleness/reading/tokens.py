"""Cutting a piece of a line into the tokens that could be paths or names."""

import re
import string
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

_FILE = (
    r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|rb|php|[ch]|[ch]pp|cs|swift|sh|sql|mdx?|mdc|txt|jsonc?"
    r"|ya?ml|toml|ini|cfg|xml|html|s?css|vue|svelte|lock|csv|proto|gradle|log|png|svg)$"
    r"|(?:^|/)(?:\.\w[\w.-]*|[A-Z][a-z]+file|justfile|LICENSE)$"
)
_TOKEN = r"(?a)[\w@~$.*/\\{}<>\[\]:#+-]+\(?"
# What sets `a_b`, `a/b`, `.env`, `aB`, `HTTPServer`, `LIMIT` and `Makefile` apart from words.
_UNLIKE_A_WORD = r"[\w*][_./\\:(-]|[./]\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]|[A-Z]{5}|[a-z]file"
# What follows the file in `pay.py:12-20` and `pay.py::charge`. The group is the name.
_INSIDE_FILE = r"(?::|#L)\d[\d:L-]*$|(?:::?|#)([A-Za-z_][\w.:-]*)$"
_STRING_OR_COMMENT = r"\"[^\"]*\"|'[^']*'|(?:^|\s)(?://|#|--) .*"
_DISTINCTIVE = r"[A-Za-z0-9][_-]+[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|^_\w"
_STARTS_A_NAME = frozenset(string.ascii_letters + "_")
_ENDS_A_NAME = _STARTS_A_NAME | frozenset(string.digits)


class Place(Enum):
    """Where a line has some text, which says how surely that is meant as a reference."""

    SPAN = "set off, as in a code span or a link"
    PROSE = "in a sentence"
    FENCE = "in sample code"
    GUESS = "an ordinary word that could be one"

    __hash__ = object.__hash__  # An enum's own is slow, and every claim's hash takes one.


class Token(NamedTuple):
    """A token that is a path has a `file`, and in `pay.py:charge` a `member` too.

    A code span's first word is `read_as` SPAN, and the rest of it as sample code.
    """

    text: str
    read_as: Place
    called: bool  # a parenthesis follows
    quoted: bool  # it stands only in a sample's strings or comments
    file: str = ""
    member: str = ""


def is_file(name: str) -> bool:
    return bool(re.search(_FILE, name))


def distinctive(name: str) -> bool:
    """Tell whether a name can't be an ordinary word."""
    return bool(re.search(_DISTINCTIVE, name))


def around(line: str, text: str) -> tuple[str, str]:
    """Return what precedes and follows a text, where it is no part of a longer name.

    A value or a version is not quoted as the line has it, so its name stands for it.
    """
    for name in (text, text.partition(" ")[0]):
        # A pattern for each name would take longer to compile than the whole line to read.
        at = line.find(name)
        while at >= 0:
            end = at + len(name)
            if line[at - 1 : at] not in _ENDS_A_NAME and line[end : end + 1] not in _STARTS_A_NAME:
                return line[:at], line[end:]
            at = line.find(name, at + 1)
    before, _, after = line.partition(text)
    return before, after


def is_phrase(span: str) -> bool:
    """Tell whether a code span holds more than one name or path."""
    return not span.isascii() or " " in span or "/(" in span


def of(text: str, place: Place) -> Iterator[Token]:
    if place is Place.SPAN:
        if not is_phrase(text):
            if not (first := re.match(_TOKEN, text)):
                return
            yield _token(first[0], Place.SPAN, quoted=False)
            text = text[first.end() :]
        place = Place.FENCE
    code = re.sub(_STRING_OR_COMMENT, " ", text) if place is Place.FENCE else text
    for word in filter(re.compile(_UNLIKE_A_WORD).search, re.findall(_TOKEN, text)):
        yield _token(word, place, quoted=word not in code)


def _token(word: str, read_as: Place, *, quoted: bool) -> Token:
    called = word.endswith("(")
    text = _without_marks(word.rstrip("("), read_as)
    inside = re.search(_INSIDE_FILE, text)
    file = text[: inside.start()] if inside else text
    # In code, `response.json(` is a call and `\n` an escape.
    is_call = called and read_as is not Place.PROSE
    has_folder = "/" in file or ("\\" in file and read_as is not Place.FENCE)
    if has_folder or (is_file(file) and not is_call):
        return Token(text, read_as, called, quoted, file, member=(inside and inside[1]) or "")
    return Token(text, read_as, called, quoted)


def _without_marks(word: str, read_as: Place) -> str:
    """Take off emphasis and punctuation, but not the stars of a glob such as `*.py`."""
    in_prose = read_as is Place.PROSE
    if in_prose and word.startswith("_") and word.endswith("_") and not word.startswith("__"):
        word = word.strip("_")
    if (in_prose or "/" not in word) and (word.startswith("**") or "." not in word[:2]):
        word = word.strip("*")
    return word.rstrip(":.*]").lstrip("[") if in_prose else word.rstrip(":.")
