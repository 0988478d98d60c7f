"""Which commit broke each claim that held when it was written."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import NamedTuple

from cm_guard.git.log import Commit
from cm_guard.git.objects import Change
from cm_guard.source.paths import is_code
from cm_guard.staleness.history import past
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.past import Held, Snapshots
from cm_guard.staleness.history.snapshot import Snapshot
from cm_guard.staleness.model import Claim, Match, Reference


class Cause(NamedTuple):
    """`position` is where the commit landed: its own, or that of the merge that brought it."""

    position: int
    commit: Commit
    change: Change


class Break(NamedTuple):
    claim: Claim
    held: Held
    cause: Cause


def breaks(
    branch: Branch, snapshots: Snapshots, lacking: dict[Reference, Match], new_commits: int
) -> list[Break]:
    """Return the last break of each claim that once had the match that it is `lacking` now."""
    found: dict[Claim, Break] = {}
    causes = _Causes(branch)
    wanted = {claim: lacking[claim.reference] for claim in snapshots}
    while snapshots:
        held, snapshots = past.held(branch, snapshots, wanted), {}
        for claim, was in held.items():
            cause = causes.last(claim.reference, was)
            if not cause or (claim in found and cause.position >= found[claim].cause.position):
                continue
            found[claim] = Break(claim, was, cause)
            # A definition is lost for good, but a file that moved is still there to be deleted.
            if claim.reference.words():
                wanted[claim] = was.match
            # The thing may have lived on in another file, or come back, and been lost later.
            later = sorted({cause.position, min(cause.position, new_commits)} - {0})
            if again := tuple(Snapshot(n, c.id) for n in later if (c := branch.history.at(n))):
                snapshots[claim] = again
    return list(found.values())


class _Causes:
    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        self.history = branch.history
        self._by_path: dict[str, list[Cause]] = defaultdict(list)
        self._depth = 0
        self._unread = self.history.newest(None)
        self._weakens = cache(self._compare)

    def last(self, reference: Reference, held: Held) -> Cause | None:
        """Return the newest change that took the match from one of the files that gave it."""

        def weakens(change: Change) -> bool:
            return change.path in held.paths and self._weakens(reference, held.match, change)

        snapshot = held.snapshot
        candidates = self._changes_above(snapshot.position, held.paths)
        if not (cause := next((c for c in candidates if weakens(c.change)), None)):
            # A branch can bring a line, and add and remove what it names, all in one merge.
            commits = enumerate(islice(self.history, snapshot.position))
            return self._inside_merges(commits, weakens) or self._amended(snapshot, weakens)
        if cause.commit.written <= snapshot.after:
            return None
        return self._inside_merges([(cause.position, cause.commit)], weakens) or cause

    def _changes_above(self, position: int, paths: set[str]) -> list[Cause]:
        for commit, changes in islice(self._unread, max(0, position - self._depth)):
            for path, change in changes.items():
                self._by_path[path].append(Cause(self._depth, commit, change))
            self._depth += 1
        found = (c for path in paths for c in self._by_path[path] if c.position < position)
        return sorted(found, key=lambda cause: (cause.position, cause.change.path))

    def _inside_merges(
        self, merges: Iterable[tuple[int, Commit]], weakens: Callable[[Change], bool]
    ) -> Cause | None:
        for position, merge in merges:
            for commit, changes in self.history.changes(self.history.merged_by(merge)):
                if change := min(filter(weakens, changes.values()), default=None):
                    return Cause(position, commit, change)
        return None

    def _amended(self, snapshot: Snapshot, weakens: Callable[[Change], bool]) -> Cause | None:
        """Find the commit that replaced the snapshot's, and left out what that one had."""
        replaced = self.history.commit(snapshot.commit)
        if not replaced or self.history.position(replaced) is not None:
            return None
        for position, commit in enumerate(islice(self.history, snapshot.position)):
            if commit.written == replaced.written:
                changes = next(self.history.objects.diffs([(replaced.id, commit.id)]))
                if change := next(filter(weakens, changes), None):
                    return Cause(position, commit, change)
        return None

    def _compare(self, reference: Reference, held: Match, change: Change) -> bool:
        if reference.path_word() and reference.match_path(change.path) >= held:
            return not change.new
        return (is_code(change.path) or change.path in reference.documents()) and any(
            reference.match_code(new, held) < held <= reference.match_code(old, held)
            for old, new in self.branch.edits([change])
        )
