"""The rest of a value that an escaped quote, bar or space seems to end."""

import re

from cm_guard.secrets import extent

# As a shell, SQL, CSV and a Markdown table write them.
_ESCAPE = re.compile(r"""'\\''|'"[^"\s]"'|"'[^'\s]'"|''|""|\\[ |]""")
_LONGEST = 5
_MOST = 10
_REACH = 200


def across(text: str, start: int, end: int) -> tuple[int, int]:
    """Return a value's span, widened over each escape that touches it."""
    for _ in range(_MOST):
        escape = _touching(text, start)
        if not escape or (head := _head(text, escape)) >= escape.start():
            break
        start = head
    for _ in range(_MOST):
        escape = _touching(text, end)
        # In `''X''`, the doubled quotes are those of a string within a string.
        if not escape or text.endswith(escape[0], 0, start):
            break
        if (tail := _tail(text, escape)) <= escape.end():
            break
        end = tail
    return start, end


def _touching(text: str, at: int) -> re.Match[str] | None:
    near = _ESCAPE.finditer(text, max(0, at - _LONGEST), at + _LONGEST)
    return next((escape for escape in near if escape.start() <= at <= escape.end()), None)


def _head(text: str, escape: re.Match[str]) -> int:
    at, quote = escape.span()[0], escape[0][0]
    before = text[max(0, at - _REACH) : at]
    if not before or before[-1] in " \t\r\n:=,([{":
        return at
    if quote == "\\":
        return extent.start_of(text, at - 1)
    opened = re.search(rf"{quote}([^\s{quote}]++)\Z", before)
    return at - len(opened[1]) if opened else at


def _tail(text: str, escape: re.Match[str]) -> int:
    at, quote = escape.end(), escape[0][0]
    if quote != "\\":
        closed = re.compile(rf"[^\s{quote}]{{1,{_REACH}}}+(?={quote})").match(text, at)
        return closed.end() if closed else at
    piece = re.compile(rf"""(?:(?!\\[ |]|["'`|])[!-~]){{1,{_REACH}}}+""").match(text, at)
    if not piece:
        return at
    is_sentence_end = not _ESCAPE.match(text, piece.end()) and piece[0][-1] in ".,;"
    return piece.end() - is_sentence_end
