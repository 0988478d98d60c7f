"""Values that a terminal, an editor, a backslash or joined strings have broken over lines."""

import re

from cm_guard.base.identifiers import parts
from cm_guard.secrets.randomness import is_random, is_wordy, rare_pairs

_MARGIN = r"[ \t>]*+"
# One string ends, and the code joins another to it.
_JOINED = (
    rf"""["'](?: ?[+.\\]? ?\r?\n{_MARGIN}(?:[+.] ?)?| ?\+ ?)["'](?=[\w+/=.-]++["'](?! ?[:=]))"""
)
_BREAK = rf"(?a)(?:(?P<joint>{_JOINED}|\\ ?\r?\n{_MARGIN})| ?\r?\n{_MARGIN})"
# The first word of the next line, unless that is the name of a setting.
_NEXT = rf"""{_BREAK}(?P<piece>[\w+/-]++(?:\.[\w+/-]++)*+=*+|=+)(?![\w:=(]|(?<==)[^\s"'.,]| =)"""
# The same for a password, which may hold marks.
_NEXT_WITH_MARKS = rf"""{_BREAK}(?P<piece>[\w!#$%&*+/?@^~-]++)(?![:=(])"""
# The last word of the line above, read backwards. It follows a space, a label or a quote.
_PREVIOUS = rf"""(?a){_MARGIN}\n\r? ?(?P<piece>[\w!#$%&*+/?@^~-]++)(?![^\s=:"'`(])"""
_LINE_ENDS = ("\n", "\r\n", " \n", " \r\n")
# What can follow a piece that is not the last.
BREAKS = (*_LINE_ENDS, "\\", '"', "'")
# All that stands before the first line of a block in YAML.
_BLOCK = r": [|>][+-]? *\r?\n([ \t>]+)\Z"
_CLOSES_LINE = r"""["']?[ \t]*\r?(?:\n|\Z)"""
_NUMBERING = r"\d\d?[.)] "
_WIDEST = 500
_SHORT_COMMIT = 7
# From this length on, a piece of a value can be told from a word.
_TELLING = 8


def next_piece(text: str, end: int) -> re.Match[str] | None:
    """Return the `piece` that follows a line's end, and the `joint` that ties it on, if any."""
    return re.compile(_NEXT).match(text, end) if text.startswith(BREAKS, end) else None


def is_token_piece(piece: str) -> bool:
    """Say whether a piece is surely neither a word nor a name."""
    return len(piece) >= _TELLING and is_random(piece) and not is_wordy(piece)


def start_of(text: str, start: int, end: int, floor: int) -> int:
    """Return where a value starts, if the lines above `text[start:end]` hold its first pieces."""
    value = text[start:end].partition("\n")[0].rstrip()
    while text[max(0, start - 40) : start].rstrip(" \t>").endswith("\n"):
        above = re.match(_PREVIOUS, text[max(floor, start - _WIDEST) : start][::-1])
        if not above:
            break
        first, last = start - above.end("piece"), start - above.start("piece")
        if not _belongs(text[first:last], value, text, last):
            break
        start = first
    return start


def end_of(text: str, start: int, end: int, *, has_marks: bool = False, other: int = -1) -> int:
    """Return where a value ends, if the lines below `text[start:end]` carry it on.

    `other` is where the next secret of a list starts.
    """
    if not text.startswith(BREAKS, end):
        return end
    value = re.sub(r"\s[\s>]*", "", text[start:end])
    block = re.search(_BLOCK, text[max(0, start - 60) : start])
    quote = text[start - 1 : start].strip() if text[start - 1 : start] in "\"'`" else ""
    length = len(value)
    while more := re.compile(_NEXT_WITH_MARKS if has_marks else _NEXT).match(text, end):
        piece = more["piece"]
        if block and text.endswith(f"\n{block[1]}", 0, more.start("piece")):
            goes_on = bool(re.compile(_CLOSES_LINE).match(text, more.end()))
        elif more[0][0] in "\"'":
            goes_on = not (piece.isalpha() and is_wordy(piece))
        elif quote and text.startswith(quote, more.end()):
            goes_on = True
        elif text[end - 1] == "=":
            goes_on = piece == "="
        elif more["joint"]:
            goes_on = _belongs(piece, value, text, end)
        elif more.start("piece") == other:
            goes_on = False
        elif len(piece) < _TELLING and (has_marks or length % 8 == 0) and piece[-1] != "=":
            # So few characters may be a word, and the value may well be complete without them.
            goes_on = _is_wrapped(text, end) and _belongs(piece, value, text, end)
        else:
            goes_on = not (has_marks and is_wordy(value)) and _belongs(piece, value, text, end)
        if not goes_on:
            break
        end, length = more.end(), length + len(piece)
    return end


def _belongs(piece: str, value: str, text: str, at: int) -> bool:
    """Say whether a word beside the line break at a place is a piece of the value."""
    is_hex = len(value) >= 8 and _is_hex(value)
    if is_hex and not _is_hex(piece):
        return False
    if len(piece) >= _SHORT_COMMIT and _is_hex(piece) and not _is_hex(value):
        return False  # A commit.
    if is_token_piece(piece) or (piece.endswith("=") and not piece[:-1].isalpha()):
        return True
    # What wraps a value fills the line first.
    below = text.find("\n", at) + 1
    if _width(text, below) > _width(text, at) or re.compile(_NUMBERING).match(text, below):
        return False
    if is_hex or not _reads_as_word(piece, value):
        return True
    return _is_wrapped(text, at) and not _is_surely_a_word(piece)


def _is_wrapped(text: str, at: int) -> bool:
    """Say whether a line is as wide as the one above or below it."""
    above = text.rfind("\n", max(0, at - _WIDEST), at)
    neighbours = [place for place in (above, text.find("\n", at) + 1) if place > 0]
    return any(_width(text, place) == _width(text, at) for place in neighbours)


def _width(text: str, at: int) -> int:
    before, after = text[max(0, at - _WIDEST) : at], text[at : at + _WIDEST]
    return len(before.rpartition("\n")[2]) + len(after.partition("\n")[0])


def _reads_as_word(piece: str, value: str) -> bool:
    """Know `Next`, `npm`, `k8s`, `GCP`, `S3`, `2031` and `---`."""
    if len(piece) >= _TELLING:
        return is_wordy(piece)
    if piece == piece.lower() and not value.islower():
        return True
    words = parts(piece)
    if len(words) > 2 or (len(words) == 2 and not words[1].isdigit()):
        return False
    is_acronym = piece.isupper() and not value.isupper() and len(piece) < 5
    return not words or is_acronym or not rare_pairs(words[0])


def _is_surely_a_word(piece: str) -> bool:
    from cm_guard.secrets.lexicon import TAGS

    is_plain = piece.isalpha() and piece[1:].islower()
    return piece.lower() in TAGS or (is_plain and len(piece) > 3) or not piece.strip("#*+-~")


def _is_hex(value: str) -> bool:
    return not value.lower().strip("0123456789abcdef")
