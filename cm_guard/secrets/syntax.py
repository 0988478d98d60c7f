"""Passwords that a syntax gives away, whatever they look like."""

import re
from collections.abc import Iterator
from functools import cache

from cm_guard.secrets.forms import FORMS, OPTION, Form
from cm_guard.secrets.leak import KEY, PASSWORD, Leak

_REACH = 300


@cache
def _by_anchor() -> dict[str, list[tuple[str, Form]]]:
    hints: dict[str, list[tuple[str, Form]]] = {}
    for form in FORMS:
        hints.setdefault(form.anchor, []).extend((hint, form) for hint in form.hints.split(","))
    return hints


def find(text: str, narrowed: bytes) -> Iterator[Leak]:
    lowered = narrowed.lower().decode("ascii")
    for anchor, hints in _by_anchor().items():
        searched = lowered if anchor.isascii() else text
        if anchor[-1] not in searched:  # One character is found ten times as fast as two.
            continue
        for start, end in _lines(searched, anchor):
            line = lowered[start:end]
            for form in {form: None for hint, form in hints if hint in line}:
                yield from _matches(form, text, start, end)


def _matches(form: Form, text: str, start: int, end: int) -> Iterator[Leak]:
    for match in re.compile(form.pattern).finditer(text, start, end):
        from cm_guard.secrets.literals import is_real

        group = match.lastindex or 0
        if is_real(form.rule, match[group]):
            kind = KEY if form.rule == "labelled-key" else PASSWORD
            yield Leak(*match.span(group), form.rule, kind)


def _next(text: str, anchor: str, start: int) -> int:
    if anchor != OPTION:
        return text.find(anchor, start)
    option = re.compile("-(?<= -)(?:[pawnus]|-(?:us|[a-z-]{0,20}stdin))").search(text, start)
    return option.start() if option else -1


def _lines(text: str, anchor: str) -> Iterator[tuple[int, int]]:
    """Yield the lines that hold an anchor. A very long one comes in overlapping pieces."""
    at = _next(text, anchor, 0)
    while at >= 0:
        floor = at - _REACH if at > _REACH else 0
        start = text.rfind("\n", floor, at) + 1 or floor
        while start > floor and text.endswith(("\\\n", "\\\r\n"), floor, start):
            start = text.rfind("\n", floor, start - 1) + 1 or floor
        end = text.find("\n", at, at + 2 * _REACH)
        yield start, end if end >= 0 else at + 2 * _REACH
        at = _next(text, anchor, end if end >= 0 else at + _REACH)
