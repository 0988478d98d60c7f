"""Output as numbered lines, of which a digest reads only so many."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cm_guard.base.files import without_bom
from cm_guard.recall import Printed
from cm_guard.recall.digest import trouble
from cm_guard.recall.digest.page import Line

# Lines read at each end of a longer output, and at most in between.
EDGE = 10_000
_ALIKE = 200


def count(output: Sequence[Printed]) -> int:
    texts = [text for _, text in output]
    unended = bool(texts) and not texts[-1].endswith("\n")
    return sum(text.count("\n") for text in texts) + unended


def streams(output: Sequence[Printed], skimmed: range) -> tuple[list[Line], list[Line]]:
    """Return each stream's lines that aren't blank. Of the `skimmed`, only trouble is kept."""
    found: tuple[list[Line], list[Line]] = [], []
    alike: Counter[str] = Counter()
    first = 1
    for stream, block in _blocks(output):
        last = first + block.count("\n")
        calm = first in skimmed and last in skimmed and not trouble.may_be_in(block)
        lines = [] if calm else block.split("\n")
        for number, text in enumerate(lines, first):
            if number in skimmed:
                if not trouble.may_be_in(text) or len(found[stream]) > 3 * EDGE:
                    continue
                # One error that floods the log must leave room for a rare one.
                alike[shape := trouble.shape(text[:300])] += 1
                if alike[shape] > _ALIKE:
                    continue
            if text := without_bom(text).rstrip():
                found[stream].append(Line(number, text))
        first = last
    return found


def _blocks(output: Sequence[Printed]) -> Iterator[tuple[int, str]]:
    for stream, text in output:
        at = 0
        while at < len(text):
            end = text.find("\n", at + 4096) + 1 or len(text)
            yield stream, text[at:end]
            at = end
