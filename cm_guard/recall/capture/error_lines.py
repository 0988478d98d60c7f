"""The error lines of output that is too long to keep."""

from collections import Counter

from cm_guard.recall.capture.terminal import LONGEST_LINE, plain
from cm_guard.recall.digest import shapes, trouble

# Reading takes the command's time, so it stops after this many bytes of unlike lines.
_MOST_READ = 50 * 10**6
_MOST_SEEN = 20_000


class ErrorLines:
    """Keeps the first error line of each shape, in at most `room` bytes."""

    def __init__(self, room: int) -> None:
        self.kept = bytearray()
        # Each level has its own share, so that a flood of one leaves room for a graver one.
        self._share = room // trouble.Level.WARNING
        self._used: Counter[trouble.Level] = Counter()
        self._seen: set[int] = set()
        self._read = 0

    def add(self, block: bytes) -> None:
        """Take whole lines."""
        if self._read > _MOST_READ:
            return
        rough = shapes.rough(block).split(b"\n")
        if self._seen.issuperset(map(hash, set(rough))):
            return
        if len(self._seen) > _MOST_SEEN:
            self._seen.clear()
        for shape, line in zip(map(hash, rough), block.split(b"\n"), strict=True):
            if shape not in self._seen and len(line) <= LONGEST_LINE:
                self._seen.add(shape)
                self._read += len(line)
                self._judge(line + b"\n")

    def _judge(self, line: bytes) -> None:
        text = plain(line).strip()
        # One word alone may be a line of a key, which the gate can't know without the key's head.
        if text.isascii() and " " not in text:
            return
        level, _ = trouble.judged(text)
        if level < trouble.Level.WARNING and self._used[level] + len(line) <= self._share:
            self._used[level] += len(line)
            self.kept += line
