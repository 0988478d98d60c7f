"""The vendors' token formats in `vendors.txt`, and where they match."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

_RUNS = bytes(32 if byte in b"./:" else ord("x") for byte in range(256))


class Format(NamedTuple):
    kind: str
    anchors: str
    pattern: str
    hit: str
    miss: str
    detector: str = ""


@cache
def formats() -> list[Format]:
    with open(os.path.join(os.path.dirname(__file__), "vendors.txt"), encoding="utf-8") as table:
        return [Format(*row.rstrip().split("  ")) for row in table if row[0] not in "#\n"]


@cache
def _by_anchor() -> dict[str, list[int]]:
    """Return each anchor with the numbers of its formats."""
    numbers: dict[str, list[int]] = {}
    for number, row in enumerate(formats()):
        for anchor in row.anchors.split():
            numbers.setdefault(anchor, []).append(number)
    return numbers


def matches(text: str, words: list[tuple[int, int]]) -> Iterator[tuple[Format, int, re.Match[str]]]:
    """Yield each format that matches in one of the words, that word's start, and the match."""
    long = {at: word for at, end in words if end - at >= 16 and _is_dense(word := text[at:end])}
    if not long:
        return
    tries = {
        (number, at)
        for anchor in filter("\n".join(long.values()).__contains__, _by_anchor())
        for at, word in long.items()
        # A mark alone is in any URL, and the tokens that have no better anchor are long.
        if anchor in word and (len(anchor) > 1 or _has_run(word, 27))
        for number in _by_anchor()[anchor]
    }
    for number, at in sorted(tries):
        row = formats()[number]
        yield from ((row, at, match) for match in _compiled(row.pattern).finditer(long[at]))


def _is_dense(word: str) -> bool:
    """Rule out the bulk: an id alone, and a path or a name made of short words."""
    if not _has_run(word, 16):
        return False
    mixed = r"[A-Za-z0-9]{12}|[a-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]"
    return bool(word.rstrip(".").strip("0123456789abcdef") and re.search(mixed, word))


def _has_run(word: str, length: int) -> bool:
    """Say whether so many characters follow each other without a full stop, slash or colon."""
    return b"x" * length in word.encode("ascii", "replace").translate(_RUNS)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # Outside brackets and unless escaped, ~ is short for a letter or a digit.
    spelled = re.sub(r"(\\.|\[[^]]*\])|~", lambda match: match[1] or "[A-Za-z0-9]", pattern)
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=%[\dA-F]{{2}})){spelled}(?![A-Za-z0-9])", re.ASCII)


@cache
def detector(name: str) -> Callable[[str], Iterator[str]]:
    """Return a detector's string search, which unlike its line search never calls the vendor."""
    from importlib import import_module

    module, _, plugin_class = name.partition(".")
    plugin = getattr(import_module(f"detect_secrets.plugins.{module}"), plugin_class)()
    return plugin.analyze_string  # type: ignore[no-any-return]
