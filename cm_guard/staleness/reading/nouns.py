"""Ordinary words that a noun beside them shows to be names, as in "the Cart class"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cm_guard.staleness.reading.line import Line

_NAME_BEFORE = r"""(?ax)
    (?<![\w./-]) (?P<the>[Tt]he\ )? [*]* (?P<span>`)? (?P<name>[\w:-]{2,}) `? [*]*
    (?:\ env(?:ironment)?)? \ ?$
"""
_NAME_AFTER = r"(?a) ?(?P<span>`)?(?P<name>[A-Z]\w+|(?<=`)[\w:-]+(?=`))"


class Named(NamedTuple):
    name: str
    set_off: bool  # by a code span, or by being Latin among Chinese
    definite: bool  # "the Cart class" and "class Cart", but not "a base class"


def beside(line: Line, nouns: str, *, after: bool = True) -> Iterator[Named]:
    """Yield the name before each of these nouns, and unless told not to, the one `after` it."""
    if line.fenced:
        return
    text = line.text
    for noun in _pattern(nouns).finditer(text):
        start, chinese = noun.start(), not noun[0].isascii()
        if not chinese and text[start - 1 : start].isalpha():
            continue
        if found := re.compile(_NAME_BEFORE).search(text, max(0, start - 60), start):
            yield Named(found["name"], bool(found["span"] or chinese), bool(found["the"]))
        if after and (found := re.compile(_NAME_AFTER).match(text, noun.end())):
            yield Named(found["name"], bool(found["span"]), definite=True)


@cache
def _pattern(nouns: str) -> re.Pattern[str]:
    whole_words = (rf"{noun}\b" if noun.isascii() else noun for noun in nouns.split())
    return re.compile("|".join(whole_words), re.ASCII)
