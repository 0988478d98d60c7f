"""A stream of any length, reduced to redacted text of a bounded size."""

import locale
import re
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING

from cm_guard import secrets

if TYPE_CHECKING:
    from cm_guard.recall.capture.error_lines import ErrorLines

# Of what is cut, no longer line is kept: a part of one could hold a part of a secret.
LONGEST_LINE = 4096
# Text is redacted with this much of what is cut beside it, which is more than any private key.
_MARGIN = 2**16
# The error lines of what is cut take at most one byte in this many.
_ERROR_SHARE = 25
# It stands where bytes are missing. No plain text holds it.
_GAP = "\n\2"
# Terminal controls: a colour or cursor move, a title or link, and the short ones.
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[ -/]*[0-~])"
# It starts with its mark, or else with letters that are each followed by a NUL.
_UTF16 = rb"\xff\xfe|(?:[\t\n\r -~]\0){4}"
_CONTROLS = bytes(byte for byte in (*range(32), 127) if byte not in b"\t\n\r\x1b")


def clean(text: str) -> str:
    """Return a program's words without terminal controls or secrets."""
    return secrets.redact_all(plain(text.encode(errors="replace")))


def plain(raw: bytes) -> str:
    raw = raw.replace(b"\0", b"\n").translate(None, _CONTROLS)
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = "\n".join(map(_decoded, raw.split(b"\n")))
    return re.sub(_ESCAPES, "", text).replace("\x1b", "") if "\x1b" in text else text


def _decoded(line: bytes) -> str:
    """A program that doesn't print UTF-8 prints the system's encoding, such as GBK on Windows."""
    for encoding in ("utf-8", locale.getencoding()):
        with suppress(UnicodeDecodeError, LookupError):
            return line.decode(encoding)
    return line.decode(errors="replace")


def _without_utf16(raw: bytes) -> bytes:
    """Turn what PowerShell prints into UTF-8. What follows its last NUL is another program's."""
    if not re.match(_UTF16, raw):
        return raw
    end = (raw.rfind(b"\0") | 1) + 1 if b"\0" in raw else len(raw)
    text = raw[:end].decode("utf-16-le", errors="replace")
    return text.removeprefix("\ufeff").encode() + raw[end:]


def _is_binary(sample: bytes) -> bool:
    printable = sample.translate(None, _CONTROLS)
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
