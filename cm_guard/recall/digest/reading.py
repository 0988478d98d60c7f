"""Output as numbered lines, of which a digest reads only so many."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cm_guard.base.files import without_bom
from cm_guard.recall import Printed
from cm_guard.recall.digest import shapes, trouble
from cm_guard.recall.digest.page import Line

# The lines at each end that are never skipped, and how many of a shape are read in between.
_EDGE, _ALIKE = 10_000, 30
# Past so many lines only what may tell of trouble is read, and past so many nothing.
_MOST, _WITH_TROUBLE = 120_000, 140_000
# The lines after which a paragraph is cut.
_BLOCK = 20
_LINE = re.compile(r".*\n|.+")
_CODE = re.compile(shapes.CODE)


def count(output: Sequence[Printed]) -> int:
    return sum(text.count("\n") + (not text.endswith("\n")) for _, text in output if text)


def streams(output: Sequence[Printed], *, skim: bool) -> tuple[list[Line], list[Line], int]:
    """Return each stream's lines that aren't blank, and how many lines were skipped."""
    found: tuple[list[Line], list[Line]] = [], []
    middle = range(_EDGE + 1, count(output) - _EDGE + 1) if skim else range(0)
    alike: Counter[int] = Counter()
    skipped = 0
    for stream, block in _blocks(output):
        is_read = block[0].number not in middle or block[-1].number not in middle
        if not is_read and len(found[stream]) < _WITH_TROUBLE:
            for _, text in block:
                start = text[:300]
                alike[shape := hash((shapes.rough(start.encode()), *_CODE.findall(start)))] += 1
                if alike[shape] <= _ALIKE and not is_read:
                    is_read = len(found[stream]) < _MOST or trouble.may_be_in(text)
        if is_read:
            found[stream].extend(block)
        else:
            skipped += len(block)
    return *found, skipped


def _blocks(output: Sequence[Printed]) -> Iterator[tuple[int, list[Line]]]:
    """Yield what is read or skipped as a whole, so that a message stays with its place.

    That is a paragraph, with those below it that are indented or start with a line's number.
    A long one is cut, if possible above a line that isn't indented.
    """
    number = 0
    for stream, printed in output:
        block: list[Line] = []
        for line in _LINE.finditer(printed):
            number += 1
            if not (text := without_bom(line[0]).rstrip()):
                continue
            if block and _starts_block(text, number > block[-1].number + 1, len(block)):
                yield stream, block
                block = []
            block.append(Line(number, text))
        if block:
            yield stream, block


def _starts_block(text: str, after_blank: bool, length: int) -> bool:
    if text[0].isspace():
        return length >= 10 * _BLOCK
    return length >= _BLOCK or (after_blank and not text[0].isdigit())
