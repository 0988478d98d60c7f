"""What needed a cue to be found is still a secret where it is repeated without one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from cm_guard.secrets import search
from cm_guard.secrets.pragma import Exempt
from cm_guard.secrets.rule import Leak

_SHORTEST = 8
# Elsewhere in the text these are likelier a word, a package or a host than the password again.
_COULD_BE_A_NAME = r"[A-Za-z][a-z]*|[a-z]+\d?(?:-[a-z]+\d?)+"
# A digit, a mark or an inner capital beside a letter.
_TELLING = r"[A-Za-z][\d!@#$%^&*]|[\d!@#$%^&*][A-Za-z]|[a-z][A-Z]"
# What redaction and `--fix` write. They would never end if they found a value in it.
_STAND_IN = r"\[REDACTED\]|\$\{\w+\}"
_LONGEST_NAME = 200
# A value of this length is no part of a longer word by chance.
_UNIQUE = 16
# For more values than this, one slow pass over the text beats a quick one for each.
_MANY = 2000
_HEAD = 6


def find(text: str, found: list[Leak]) -> Iterator[Leak]:
    """Yield each place at which a text has a value that was found in it."""
    cued = {text[leak.start : leak.end]: leak for leak in found if leak.rule != "vendor-token"}
    cued = {part: leak for v, leak in cued.items() for part in telling_parts(v)} | cued
    values = [v for v in cued if len(v) >= _SHORTEST and not re.fullmatch(_COULD_BE_A_NAME, v)]
    exempt = Exempt(text)
    for start, value in places(text, values):
        if start not in exempt:
            yield cued[value]._replace(start=start, end=start + len(value))


def telling_parts(value: str) -> list[str]:
    """Return the lines or words of a value that are hard to guess.

    What was found may have taken in a neighbour, and one line of a key is a secret too.
    """
    parts = (word.rstrip(".,;\\") for word in value.split())
    return [part for part in parts if len(part) >= _SHORTEST and re.search(_TELLING, part)]


def places(text: str, values: Collection[str]) -> Iterator[tuple[int, str]]:
    """Yield where each of the values starts, unless it is there by chance."""
    if not values:
        return
    for start, value in (_in_one_pass if len(values) > _MANY else _one_by_one)(text, values):
        end = start + len(value)
        sides = text[start - 1 : start] + text[end : end + 1]
        is_in_word = any(side.isascii() and side.isalnum() for side in sides)
        is_chance = is_in_word and (len(value) < _UNIQUE or value.isdigit())
        if not is_chance and not _is_in_stand_in(text, start, end):
            yield start, value


def _is_in_stand_in(text: str, start: int, end: int) -> bool:
    near = re.compile(_STAND_IN).finditer(text, max(0, start - _LONGEST_NAME), end + _LONGEST_NAME)
    return any(match.start() <= start and end <= match.end() for match in near)


def _one_by_one(text: str, values: Collection[str]) -> Iterator[tuple[int, str]]:
    first = search.finder(text.encode("ascii", "replace"))
    for value in values:
        # Here each character outside ASCII is a question mark, so matches may overlap.
        encoded, start = value.encode("ascii", "replace"), -1
        while (start := first(encoded, start + 1)) >= 0:
            if text.startswith(value, start):
                yield start, value
                start += len(value) - 1


def _in_one_pass(text: str, values: Collection[str]) -> Iterator[tuple[int, str]]:
    wanted = set(values)
    lengths = defaultdict(set)
    for value in values:
        lengths[value[:_HEAD]].add(len(value))
    for start in range(len(text)):
        for length in lengths.get(text[start : start + _HEAD], ()):
            if (value := text[start : start + length]) in wanted:
                yield start, value
