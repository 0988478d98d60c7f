"""What each folder held at any of the newest commits, worked out from their changes alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from cm_guard.git.history import History


class Folders:
    """A folder's path ends in a slash, and the root's is empty."""

    def __init__(self, history: History, depth: int) -> None:
        self._files_now: Counter[str] = Counter()
        # For a file or folder: each position at which it gained (1) or lost (-1) a file.
        self._events: dict[str, list[tuple[int, int]]] = defaultdict(list)
        # Every member that a folder has had.
        self.ever: dict[str, set[str]] = defaultdict(set)
        for path in history.files:
            self._files_now.update(self._enter(path))
        for position, (_, changes) in enumerate(history.newest(depth)):
            for path, old, new in changes.values():
                if not (old and new):
                    for entry in self._enter(path):
                        self._events[entry].append((position, 1 if new else -1))

    def _enter(self, path: str) -> list[str]:
        *folders, name = path.split("/")
        entries, above = [], ""
        for member in (*(f"{folder}/" for folder in folders), name):
            self.ever[above].add(member)
            above += member
            entries.append(above)
        return entries

    def exists(self, path: str, position: int = 0) -> bool:
        later = sum(step for at, step in self._events.get(path, ()) if at < position)
        return self._files_now[path] > later

    def members(self, folder: str, position: int = 0) -> set[str]:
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
