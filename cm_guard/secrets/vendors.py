"""The vendors' token formats in `vendors.txt`, and where they match."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_RUNS = bytes(32 if byte in b"./:" else ord("x") for byte in range(256))
# Where a token can start: not after a letter or a digit, unless those end a percent escape.
_START = r"(?:(?<![A-Za-z0-9])|(?<=%[\dA-F]{2}))"
_HEADS = r"[^A-Za-z0-9](?=(?:(?<=%)[\dA-F]{2})?([A-Za-z0-9].))"
_MIXED = re.compile(r"[A-Za-z0-9]{12}|[a-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]")


class Format(NamedTuple):
    kind: str
    anchors: str
    pattern: str
    hit: str
    miss: str
    partner: str = ""


@cache
def formats() -> list[Format]:
    with open(os.path.join(os.path.dirname(__file__), "vendors.txt"), encoding="utf-8") as table:
        rows = [row.split("  ") for row in table if row[0] not in "#\n"]
    return [Format(*filter(None, map(str.strip, cells))) for cells in rows]


@cache
def _by_head() -> dict[str, list[tuple[str, int]]]:
    """Return each anchor and the number of its format, under its first two characters or `*`."""
    index: dict[str, list[tuple[str, int]]] = {}
    for number, row in enumerate(formats()):
        for anchor in row.anchors.split():
            head = "*" if anchor[0] == "*" else anchor[:2]
            index.setdefault(head, []).append((anchor.removeprefix("*"), number))
    return index


def matches(words: dict[int, str]) -> Iterator[tuple[Format, int, re.Match[str]]]:
    """Yield each format that matches in one of the words, that word's key, and the match."""
    dense = {at: word for at, word in words.items() if _is_dense(word)}
    if not dense:
        return
    joined, index = "\n" + "\n".join(dense.values()), _by_head()
    tries = {
        (number, at)
        for head in index.keys() & {"*", *re.findall(_HEADS, joined)}
        for anchor, number in index[head]
        if anchor in joined
        for at, word in dense.items()
        # A mark alone is in any URL, and the tokens that have no better anchor are long.
        if anchor in word and (len(anchor) > 1 or _has_run(word, 24))
    }
    for number, at in sorted(tries):
        row = formats()[number]
        yield from ((row, at, match) for match in compiled(row.pattern).finditer(dense[at]))


def _is_dense(word: str) -> bool:
    """Rule out the bulk: an id alone, and a path or a name made of short words."""
    if "/hooks/" in word:
        return True  # Zapier's secret is two short numbers.
    is_id = not word.rstrip(".").strip("0123456789abcdef")
    return not is_id and _has_run(word, 16) and bool(_MIXED.search(word))


def _has_run(word: str, length: int) -> bool:
    """Say whether so many characters follow each other without a full stop, slash or colon."""
    return b"x" * length in word.encode("ascii", "replace").translate(_RUNS)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    # Outside brackets and unless escaped, ~ is short for a letter or a digit.
    spelled = re.sub(r"(\\.|\[[^]]*\])|~", lambda match: match[1] or "[A-Za-z0-9]", pattern)
    return re.compile(rf"{_START}{spelled}(?![A-Za-z0-9])", re.ASCII)
