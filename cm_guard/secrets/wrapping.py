"""Tokens that a terminal, an editor, a backslash or joined strings have broken over lines."""

import re

from cm_guard.secrets.randomness import is_random, is_wordy
from cm_guard.secrets.rule import KEY, PASSWORD, Leak

# One string ends, and the code joins another to it.
_JOINED = r"""["'](?: ?[+.\\]? ?\r?\n[ \t>]*+(?:[+.] ?)?| ?\+ ?)["'](?=[\w+/=.-]++["'](?! ?[:=]))"""
# A line's end and the first word of the next, unless that is the name of a setting.
_NEXT = re.compile(
    rf"(?a)(?:({_JOINED}|\\ ?\r?\n[ \t>]*+)| ?\r?\n[ \t>]*+)"
    r"""([\w+/-]++(?:\.[\w+/-]++)*+=*+)(?![\w:=(]|(?<==)[^\s"']| =)"""
)
# All that stands before the first line of a block in YAML.
_BLOCK = r": [|>][+-]? *\r?\n([ \t>]+)\Z"
_LINE_END = r"""["']?[ \t]*\r?(?:\n|\Z)"""
# No terminal or editor wraps a shorter line.
_NARROWEST = 60


def next_piece(text: str, end: int) -> re.Match[str] | None:
    """Return the word that follows a line's end: group 2, and in group 1 what joins it on."""
    return _NEXT.match(text, end)


def is_token_piece(piece: str) -> bool:
    """Say whether a piece is surely neither a word nor a name."""
    return len(piece) >= 8 and is_random(piece) and not is_wordy(piece)


def continued(text: str, leak: Leak) -> Leak:
    """Return a secret that has no known format, with the lines that carry it on."""
    if leak.kind not in (KEY, PASSWORD) or not next_piece(text, leak.end):
        return leak
    end, last = leak.end, text[leak.start : leak.end]
    width = end - text.rfind("\n", max(0, end - 500), end)
    block = re.search(_BLOCK, text[max(0, leak.start - 60) : leak.start])
    for _ in range(100):
        if not (more := next_piece(text, end)):
            break
        is_alone = re.compile(_LINE_END).match(text, more.end())
        in_block = block and is_alone and text.endswith(f"\n{block[1]}", 0, more.start(2))
        is_joined = more[0][0] in "\"'" and not (more[2].isalpha() and is_wordy(more[2]))
        is_rest = width > _NARROWEST or (is_alone and len(more[2]) <= len(last))
        may_wrap = more[1] or (leak.kind == KEY and is_rest)
        # A line as long as the first value is the next of a list.
        is_another = end == leak.end and len(more[2]) == len(last) and not more[1]
        if not (in_block or is_joined or (may_wrap and not is_another and _fits(last, more[2]))):
            break
        end, last, width = more.end(), more[2], len(more[0])
    return leak._replace(end=end)


def _fits(last: str, piece: str) -> bool:
    if last.endswith("=") or _is_hex(piece) != _is_hex(last):
        return False
    return is_token_piece(piece) or (piece.endswith("=") and not piece[:-1].isalpha())


def _is_hex(value: str) -> bool:
    return not value.lower().strip("0123456789abcdef")
