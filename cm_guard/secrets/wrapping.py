"""Tokens that a terminal, an editor or a backslash has broken over lines."""

import re

from cm_guard.secrets.randomness import is_random, is_wordy
from cm_guard.secrets.rule import KEY, Leak

# A line's end and the first word of the next, unless that is the name of a setting.
_NEXT = re.compile(
    r"(?a)(\\)? ?\r?\n[ \t>]*+([\w+/-]++(?:\.[\w+/-]++)*+=*+)(?![\w:=(]|(?<==)\S| =)"
)
# No terminal or editor wraps a shorter line.
_NARROWEST = 60


def next_piece(text: str, end: int) -> re.Match[str] | None:
    """Return the word that follows a line's end: group 2, and in group 1 any backslash."""
    return _NEXT.match(text, end)


def is_token_piece(piece: str) -> bool:
    """Say whether a piece is surely neither a word nor a name."""
    return len(piece) >= 8 and is_random(piece) and not is_wordy(piece)


def continued(text: str, leak: Leak) -> Leak:
    """Return a key that has no known format, with the lines that carry it on."""
    if leak.kind != KEY:
        return leak
    end, last = leak.end, text[leak.start : leak.end]
    width = end - text.rfind("\n", max(0, end - 500), end)
    for _ in range(100):
        more = None if last.endswith("=") else next_piece(text, end)
        if not more or not (more[1] or width > _NARROWEST):
            break
        # A line as long as the first value is the next of a list.
        is_another = end == leak.end and len(more[2]) == len(last) and not more[1]
        is_padded_end = more[2].endswith("=") and not more[2][:-1].isalpha()
        if is_another or _is_hex(more[2]) != _is_hex(last):
            break
        if not (is_token_piece(more[2]) or is_padded_end):
            break
        end, last, width = more.end(), more[2], len(more[0])
    return leak._replace(end=end)


def _is_hex(value: str) -> bool:
    return not value.lower().strip("0123456789abcdef")
