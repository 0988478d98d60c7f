"""From the part of a secret that a rule has found to all of it."""

import re
from collections.abc import Callable, Iterator

from cm_guard.secrets import escapes, extent, spaces, vendor_tokens, wrapping
from cm_guard.secrets.rule import KEY, PASSPHRASE, PASSWORD, Leak, Passage

# Rules look only so far, so a longer find may have been cut.
_LONG = 100
_VENDOR = "vendor-token"
_PARTNERS = dict(zip("\"'`()[]{}<>", "\"'`)(][}{><", strict=True))
_PARAGRAPH = 1000


def whole(passage: Passage, leaks: list[Leak], counts: Callable[[Leak], bool]) -> Iterator[Leak]:
    """Yield all of each leak that `counts`, at the original's places. `leaks` are in order."""
    # Nothing is walked over twice, however many finds one value holds.
    read, written = 0, 0
    for leak, following in zip(leaks, [*leaks[1:], None], strict=False):
        if leak.end <= read or passage.original(leak.end) <= written:
            continue
        if not counts(leak):
            read = leak.end
        else:
            other = following.start if following and _is_another(leak, following) else -1
            start, read = _as_read(passage.text, leak, floor=read, other=other)
            span = passage.span(start, read)
            start, written = _as_written(passage.as_written, *span, leak.kind, floor=written)
            yield leak._replace(start=start, end=written)


def _is_another(leak: Leak, following: Leak) -> bool:
    """Say whether a find is the next secret of a list, and not more of the same."""
    is_as_long = following.end - following.start == leak.end - leak.start
    return is_as_long or following.rule == _VENDOR


def _as_read(text: str, leak: Leak, floor: int, other: int) -> tuple[int, int]:
    """Widen a find to the end of its word, over line breaks and over spaces."""
    start, end = leak.start, leak.end
    if leak.kind == PASSWORD and end - start > _LONG:
        # A URL's or a command's grammar has found the start already.
        start, end = _uncut(text, start, end, floor if leak.rule == "password" else start)
    if leak.kind in (KEY, PASSWORD) or leak.rule == _VENDOR:
        start = wrapping.start_of(text, start, end, floor)
        if not (leak.rule == _VENDOR and vendor_tokens.is_whole(text, start, end)):
            end = wrapping.end_of(text, start, end, has_marks=leak.kind == PASSWORD, other=other)
    if leak.kind in (PASSWORD, PASSPHRASE):
        start, end = spaces.across(text, start, end)
    return start, end


def _as_written(text: str, start: int, end: int, kind: str, floor: int) -> tuple[int, int]:
    """Widen a span of the original text over its escapes, and over marks that have no other use."""
    if kind not in (KEY, PASSWORD):
        return start, end
    start, end = escapes.across(text, start, end, floor)
    before = text[max(0, start - _PARAGRAPH) : start]
    after = text[end : end + _PARAGRAPH]
    if before.endswith(tuple("\"'`([{<")) and before[-2:-1] in " =:":
        start -= _has_no_partner(before[-1], after, reaches_edge=len(after) < _PARAGRAPH)
    if after.startswith(tuple("\"'`)]}>")) and after[1:2] in " \r\n.,":
        end += _has_no_partner(after[0], before[::-1], reaches_edge=len(before) < _PARAGRAPH)
    return start, end


def _uncut(text: str, start: int, end: int, floor: int) -> tuple[int, int]:
    while start > floor and (earlier := extent.start_of(text, start)) < start:
        start = earlier
    is_in_url = text.startswith("@", end)
    return start, end if is_in_url else extent.end_of(text, start, end, longest=len(text))


def _has_no_partner(mark: str, onward: str, *, reaches_edge: bool) -> bool:
    """Say whether the rest of the paragraph lacks the other half of a quote or a bracket."""
    paragraph, *others = re.split(r"\n\r?\n", onward, maxsplit=1)
    return _PARTNERS[mark] not in paragraph and (reaches_edge or bool(others))
