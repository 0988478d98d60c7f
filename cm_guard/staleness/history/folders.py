"""What each folder held at any of the newest commits, worked out from their changes alone."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from cm_guard.git.history import History


class Folders:
    """A folder's path ends in a slash, and the root's is empty."""

    def __init__(self, history: History, depth: int) -> None:
        self._files_now: Counter[str] = Counter()
        # For a file or folder: each position at which it gained or lost a file, with the
        # number that it has gained from there to the top.
        self._events: dict[str, list[tuple[int, int]]] = defaultdict(list)
        # Every member that a folder has had.
        self.ever: dict[str, set[str]] = defaultdict(set)
        self.members = cache(self._members)
        for path in history.files:
            self._files_now.update(self._enter(path))
        for position, (_, changes) in enumerate(history.newest(depth)):
            for path, old, new in changes.values():
                if not (old and new):
                    for entry in self._enter(path):
                        events = self._events[entry]
                        gained = events[-1][1] if events else 0
                        events.append((position, gained + (1 if new else -1)))

    def _enter(self, path: str) -> list[str]:
        *folders, name = path.split("/")
        entries, above = [], ""
        for member in (*(f"{folder}/" for folder in folders), name):
            self.ever[above].add(member)
            above += member
            entries.append(above)
        return entries

    def exists(self, path: str, position: int = 0) -> bool:
        events = self._events.get(path, [])
        later = bisect_left(events, (position,))
        return self._files_now[path] > (events[later - 1][1] if later else 0)

    def _members(self, folder: str, position: int = 0) -> set[str]:
        return {name for name in self.ever.get(folder, ()) if self.exists(folder + name, position)}

    def files(self, folder: str, position: int = 0) -> Iterator[str]:
        """Yield the files at any depth, by their paths from the folder."""
        for name in self.members(folder, position):
            if name.endswith("/"):
                yield from (name + below for below in self.files(folder + name, position))
            else:
                yield name

    def came_or_went(self, path: str) -> int:
        """Return the position of the last commit that made or removed a file or folder."""
        now = self.exists(path)
        return next(at for at, _ in self._events[path] if self.exists(path, at + 1) != now)
