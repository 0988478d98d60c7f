"""The markers that a merge left in a note, reported once for each conflict."""

import re
from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes.document import Document

_MARKER = re.compile(r"(?:<{7}|>{7})(?: |\r?$)")
_FIX = "keep the right text and delete the markers"


def check(facts: Facts) -> Iterator[Flaw]:
    for note, document in facts.notes.items():
        opened = False
        for n, text in enumerate(document.lines):
            if _MARKER.match(text) and not (n in document.fenced and _is_example(document, n)):
                if text[0] == "<" or not opened:
                    yield Flaw(note.path, n + 1, "a merge conflict is left here", _FIX)
                opened = text[0] == "<"


def _is_example(document: Document, n: int) -> bool:
    """Tell whether a fence shows conflict markers, as the text before it says."""
    start = next(fence.start for fence in document.fences if n in fence)
    return bool(re.search("(?i)conflict|冲突", document.span(range(max(0, start - 5), start))))


RULE = Rule("conflict-marker", "error", check)
