"""The lines that detect-secrets' `allowlist secret` pragma exempts."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

# A pragma that opens a code span or lies in a JSON string is only quoted. Otherwise a report
# that shows the remedy, or a whole note on one line of JSON, would escape redaction.
_PRAGMA = (
    r"(?m)(?<![`!#-])(?:<!--|#|//|/\*|'|--)[# \t]{0,8}pragma: ?(?:allow|white)list"
    r"""([ -]nextline)?[ -]secret(?:(?!\\n|"[]},]).){0,200}(?<!")$"""
)


class Exempt:
    """Holds every place of a text that a pragma covers."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _lines(self) -> list[tuple[int, int]]:
        return sorted(_covered(self._text))

    def __contains__(self, at: int) -> bool:
        line = bisect_right(self._lines, (at + 1,)) - 1
        return line >= 0 and at < self._lines[line][1]


def disarmed(text: str) -> str:
    """Return a text in which no pragma counts. Any other `pragma:` may be a URL's user."""
    if "pragma:" not in text:
        return text
    return re.sub("pragma:(?= ?(?:allow|white)list)", "pragma\1", text)


def restored(text: str) -> str:
    return text.replace("pragma\1", "pragma:")


def _covered(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (at := text.find("pragma:", end)) >= 0:
        start, end = text.rfind("\n", 0, at) + 1, _line_end(text, at)
        match = re.compile(_PRAGMA).search(text, start, end)
        if match and not match[1]:
            yield start, end
        elif match and not text[start : match.start()].strip(" \t>\ufeff"):
            yield end, _line_end(text, end + 1)


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return end if end >= 0 else len(text)
