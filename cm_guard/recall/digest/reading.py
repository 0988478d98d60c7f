"""Output as numbered lines, of which a digest reads only so many."""

import re
from collections import Counter
from collections.abc import Sequence

from cm_guard.base.files import without_bom
from cm_guard.recall import Printed
from cm_guard.recall.digest import trouble
from cm_guard.recall.digest.page import Line

# Lines read at each end of a longer output, and at most in between.
EDGE = 10_000
_ALIKE = 30
_LINE = re.compile(r".*\n|.+")
_WITHOUT_HEX = str.maketrans("", "", "0123456789abcdef")


def count(output: Sequence[Printed]) -> int:
    texts = [text for _, text in output]
    unended = bool(texts) and not texts[-1].endswith("\n")
    return sum(text.count("\n") for text in texts) + unended


def streams(output: Sequence[Printed], skimmed: range) -> tuple[list[Line], list[Line]]:
    """Return each stream's lines that aren't blank. Of the `skimmed`, repeats are left out."""
    found: tuple[list[Line], list[Line]] = [], []
    alike: Counter[int] = Counter()
    lines = ((stream, line[0]) for stream, text in output for line in _LINE.finditer(text))
    for number, (stream, text) in enumerate(lines, 1):
        if number in skimmed:
            alike[shape := hash(text[:300].translate(_WITHOUT_HEX))] += 1
            # Past so many lines only trouble is taken, and past twice as many, nothing.
            taken = len(found[stream]) // (2 * EDGE)
            if alike[shape] > _ALIKE or taken > 1 or (taken and not trouble.may_be_in(text)):
                continue
        if text := without_bom(text).rstrip():
            found[stream].append(Line(number, text))
    return found
