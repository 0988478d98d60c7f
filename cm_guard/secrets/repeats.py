"""What needed a cue to be found is still a secret where the text repeats it without one."""

import re
from collections import defaultdict
from collections.abc import Iterator

from cm_guard.secrets import search
from cm_guard.secrets.pragma import Exempt
from cm_guard.secrets.rule import Leak

_SHORTEST = 8
# Elsewhere in the text these are likelier a word, a package or a host than the password again.
_COULD_BE_A_NAME = r"[A-Za-z][a-z]*|[a-z]+\d?(?:-[a-z]+\d?)+"
# For more values than this, one slow pass over the text beats a quick one for each.
_MANY = 200


def find(text: str, found: list[Leak]) -> Iterator[Leak]:
    cued = {text[leak.start : leak.end]: leak for leak in found if leak.rule != "vendor-token"}
    values = [v for v in cued if len(v) >= _SHORTEST and not re.fullmatch(_COULD_BE_A_NAME, v)]
    if not values:
        return
    exempt = Exempt(text)
    for start, value in (_in_one_pass if len(values) > _MANY else _one_by_one)(text, values):
        end = start + len(value)
        sides = text[start - 1 : start] + text[end : end + 1]
        is_in_word = any(side.isascii() and side.isalnum() for side in sides)
        if not is_in_word and start not in exempt:
            yield cued[value]._replace(start=start, end=end)


def _one_by_one(text: str, values: list[str]) -> Iterator[tuple[int, str]]:
    first = search.finder(text.encode("ascii", "replace"))
    for value in values:
        for start in search.every(value.encode("ascii", "replace"), first):
            if text.startswith(value, start):
                yield start, value


def _in_one_pass(text: str, values: list[str]) -> Iterator[tuple[int, str]]:
    wanted = set(values)
    lengths = defaultdict(set)
    for value in values:
        lengths[value[:_SHORTEST]].add(len(value))
    for head in re.finditer(rf"(?s)(?<![A-Za-z0-9])(?=(\S.{{{_SHORTEST - 1}}}))", text):
        for length in lengths.get(head[1], ()):
            if (value := text[head.start() : head.start() + length]) in wanted:
                yield head.start(), value
