"""What a secret rule is, what it is given and what it returns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import compress, repeat
from operator import contains
from typing import NamedTuple

from cm_guard.secrets import odd_words, search
from cm_guard.secrets.pragma import Exempt
from cm_guard.secrets.unescaped import Unescaped

# What a finding calls a secret that has no vendor.
PASSWORD = "password"
KEY = "key or token"
PASSPHRASE = "passphrase"
# The ids of the rules that find either.
IDS = {PASSWORD: "password", KEY: "labelled-key"}
# The id of a value that `secrets.md` holds.
KNOWN = "known-secret"
# The anchor that stands for all the `_OPTIONS`.
OPTION = " -"
# The anchor that stands for any odd word. It costs no search at all.
ODD = ""
_REACH = 300
_LOWER = bytes(range(256)).lower()
# How the options start that `command_password` knows: -p, -a, --user and so on.
_OPTIONS = (" -p", " -a", " -w", " -n", " -u", " -s", " --us")


class Leak(NamedTuple):
    """A secret at `text[start:end]`, with the id of the rule that found it and what it is."""

    start: int
    end: int
    rule: str
    kind: str


class Passage(Unescaped):
    """A piece of text, with the passes over it that the rules share. Places are those of `text`.

    `lines` has, for each of the `ANCHORS` that the text holds, the lines that hold it.
    `found` is what the earlier rules have found. `depth` counts the encodings around the text.
    """

    def __init__(self, original: str, depth: int = 0) -> None:
        super().__init__(original)
        self.depth = depth
        self.found: list[Leak] = []
        self._claimed = bytearray(len(self.text))
        self._exempt = Exempt(original)
        self.as_ascii = odd_words.as_ascii(self.text)
        self.odd_words = odd_words.find(self.as_ascii)
        self.long_words = [(at, end) for at, end in self.odd_words if end - at >= 16]
        lowered = search.translated(self.as_ascii, _LOWER).decode("ascii")
        self.lines = {
            anchor: _lines(lowered, places) for anchor, places in self._places(lowered) if places
        }

    def add(self, leak: Leak) -> None:
        self.found.append(leak)
        self._claimed[leak.start : leak.end] = b"\1" * (leak.end - leak.start)

    def is_claimed(self, start: int, end: int) -> bool:
        """Say whether an earlier rule has found a part of this."""
        return self._claimed.find(1, start, end) >= 0

    def is_exempt(self, at: int) -> bool:
        """Say whether a pragma covers a place of the original. One that is encoded is no pragma."""
        return not self.depth and at in self._exempt

    def _places(self, lowered: str) -> Iterator[tuple[str, list[int]]]:
        yield ODD, [at for at, _ in self.odd_words]
        first = search.finder(lowered)
        for anchor in search.held(lowered, ANCHORS.any_case):
            yield anchor, search.every(anchor, first)
        options = search.held(lowered, _OPTIONS)
        yield OPTION, sorted(at for option in options for at in search.every(option, first))
        if self.text.isascii():
            return
        # One character is found ten times as fast as two.
        for character in filter(self.text.__contains__, ANCHORS.exact):
            places = search.every(character, self.text.find)
            for anchor in ANCHORS.exact[character]:
                lead = anchor.index(character)
                yield (
                    anchor,
                    [at - lead for at in places if self.text.startswith(anchor, at - lead)],
                )


class Anchors:
    """What the rules search for: in any case, unless it is not ASCII."""

    def __init__(self) -> None:
        self.any_case: set[str] = set()
        self.exact: dict[str, set[str]] = {}

    def add(self, anchor: str) -> None:
        if not anchor.isascii():
            self.exact.setdefault(max(anchor), set()).add(anchor)
        elif anchor not in (ODD, OPTION):
            self.any_case.add(anchor)


ANCHORS = Anchors()


class Lines(NamedTuple):
    """Where some lines are, each one's ASCII in lower case, and all of those joined."""

    spans: list[tuple[int, int]]
    texts: list[str]
    joined: str

    def holding(self, hint: str) -> list[tuple[int, int]]:
        """Return the lines that hold a hint which is known to be in `joined`."""
        if not hint or len(self.spans) == 1:
            return self.spans
        return list(compress(self.spans, map(contains, self.texts, repeat(hint))))


class Rule(NamedTuple):
    """`remedy` is the manual's. A finding's own depends on where the secret lies."""

    ids: tuple[str, ...]
    find: Callable[[Passage], Iterable[Leak]]
    remedy: str


def _lines(text: str, places: list[int]) -> Lines:
    """A line takes in those that it continues. A very long one comes in overlapping pieces."""
    spans, done = [], 0
    for at in places:
        if at < done:
            continue
        floor = at - _REACH if at > _REACH else 0
        start = text.rfind("\n", floor, at) + 1 or floor
        while (
            start > 1
            and text[start - 2] in "\\\r"
            and text.endswith(("\\\n", "\\\r\n"), floor, start)
        ):
            start = text.rfind("\n", floor, start - 1) + 1 or floor
        done = end = text.find("\n", at, at + 2 * _REACH)
        if end < 0:
            done, end = at + _REACH, at + 2 * _REACH
        spans.append((start, end))
    texts = [text[start:end] for start, end in spans]
    return Lines(spans, texts, "\n".join(texts))
