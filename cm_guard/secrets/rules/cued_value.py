"""A value that is spelled like a secret, near a cue: a word that calls it a password or a key."""

import re
from collections.abc import Iterator

from cm_guard.secrets.rule import KEY, PASSWORD, Leak, Passage, Rule

_IDS = {PASSWORD: "password", KEY: "labelled-key"}


def find(passage: Passage) -> Iterator[Leak]:
    if not passage.odd_words:
        return
    # Each step loads what it needs, since most texts never come to the next.
    from cm_guard.secrets import candidates

    for start, value, spelling, around in candidates.find(passage.text, passage.odd_words):
        from cm_guard.secrets import weighing

        if kind := weighing.kind_of(value, spelling, around):
            yield Leak(start, _end(passage.text, start, start + len(value)), _IDS[kind], kind)


def _end(text: str, start: int, end: int) -> int:
    """A value that opens a quotation fills it, whatever marks it holds."""
    quote = text[start - 1 : start]
    if quote not in ("`", '"', "'"):
        return end
    rest = text[end : end + 64].partition(quote)[0]
    return end if len(rest) == 64 or re.search(r"\s", rest) else end + len(rest)


RULE = Rule(tuple(_IDS.values()), find, remedy="Say where the value is kept, and replace it")
