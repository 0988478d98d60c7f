"""Working through much text on several cores.

A fork inherits its jobs, where a pool of `multiprocessing` would pickle every text and take longer
to import than most scans last. A fork is safe only on Linux, and without threads.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar, cast

_Job = TypeVar("_Job")
_Outcome = TypeVar("_Outcome")

# In characters: below the first, starting a process costs more than it saves, and the second
# bounds what is held at once.
_WORTHWHILE = 400_000
_BATCH = 16_000_000
_MOST_PROCESSES = 4


def each(
    work: Callable[[_Job], _Outcome], jobs: Iterable[_Job], size: Callable[[_Job], int]
) -> Iterator[_Outcome]:
    """Do what `map` does. `size` says about how many characters a job has to read."""
    batch, total = [], 0
    for job in jobs:
        batch.append(job)
        total += size(job)
        if total > _BATCH:
            yield from _shared(work, batch, total)
            batch, total = [], 0
    yield from _shared(work, batch, total)


def _shared(work: Callable[[_Job], _Outcome], jobs: list[_Job], size: int) -> list[_Outcome]:
    alone = threading.active_count() == 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and alone else 1
    count = max(1, min(cores, _MOST_PROCESSES, len(jobs), size // _WORTHWHILE))

    def share(first: int) -> list[_Outcome]:
        return [work(job) for job in jobs[first::count]]

    with ExitStack() as stack:
        waits = [_start(partial(share, first), stack) for first in range(1, count)]
        shares = [share(0), *(wait() for wait in waits)]
    return [shares[number % count][number // count] for number in range(len(jobs))]


def _start(work: Callable[[], _Outcome], stack: ExitStack) -> Callable[[], _Outcome]:
    """Return a function that waits for the outcome. What a child leaves undone, it does itself."""
    import pickle

    reading, writing = os.pipe()
    pipe = stack.enter_context(open(reading, "rb"))  # noqa: SIM115
    with open(writing, "wb") as answer:
        try:
            child = os.fork()
        except OSError:  # A sandbox may forbid it.
            return work
        if not child:
            try:
                pipe.close()
                pickle.dump(work(), answer)
                answer.flush()
            finally:
                os._exit(0)
    stack.callback(_end, child)

    def wait() -> _Outcome:
        try:
            return cast(_Outcome, pickle.load(pipe))
        except (EOFError, pickle.UnpicklingError):
            return work()

    return wait


def _end(child: int) -> None:
    import signal

    # Under a parent that ignores SIGCHLD, the child has been reaped already.
    with suppress(ChildProcessError):
        if not os.waitpid(child, os.WNOHANG)[0]:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
