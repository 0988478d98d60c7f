"""A value that is spelled like a secret, near a cue: a word that calls it a password or a key."""

from collections.abc import Iterator

from cm_guard.secrets.rule import IDS, PASSWORD, Leak, Passage, Rule


def find(passage: Passage) -> Iterator[Leak]:
    if not passage.odd_words:
        return
    # Each step loads what it needs, since most texts never come to the next.
    from cm_guard.secrets import candidates

    if not (found := list(candidates.find(passage.text, passage.odd_words))):
        return
    from cm_guard.secrets import weighing

    for start, value, spelling, around in found:
        # A URL or a command has its own grammar, which knows better where a password ends.
        if passage.is_claimed(start, start + len(value)):
            continue
        if kind := weighing.kind_of(value, spelling, around):
            yield Leak(*_span(passage.text, start, start + len(value), kind), IDS[kind], kind)


def _span(text: str, start: int, end: int, kind: str) -> tuple[int, int]:
    """A password takes in whatever touches it. A key takes in only more of its own sort."""
    from cm_guard.secrets import extent, randomness

    first, last = extent.whole(text, start, end)
    if kind == PASSWORD:
        return first, last
    left, right = text[first:start], text[end:last]
    return (
        start if randomness.is_wordy(left) else first,
        end if randomness.is_wordy(right) else last,
    )


RULE = Rule(tuple(IDS.values()), find, remedy="Say where the value is kept, and replace it")
