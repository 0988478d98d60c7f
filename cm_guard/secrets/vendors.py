"""Tokens that can be told by their shape. The rules are in `vendors.txt`."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from cm_guard.secrets.leak import Leak
from cm_guard.secrets.randomness import is_random

_RUNS = bytes(32 if byte in b"./:" else ord("x") for byte in range(256))


class Rule(NamedTuple):
    kind: str
    anchors: str
    pattern: str
    hit: str
    miss: str
    detector: str = ""


@cache
def rules() -> list[Rule]:
    with open(os.path.join(os.path.dirname(__file__), "vendors.txt"), encoding="utf-8") as table:
        return [Rule(*row.rstrip().split("  ")) for row in table if row[0] not in "#\n"]


@cache
def _by_anchor() -> dict[str, list[int]]:
    """Return each anchor with the numbers of its rules."""
    numbers: dict[str, list[int]] = {}
    for number, rule in enumerate(rules()):
        for anchor in rule.anchors.split():
            numbers.setdefault(anchor, []).append(number)
    return numbers


def find(
    text: str, words: list[tuple[int, int]], is_allowed: Callable[[int], bool]
) -> Iterator[Leak]:
    """Look in the given words. detect-secrets is slow to load, so `is_allowed` is asked first."""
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
        rule = rules()[number]
        for match in _compiled(rule.pattern).finditer(long[at]):
            from cm_guard.secrets.placeholders import is_blanked

            token = match[match.lastindex or 0]
            start = at + match.start(match.lastindex or 0)
            if is_blanked(token) or _is_words(token) or is_allowed(start):
                continue
            if not rule.detector or any(_detector(rule.detector)(match[0][:8192])):
                yield Leak(start, start + len(token), "vendor-token", rule.kind)


def _is_dense(word: str) -> bool:
    """Rule out the bulk: an id alone, and a path or a name made of short words."""
    if not _has_run(word, 16):
        return False
    mixed = r"[A-Za-z0-9]{12}|[a-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]"
    return bool(word.rstrip(".").strip("0123456789abcdef") and re.search(mixed, word))


def _has_run(word: str, length: int) -> bool:
    """Say whether so many characters follow each other without a full stop, slash or colon."""
    return b"x" * length in word.encode("ascii", "replace").translate(_RUNS)


def _is_words(token: str) -> bool:
    """`hf_loadTokenizerFromPretrainedModel` has the right length, and is a name."""
    tail = token[-24:]
    return bool(re.fullmatch(r"[a-z]*(?:[A-Z_-][a-z]{2,}){3,}\d?", tail)) and not is_random(tail)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # Outside brackets and unless escaped, ~ is short for a letter or a digit.
    spelled = re.sub(r"(\\.|\[[^]]*\])|~", lambda match: match[1] or "[A-Za-z0-9]", pattern)
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=%[\dA-F]{{2}})){spelled}(?![A-Za-z0-9])", re.ASCII)


@cache
def _detector(name: str) -> Callable[[str], Iterator[str]]:
    """Return a detector's string search, which unlike its line search never calls the vendor."""
    from importlib import import_module

    module, _, detector = name.partition(".")
    plugin = getattr(import_module(f"detect_secrets.plugins.{module}"), detector)()
    return plugin.analyze_string  # type: ignore[no-any-return]
