"""When a line was written, told by the commits that show what its author saw."""

from typing import NamedTuple

# A note's path and a line's number.
NoteLine = tuple[str, int]


class Snapshot(NamedTuple):
    """A commit that shows the code as a line's author may have seen it.

    A commit above `position` can have broken the line, if it was written later than `after`.
    """

    position: int
    commit: str
    after: int = 0


class Written(NamedTuple):
    """The commits above `position` are later than the line. The newest snapshot comes first."""

    position: int
    snapshots: tuple[Snapshot, ...]
