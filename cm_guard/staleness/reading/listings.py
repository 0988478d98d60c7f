"""Lists of names, which may be all the members of a folder: on one line, or one on each line."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from cm_guard.notes import markdown
from cm_guard.staleness.reading.passages import Passage

_PARTIAL = (
    r"(?i)\be\.g\b|\betc\b|such as|for example|\blike\b|\.\.\.|…|\bothers\b|\bmore\b|例如|比如|等"
)
_CHOSEN = r"(?i)\b(?:key|core|critical|important|relevant|related|examples?)\b|核心|关键|主要"
# A line with more characters than this for each entry is a sentence.
_ROOM = 20
_NAME = r"(?a)\w[\w.-]*"
# The marks before an entry of a tree, a table or a list, and then its name.
_ENTRY = rf"(?a)([\s│|├└─+\\]*(?:{markdown.BULLET})?)[*`\[\s]*([\w./-]+)"


class Listing(NamedTuple):
    """`lines` has the line of each name, by its `key`. `around` may name the list's folder."""

    lines: dict[str, int]
    entries: int
    around: str
    on_one_line: bool


@cache
def key(name: str) -> str:
    """Return what `pay_now.py`, `PayNow` and `pay-now/` have in common."""
    return name.strip("/.").partition(".")[0].lower().replace("_", "").replace("-", "")


def listings(passages: Sequence[Passage]) -> Iterator[Listing]:
    for above, passage in pairwise([Passage(0, ""), *passages]):
        entries = len(re.findall(r", |、|，", passage.text)) + 1
        if (
            entries > 1
            and len(passage.text) < entries * _ROOM + 100
            and not re.search(_PARTIAL, passage.text)
        ):
            lines = dict.fromkeys(map(key, re.findall(_NAME, passage.text)), passage.line)
            around = f"{passage.lead} {above.text[:80]} {passage.tree_path} {passage.text}"
            yield Listing(lines, entries, around, on_one_line=True)
    for block in _blocks(passages):
        names = [name.rstrip("/").rpartition("/")[2] for _, name in block]
        first = block[0][0]
        is_choice = not first.fenced and re.search(_CHOSEN, f"{first.heading} {first.lead}")
        is_partial = is_choice or any(re.search(_PARTIAL, text) for text in (first.lead, *names))
        if block[1:] and not is_partial:
            around = f"{first.heading} {first.lead} {first.tree_path} {block[0][1]}"
            lines = {key(name): entry.line for name, (entry, _) in zip(names, block, strict=True)}
            yield Listing(lines, len(names), around, on_one_line=False)


def _blocks(passages: Sequence[Passage]) -> Iterator[list[tuple[Passage, str]]]:
    """Yield the entries that stand at one depth under one parent, each with its name."""
    by_depth: dict[int, list[tuple[Passage, str]]] = {}
    for passage in passages:
        entry = re.match(_ENTRY, passage.text)
        if entry and (passage.fenced or entry[1].strip()):
            depth = len(entry[1])
            by_depth.setdefault(depth, []).append((passage, entry[2]))
        elif passage.text.startswith((" ", "│", "|")):
            continue
        else:
            depth = -1
        yield from [by_depth.pop(deeper) for deeper in list(by_depth) if deeper > depth]
    yield from by_depth.values()
