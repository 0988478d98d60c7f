"""When this machine last synced, and what went wrong then."""

import time
from typing import NamedTuple

from cm_guard.base import atomic, cache, layout
from cm_guard.store import Store

_FILE = "last-sync"


class LastSync(NamedTuple):
    time: int
    problem: str  # redacted, and empty if all went well


def record(store: Store, problem: str) -> None:
    text = f"{int(time.time())} {problem}"
    atomic.write(store.private / _FILE, text.encode(errors="replace"), sync=False)
    if not problem:
        (store.home / layout.SYNC_FAILED).unlink(missing_ok=True)


def read(store: Store) -> LastSync | None:
    text = cache.content(store.private / _FILE).decode(errors="replace")
    moment, _, problem = text.partition(" ")
    return LastSync(int(moment), problem) if moment.isdecimal() else None
