"""A stream of any length, reduced to redacted text of a bounded size."""

import re
from collections import deque
from typing import TYPE_CHECKING

from cm_guard import secrets
from cm_guard.recall.capture.terminal import CONTROLS, LONGEST_LINE, plain

if TYPE_CHECKING:
    from cm_guard.recall.capture.error_lines import ErrorLines

# Text is redacted with this much of what is cut beside it, which is more than any private key.
_MARGIN = 2**16
# The error lines of what is cut take at most one byte in this many.
_ERROR_SHARE = 25
# It stands where bytes are missing. No plain text holds it.
_GAP = "\n\2"
# It starts with its mark, or else with letters that are each followed by a NUL.
_UTF16 = rb"\xff\xfe|(?:[\t\n\r -~]\0){4}"


def clean(text: str) -> str:
    """Return a program's words without terminal controls or secrets."""
    return secrets.redact_all(plain(text.encode(errors="replace")))


def _without_utf16(raw: bytes) -> bytes:
    """Turn what PowerShell prints into UTF-8. What follows its last NUL is another program's."""
    if not re.match(_UTF16, raw):
        return raw
    end = (raw.rfind(b"\0") | 1) + 1 if b"\0" in raw else len(raw)
    text = raw[:end].decode("utf-16-le", errors="replace")
    return text.removeprefix("\ufeff").encode() + raw[end:]


def _is_binary(sample: bytes) -> bool:
    printable = sample.translate(None, CONTROLS)
    readable = printable.decode(errors="ignore").encode()
    # Text in another encoding, such as GBK, is unreadable too, but has no control bytes.
    return len(readable) < 0.7 * len(sample) and len(printable) < 0.98 * len(sample)


class Clip:
    """Holds the head and the tail of what it is given, and of the rest the error lines."""

    def __init__(self, limit: int) -> None:
        self.size = 0
        self._limit = limit
        self._side = limit // 2 + _MARGIN
        self._head = bytearray()
        self._middle: ErrorLines | None = None
        self._tail: deque[bytes] = deque()
        self._tail_size = 0
        self._unended = b""

    def add(self, data: bytes) -> None:
        self.size += len(data)
        data = self._unended + data
        end = data.rfind(b"\n") + 1
        if len(data) - end > _MARGIN:
            end = len(data) - 2 * LONGEST_LINE  # Both parts stay too long to be kept.
        block, self._unended = data[:end], data[end:]
        if len(self._head) < self._side:
            self._head += block
        elif block:
            self._tail.append(block)
            self._tail_size += len(block)
        while self._tail and self._tail_size - len(self._tail[0]) >= self._side:
            self._tail_size -= len(self._tail[0])
            self._middle = self._middle or _error_lines(self._limit)
            self._middle.add(self._tail.popleft())

    def text(self, limit: int) -> tuple[str, int]:
        """Return at most `limit` bytes of clean text, and how many bytes were cut from it."""
        head, tail = bytes(self._head), b"".join([*self._tail, self._unended])
        if self._middle:
            raw = [head, bytes(self._middle.kept), tail]
            missing = self.size - sum(map(len, raw))
        else:
            raw, missing = [_without_utf16(head + tail)], 0
        if _is_binary(raw[0][:8192]):
            return f"[cm: {self.size:,} bytes of binary output, not kept]\n", 0
        # As one text, since a password that one part names may stand bare in another.
        parts = secrets.redact_all(_GAP.join(map(plain, raw))).encode().split(_GAP[1:].encode())
        whole = b"".join(parts)
        if not self._middle and len(whole) <= limit:
            return whole.decode(), 0

        half = (limit - limit // _ERROR_SHARE - 200) // 2
        # Text beside a gap was redacted without its neighbours, so it is not kept.
        margin = _MARGIN if len(parts) > 1 else 0
        head_size, tail_size = (max(0, min(half, len(p) - margin)) for p in (parts[0], parts[-1]))
        # The cut goes from `start` to `end`, and takes whole lines unless they are very long.
        start = whole.rfind(b"\n", max(0, head_size - LONGEST_LINE), head_size) + 1 or head_size
        end = len(whole) - tail_size
        end = whole.find(b"\n", end, end + LONGEST_LINE) + 1 or end
        errors = _error_lines(limit)
        errors.add(whole[start:end])
        lost = missing + end - start - len(errors.kept)
        mark = f"[cm: {lost:,} bytes were cut here]\n".encode()
        if errors.kept:
            mark += b"[cm: these lines are from the cut]\n%s[cm: the cut ends]\n" % errors.kept
        head = whole[:start].removesuffix(b"\n") + b"\n"
        return (head + mark + whole[end:]).decode(errors="ignore"), lost


def _error_lines(limit: int) -> "ErrorLines":
    from cm_guard.recall.capture.error_lines import ErrorLines

    return ErrorLines(limit // _ERROR_SHARE)
