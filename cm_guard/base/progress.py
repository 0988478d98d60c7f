"""A progress bar for a person who is waiting. Quick work neither shows it nor imports tqdm."""

import os
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_T = TypeVar("_T")
_QUIET_SECONDS = 0.5

# Is told how many steps are done, and how many there are.
Progress = Callable[[int, int], None]


class Steps:
    """Work in a few long steps, of which there may turn out to be more than `expected`."""

    def __init__(self, show: Progress | None = None, expected: int = 1) -> None:
        self._show = show
        self._expected = expected
        self._done = 0
        self._process = os.getpid()

    def advance(self) -> None:
        self._done += 1
        self.pulse()

    def pulse(self) -> None:
        """Let the bar appear in the middle of a step. A forked helper draws nothing."""
        if self._show and self._process == os.getpid():
            self._show(self._done, max(self._done + 1, self._expected))


@contextmanager
def bar(label: str) -> Iterator[Progress]:
    """Draw on stderr, if that is a terminal, once the work has lasted. Leave no trace of it."""
    due = time.monotonic() + _QUIET_SECONDS
    terminal = sys.stderr.isatty()
    drawn: Any = None

    def show(done: int, total: int) -> None:
        nonlocal drawn
        if drawn is not None:
            drawn.total = total
            drawn.update(done - drawn.n)
        elif terminal and time.monotonic() >= due:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # Its thread would keep `parallel` to one core.
            layout = "{l_bar}{bar}|"
            drawn = tqdm(
                desc=label, initial=done, total=total, leave=False, miniters=1, bar_format=layout
            )

    try:
        yield show
    finally:
        if drawn is not None:
            drawn.close()


def each(label: str, items: Collection[_T]) -> Iterator[_T]:
    """Go through the items under a bar."""
    with bar(label) as show:
        for done, item in enumerate(items):
            show(done, len(items))
            yield item
