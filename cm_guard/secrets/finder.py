"""The one finder, behind every refusal and every redaction."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from cm_guard.base import stores
from cm_guard.secrets.rule import Leak, Passage
from cm_guard.secrets.rules import RULES

# Does what `map` does, with a search and the ranges of a text.
Mapper = Callable[[Callable[[range], list[Leak]], Iterable[range]], Iterable[list[Leak]]]

_PIECE = 2**18
_MARGIN = 4096
_MOST_ENCODINGS = 3


def find(text: str, mapper: Mapper = map) -> list[Leak]:
    """Return the secrets of a text, in order and without overlaps.

    A `mapper` may share out the pieces of a long text.
    """
    text = _with_line_feeds(text)
    found = list(chain(*mapper(partial(_search, text), _pieces(text))))
    if not found:
        return found
    from cm_guard.secrets import repeats

    return _merged([*found, *repeats.find(text, found)])


def _with_line_feeds(text: str) -> str:
    """A carriage return alone ends a line too, in an old Macintosh's file or a progress bar."""
    return re.sub("\r(?!\n)", "\n", text) if "\r" in text else text


def _pieces(text: str) -> Iterator[range]:
    """Cut at blank lines, which no table crosses. The margins hold all else that reaches over."""
    start = 0
    while True:
        blank = start + _PIECE < len(text) and re.compile("\n\r?\n").search(text, start + _PIECE)
        end = blank.start() if blank else len(text)
        yield range(start, end)
        if not blank:
            return
        start = end


def _search(text: str, owned: range) -> list[Leak]:
    """Return the leaks that start within a range."""
    offset, margin = max(0, owned.start - _MARGIN), _MARGIN
    while True:
        stop = owned.stop + margin
        found = [
            leak._replace(start=offset + leak.start, end=offset + leak.end)
            for leak in _leaks(Passage(text[offset:stop]))
            if offset + leak.start in owned
        ]
        # A private key with blank lines in it may be longer than the margin.
        if stop >= len(text) or all(leak.end < stop - _MARGIN // 2 for leak in found):
            return found
        margin *= 8


def _leaks(passage: Passage) -> list[Leak]:
    """Return what the rules find, at the places of the passage's original."""
    for rule in RULES:
        for leak in list(rule.find(passage)):
            passage.add(leak)
    found = passage.found + list(_in_encodings(passage))
    return [*_whole(passage, found), *_known(passage)]


def _whole(passage: Passage, found: list[Leak]) -> Iterable[Leak]:
    if not found:
        return found
    from cm_guard.secrets import harmless, widening

    def is_refused(leak: Leak) -> bool:
        is_allowed = passage.is_exempt(passage.original(leak.start))
        return not is_allowed and not harmless.is_harmless(passage.text, leak)

    return widening.whole(passage, _merged(found), is_refused)


def _known(passage: Passage) -> Iterable[Leak]:
    if not stores.vaults():
        return ()
    from cm_guard.secrets import known

    return (leak for leak in known.find(passage) if not passage.is_exempt(leak.start))


def _in_encodings(passage: Passage) -> Iterator[Leak]:
    """Yield what the rules find in base 64 and percent-encoding, at its encoded place."""
    if not passage.long_words or passage.depth == _MOST_ENCODINGS:
        return
    from cm_guard.secrets import encodings

    for decoded in encodings.find(passage.text, passage.long_words):
        for leak in _leaks(Passage(decoded.text, passage.depth + 1)):
            start, end = decoded.span(leak.start, leak.end)
            yield leak._replace(start=start, end=end)


def _merged(found: list[Leak]) -> list[Leak]:
    """Join leaks that overlap, under the name of the one that was listed first."""
    kept: list[Leak] = []
    best = 0
    for rank, leak in sorted(enumerate(found), key=lambda pair: pair[1].start):
        if kept and leak.start < kept[-1].end:
            best = min(best, rank)
            kept[-1] = found[best]._replace(start=kept[-1].start, end=max(kept[-1].end, leak.end))
        else:
            best = rank
            kept.append(leak)
    return kept
