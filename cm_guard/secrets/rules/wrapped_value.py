"""A cued value that is broken over lines, so that no piece of it looks like a secret alone."""

import re
from collections.abc import Iterator

from cm_guard.secrets.rule import IDS, Leak, Passage, Rule

_PIECE = r"(?a)[\w+/-]{8,}+=*+"
_SHORTEST = 16


def find(passage: Passage) -> Iterator[Leak]:
    text, done = passage.text, 0
    for at, _ in passage.odd_words:
        if at < done or not _follows_a_break(text, at):
            continue
        piece = re.compile(_PIECE).match(text, at)
        if not piece:
            continue
        from cm_guard.secrets import wrapping

        start = wrapping.start_of(text, at, piece.end(), floor=done)
        if start == at:
            continue
        done = end = wrapping.end_of(text, start, piece.end())
        if not passage.is_claimed(start, end) and (kind := _kind(text, start, end)):
            yield Leak(start, end, IDS[kind], kind)


def _follows_a_break(text: str, at: int) -> bool:
    """Say whether a word starts its line, and the line above ends as a piece of a value may."""
    before = text[max(0, at - 20) : at].rstrip(" \t>")
    if not before.endswith("\n"):
        return False
    last = before[:-1].rstrip(" \r")[-1:]
    return last.isalnum() or last in ("+", "/", "_", "-")


def _kind(text: str, start: int, end: int) -> str | None:
    from cm_guard.secrets import spelling, surroundings, weighing

    value = re.sub(r"[\s>]", "", text[start:end])
    spelled = len(value) >= _SHORTEST and spelling.classify(value)
    if spelled is not spelling.Spelling.RANDOM and spelled is not spelling.Spelling.DIGEST:
        return None
    return weighing.kind_of(value, spelled, surroundings.Surroundings(text).of(start, end))


RULE = Rule(tuple(IDS.values()), find, remedy="Say where the value is kept, and replace it")
