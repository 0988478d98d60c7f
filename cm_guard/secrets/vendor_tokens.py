"""All of a vendor's token: its pieces on later lines, and the secret that goes with a key's id."""

import re
from collections.abc import Iterator

from cm_guard.secrets import vendors
from cm_guard.secrets.randomness import is_wordy
from cm_guard.secrets.rule import Leak, Passage
from cm_guard.secrets.wrapping import BREAKS, is_token_piece, next_piece

_RULE = "vendor-token"
_MOST_LINES = 40
_PARTNER_REACH = 200
_PREFIX_AT_LINE_END = r"\b([A-Za-z\d]+[_-][\w-]*)[\"']?[ +\\]{0,2}\r?\n\Z"  # ghp_a1, a break
_NUMBER = "[0-9A-Fa-f]{12}|^[0-9]{4,}/"  # hex, or Zapier's 8841207/bxqzpl
_COUNTED = "(?i)123456789|abcdefgh|b2c3d4e5"


def find(passage: Passage) -> Iterator[Leak]:
    text = passage.text
    words = {at: text[at:end] for at, end in passage.long_words}
    starts = set()
    for vendor, at, match in vendors.matches(words):
        start, end = (at + place for place in match.span(match.lastindex or 0))
        if _is_real(text[start:end]):
            starts.add(at)
            yield Leak(start, end, _RULE, vendor.kind)
            yield from _partners(text, start, end, vendor)
    done = 0
    for at, end in passage.odd_words:
        if at < done or end - at < 10:
            continue
        # The start of a token can be too short to be an odd word itself.
        head = at not in starts and at in words and _head(text, at)
        if head or text.startswith(BREAKS, end):
            pieces = _pieces(text, *(head or (at, end)), starts)
            done = pieces[-1][1]
            if len(pieces) > 1:
                yield from _wrapped(text, pieces)


def is_whole(text: str, start: int, end: int) -> bool:
    """Say whether a token surely doesn't go on in the next line, as it has its usual length."""
    if not (more := next_piece(text, end)):
        return True
    token = re.sub(r"[\s>]", "", text[start:end])
    if all(len(token) != _usual_length(vendor) for vendor, _, _ in vendors.matches({0: token})):
        return False
    # After other words, it may reach the end of the line at that length by chance.
    return not is_token_piece(more["piece"]) or text[start - 1 : start] in "\n"


def _head(text: str, at: int) -> tuple[int, int] | None:
    """Return the last word of the line above, if a word starts its line and that has a prefix."""
    before = text[max(0, at - 40) : at].rstrip(" \t>\"'")
    head = before.endswith("\n") and re.search(_PREFIX_AT_LINE_END, before)
    if not head:
        return None
    return max(0, at - 40) + head.start(1), max(0, at - 40) + head.end(1)


def _is_real(token: str) -> bool:
    """`hf_loadTokenizerFromPretrainedModel` has the right length, and is a name."""
    from cm_guard.secrets.placeholders import is_blanked

    tail = token[-32:]
    is_number = re.search(_NUMBER, tail)
    is_counted = re.search(_COUNTED, tail)
    return not is_blanked(token) and not is_counted and (bool(is_number) or not is_wordy(tail))


def _partners(text: str, start: int, end: int, vendor: vendors.Format) -> Iterator[Leak]:
    """Yield the first value after a key's id that has its secret's format, or the last before."""
    if not vendor.partner:
        return
    pattern = vendors.compiled(rf"(?<![+/-]){vendor.partner}(?![+/_-])")
    later = pattern.finditer(text, end, end + _PARTNER_REACH)
    earlier = list(pattern.finditer(text, max(0, start - _PARTNER_REACH // 2), start))
    for match in (*later, *reversed(earlier)):
        is_cut = text[match.end() : match.end() + 1].isalnum() and text[match.end()].isascii()
        if _is_real(match[0]) and not is_cut:
            yield Leak(*match.span(), _RULE, re.sub("(?: key)? id$", " secret", vendor.kind))
            return


def _pieces(text: str, at: int, end: int, taken: set[int]) -> list[tuple[int, int]]:
    """Return a word that ends its line, and the first words of the lines that may carry it on."""
    pieces = [(at, end)]
    while len(pieces) < _MOST_LINES and (more := next_piece(text, pieces[-1][1])):
        piece = more["piece"]
        is_word = len(piece) > 2 and piece.isalpha() and piece[1:].islower()
        if more.start("piece") in taken or is_word:
            break
        pieces.append(more.span("piece"))
    return pieces


def _wrapped(text: str, pieces: list[tuple[int, int]]) -> Iterator[Leak]:
    """Yield the token that the first few pieces make, if that is more than the first makes."""
    joined = text[slice(*pieces[0])]
    first_length, found = len(joined), None
    for start, end in pieces[1:]:
        piece = text[start:end]
        crossing = (
            (vendor, match)
            for vendor, _, match in vendors.matches({0: joined + piece})
            if match.start() < first_length and match.end() > len(joined)
        )
        vendor, match = next(crossing, (None, None))
        if vendor and match:
            usual = _usual_length(vendor)
            if len(joined) - match.start() == usual:
                break
            if len(match[0]) == usual or is_token_piece(piece):
                stop = start + match.end() - len(joined)
                if _is_real(match[0]):
                    found = Leak(pieces[0][0] + match.start(), stop, _RULE, vendor.kind)
        if end == pieces[-1][1] or not is_token_piece(piece):
            break
        joined += piece
    if found:
        yield found


def _usual_length(vendor: vendors.Format) -> int:
    hit = vendor.hit.replace("{uuid}", "{h36}")
    return len(re.sub(r"\{\w(\d+)\}", lambda part: "x" * int(part[1]), hit))
