"""What took the place of a file or a definition."""

import math
import re
from collections.abc import Iterable, Set
from itertools import pairwise

from cm_guard.base import identifiers
from cm_guard.source import Definition
from cm_guard.source.file import Source

_LIKELY, _SURE = 0.5, 0.8
# In pairs of words.
_SHORT, _LONG = 5, 20


def of_file(old: Source, added: Iterable[Source]) -> tuple[str, bool]:
    """Return the added file that carries on a deleted one, or "", and whether that is sure."""
    lines, name = _lines(old), old.path.rpartition("/")[2]
    scores = [(_overlap(lines, _lines(new)), new.path) for new in added]
    likely = [(score, path) for score, path in scores if score >= _LIKELY]
    namesakes = [(score, path) for score, path in likely if path.rpartition("/")[2] == name]
    score, path = max(namesakes or likely, default=(0, ""))
    return path, len(namesakes or likely) == 1 and (score >= _SURE or bool(namesakes))


def of_definition(gone: Definition, old: Source, new: Source) -> str:
    """Return the new name of a definition that is otherwise much the same, or ""."""
    known = {definition.name for definition in old.definitions}
    body = _word_pairs(gone, old)
    likely = [
        other.name
        for other in new.definitions
        if other.name not in known and (other.kind, other.parent) == (gone.kind, gone.parent)
        if _overlap(body, _word_pairs(other, new)) >= _needed(body, gone.name, other.name)
    ]
    return likely[0] if len(likely) == 1 else ""


def _needed(body: Set[object], *names: str) -> float:
    """Return how alike two bodies must be. Short ones are alike by chance, unless the names are."""
    old, new = ({part.lower() for part in identifiers.parts(n) if len(part) > 2} for n in names)
    if old & new or len(body) >= _LONG:
        return _SURE
    return 1 if len(body) >= _SHORT else math.inf


def _lines(source: Source) -> set[bytes]:
    return {line.strip() for line in source.data.split(b"\n")} - {b""}


def _word_pairs(definition: Definition, source: Source) -> set[tuple[str, str]]:
    text = "\n".join(source.code.split("\n")[definition.first - 1 : definition.last])
    words = ["" if word == definition.name else word for word in re.findall(r"\w+", text, re.ASCII)]
    return set(pairwise(words))


def _overlap(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / max(len(first), len(second), 1)
