"""Output as numbered lines, of which a digest reads only so many."""

import re
from collections import Counter
from collections.abc import Sequence

from cm_guard.base.files import without_bom
from cm_guard.recall import Printed
from cm_guard.recall.digest import shapes, trouble
from cm_guard.recall.digest.page import Line

# Lines read at each end of a longer output. In between: of a shape, in all, and counting trouble.
EDGE, _ALIKE, _MOST, _WITH_TROUBLE = 10_000, 30, 20_000, 40_000
_LINE = re.compile(r".*\n|.+")
_CODE = re.compile(shapes.CODE)


def count(output: Sequence[Printed]) -> int:
    return sum(text.count("\n") + (not text.endswith("\n")) for _, text in output if text)


def streams(output: Sequence[Printed], skimmed: range) -> tuple[list[Line], list[Line]]:
    """Return each stream's lines that aren't blank. Of the `skimmed`, repeats are left out."""
    found: tuple[list[Line], list[Line]] = [], []
    alike: Counter[int] = Counter()
    lines = ((stream, line[0]) for stream, text in output for line in _LINE.finditer(text))
    for number, (stream, text) in enumerate(lines, 1):
        if number in skimmed:
            start, taken = text[:300], len(found[stream])
            alike[shape := hash((shapes.rough(start.encode()), *_CODE.findall(start)))] += 1
            is_spent = alike[shape] > _ALIKE or taken >= _WITH_TROUBLE
            if is_spent or (taken >= _MOST and not trouble.may_be_in(text)):
                continue
        if text := without_bom(text).rstrip():
            found[stream].append(Line(number, text))
    return found
