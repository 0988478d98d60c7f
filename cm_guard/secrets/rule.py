"""What a secret rule is, what it is given and what it returns."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cm_guard.secrets import odd_words
from cm_guard.secrets.pragma import Exempt
from cm_guard.secrets.unescaped import Unescaped

# What a finding calls a secret that has no vendor.
PASSWORD = "password"
KEY = "key or token"
# The anchor that stands for any option of a command, since one search is quicker than many.
OPTION = " -"
_REACH = 300


class Leak(NamedTuple):
    """A secret at `text[start:end]`, with the id of the rule that found it and what it is."""

    start: int
    end: int
    rule: str
    kind: str


class Passage(Unescaped):
    """A piece of text, with the passes over it that the rules share. Places are those of `text`."""

    def __init__(self, original: str) -> None:
        super().__init__(original)
        self.exempt = Exempt(original)
        self.ascii = odd_words.as_ascii(self.text)
        self.odd_words = odd_words.find(self.ascii)
        self._lowered = self.ascii.lower().decode("ascii")
        self._lines: dict[str, list[tuple[tuple[int, int], str]]] = {}

    def lines_with(self, anchor: str) -> list[tuple[tuple[int, int], str]]:
        """Return the span and the lower-case ASCII of each line that holds an anchor."""
        searched = self._lowered if anchor.isascii() else self.text
        if anchor[-1] not in searched:  # One character is found ten times as fast as two.
            return []
        if anchor not in self._lines:
            spans = _lines(searched, anchor)
            self._lines[anchor] = [(span, self._lowered[slice(*span)]) for span in spans]
        return self._lines[anchor]


class Rule(NamedTuple):
    """`remedy` is the manual's. A finding's own depends on where the secret lies."""

    ids: tuple[str, ...]
    find: Callable[[Passage], Iterable[Leak]]
    remedy: str


def _lines(text: str, anchor: str) -> Iterator[tuple[int, int]]:
    """A line takes in those that it continues. A very long one comes in overlapping pieces."""
    at = _next(text, anchor, 0)
    while at >= 0:
        floor = at - _REACH if at > _REACH else 0
        start = text.rfind("\n", floor, at) + 1 or floor
        while start > floor and text.endswith(("\\\n", "\\\r\n"), floor, start):
            start = text.rfind("\n", floor, start - 1) + 1 or floor
        end = text.find("\n", at, at + 2 * _REACH)
        yield start, end if end >= 0 else at + 2 * _REACH
        at = _next(text, anchor, end if end >= 0 else at + _REACH)


def _next(text: str, anchor: str, start: int) -> int:
    if anchor != OPTION:
        return text.find(anchor, start)
    # The options that `command_password` knows: -p, -a, --user, --password-stdin and so on.
    option = re.compile("-(?<= -)(?:[pawnus]|-(?:us|[a-z-]{0,20}stdin))").search(text, start)
    return option.start() if option else -1
