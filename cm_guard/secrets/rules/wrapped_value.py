"""A cued value that is broken over lines, so that no piece of it looks like a secret alone."""

import re
from collections.abc import Iterator

from cm_guard.secrets.rule import IDS, Leak, Passage, Rule

_LINE_ENDS = ("\n", "\r\n")
_TOKEN = r"(?a)[\w+/-]*+=*+"
_SHORTEST = 16


def find(passage: Passage) -> Iterator[Leak]:
    text, done = passage.text, 0
    for at, end in passage.odd_words:
        is_at_edge = text.startswith(_LINE_ENDS, end) or text[at - 1 : at] == "\n"
        if at < done or not is_at_edge or end - at < 8:
            continue
        start, end = _piece(text, at, end)
        if start == end:
            continue
        from cm_guard.secrets import wrapping

        first, last = wrapping.start_of(text, start, end, done), wrapping.end_of(text, start, end)
        done = last
        if (first, last) == (start, end) or last - first < _SHORTEST:
            continue
        if not passage.is_claimed(first, last) and (kind := _kind(text, first, last)):
            yield Leak(first, last, IDS[kind], kind)


def _piece(text: str, at: int, end: int) -> tuple[int, int]:
    """Return the value in a word such as `KEY=X`, or an empty span if it is a word or a path."""
    word = text[at:end].rstrip(".")
    piece = word[word.rstrip("=").rfind("=") + 1 :]
    if not re.fullmatch(_TOKEN, piece):
        return at, at
    from cm_guard.secrets.randomness import is_wordy

    end = at + len(word)
    is_hex = not piece.strip("0123456789abcdef")
    return (end - len(piece), end) if is_hex or not is_wordy(piece) else (at, at)


def _kind(text: str, start: int, end: int) -> str | None:
    from cm_guard.secrets import spelling, surroundings, weighing

    value = re.sub(r"[\s>]", "", text[start:end])
    spelled = spelling.classify(value)
    if spelled not in (spelling.Spelling.RANDOM, spelling.Spelling.DIGEST):
        return None
    return weighing.kind_of(value, spelled, surroundings.Surroundings(text).of(start, end))


RULE = Rule(tuple(IDS.values()), find, remedy="Say where the value is kept, and replace it")
