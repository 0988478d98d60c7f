"""Which claims held when they were written and don't now, and which commit did it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from cm_guard.git.history import History
from cm_guard.git.log import Commit
from cm_guard.git.objects import Change
from cm_guard.source.paths import is_code
from cm_guard.staleness import match
from cm_guard.staleness.history import past
from cm_guard.staleness.history.edits import Edits
from cm_guard.staleness.history.line_origin import Start, Starts
from cm_guard.staleness.history.past import Held
from cm_guard.staleness.model import Claim, Reference


class Break(NamedTuple):
    """`position` is where the commit landed: its own, or that of the merge that brought it."""

    claim: Claim
    level: int
    position: int
    commit: Commit
    change: Change
    witnesses: set[str]


def breaks(
    history: History, starts: dict[Claim, Starts], now: dict[Reference, int], window: int
) -> list[Break]:
    """Return the last break of each claim that stood better at one of its starts than `now`."""
    found: dict[Claim, Break] = {}
    finder = _Culprits(history)
    bars = {claim: now[claim.reference] for claim in starts}
    while starts:
        held, starts = past.held(history, starts, bars), {}
        for claim, was in held.items():
            last = finder.last_loss(claim, was)
            if not last or (claim in found and last.position >= found[claim].position):
                continue
            found[claim], bars[claim] = last, was.level - 1
            # The thing may have lived on in another file, or come back, and been lost later.
            later = sorted({last.position, min(last.position, window)} - {0})
            starts[claim] = tuple(Start(n, commit.id) for n in later if (commit := history.at(n)))
        starts = {claim: later for claim, later in starts.items() if later}
    return list(found.values())


Edit = tuple[int, Commit, Change]


class _Culprits:
    def __init__(self, history: History) -> None:
        self.history = history
        self._edits: dict[str, list[Edit]] = defaultdict(list)
        self._contents = Edits(history.objects)
        self._read = 0
        self._unread = enumerate(history.changes(history))
        self._known: dict[tuple[Reference, int, Change], bool] = {}

    def last_loss(self, claim: Claim, held: Held) -> Break | None:
        def loses(change: Change) -> bool:
            key = claim.reference, held.level, change
            if key not in self._known:
                self._known[key] = change.path in held.paths and self._loses(*key)
            return self._known[key]

        start = held.start
        edits = self._edits_above(start.position, held.paths)
        found = next((edit for edit in edits if loses(edit[2])), None)
        if found and found[1].written <= start.after:
            return None
        merges = [found[:2]] if found else enumerate(islice(self.history, start.position))
        found = self._in_merges(merges, held.paths, loses) or found or self._amended(held, loses)
        return Break(claim, held.level, *found, held.paths) if found else None

    def _edits_above(self, position: int, paths: set[str]) -> Iterator[Edit]:
        for n, (commit, changes) in islice(self._unread, max(0, position - self._read)):
            self._read = n + 1
            for path, change in changes.items():
                self._edits[path].append((n, commit, change))
        edits = (edit for path in paths for edit in self._edits[path] if edit[0] < position)
        return iter(sorted(edits, key=lambda edit: (edit[0], edit[2].path)))

    def _in_merges(
        self, merges: Iterable[tuple[int, Commit]], paths: set[str], loses: Callable[[Change], bool]
    ) -> Edit | None:
        for position, merge in merges:
            for commit, changes in self.history.changes(self.history.merged_by(merge)):
                for path in sorted(changes.keys() & paths):
                    if loses(changes[path]):
                        return position, commit, changes[path]
        return None

    def _amended(self, held: Held, loses: Callable[[Change], bool]) -> Edit | None:
        """Find the commit that replaced the start and left out what the start had."""
        was = self.history.commit(held.start.commit)
        if not was or self.history.position(was) is not None:
            return None
        for position, commit in enumerate(islice(self.history, held.start.position)):
            if commit.written == was.written:
                changes = next(self.history.objects.diffs([(was.id, commit.id)]))
                if lost := next(filter(loses, changes), None):
                    return position, commit, lost
        return None

    def _loses(self, reference: Reference, level: int, change: Change) -> bool:
        if match.path_key(reference) and match.of_path(reference, change.path) >= level:
            return not change.new
        return is_code(change.path) and any(
            match.of_text(reference, new, level - 1)
            < level
            <= match.of_text(reference, old, level - 1)
            for old, new in self._contents.read([change])
        )
