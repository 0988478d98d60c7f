"""The rest of a value that an escaped quote, bar or space seems to end."""

import re

from cm_guard.secrets import extent

# As a shell, SQL, CSV and a Markdown table write them.
_ESCAPE = re.compile(r"""'\\''|'"[^"\s]"'|"'[^'\s]'"|''|""|\\[ |]""")
_LONGEST = 5
_REACH = 200


def across(text: str, start: int, end: int, floor: int) -> tuple[int, int]:
    """Return a value's span, widened over each escape that touches it."""
    while (escape := _touching(text, start)) and (head := _head(text, escape)) < escape.start():
        if head < floor:
            break
        start = head
    # In `''X''`, the doubled quotes are those of a string within a string.
    while (escape := _touching(text, end)) and not text.endswith(escape[0], 0, start):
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
        closed = re.compile(rf"[^\s{quote}]++(?={quote})").match(text, at)
        return closed.end() if closed else at
    piece = re.compile(r"""(?:(?!\\[ |]|["'`|])[!-~])++""").match(text, at)
    if not piece:
        return at
    is_sentence_end = not _ESCAPE.match(text, piece.end()) and piece[0][-1] in ".,;"
    return piece.end() - is_sentence_end
