"""Which claims held in their snapshots. Each version of a file is read once for all of them.

The snapshots of all claims are put in one row, newest first. A "step" is a place in that row.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from cm_guard.base import parallel
from cm_guard.git.history import History
from cm_guard.git.objects import Change
from cm_guard.source.file import Source
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.snapshot import Snapshot
from cm_guard.staleness.model import Claim, Match, Reference
from cm_guard.staleness.prefilter import Index

# Each claim's snapshots, newest first.
Snapshots = dict[Claim, tuple[Snapshot, ...]]
# Judging one version of a file takes about as long as scanning this many characters.
_COST = 2000
_BATCH = 16


class Held(NamedTuple):
    """A claim's best match, in the newest snapshot that has it, and the files that gave it."""

    snapshot: Snapshot
    match: Match
    paths: set[str]


class _Version(NamedTuple):
    """The content that a file had for some steps."""

    path: str
    blob: str
    steps: range


_Hit = tuple[_Version, Reference, Match]


def held(branch: Branch, snapshots: Snapshots, wanted: dict[Claim, Match]) -> dict[Claim, Held]:
    """Return the claims that had the `wanted` match in a snapshot. No file has it at the top."""
    # A path needs no content and a package only manifests, so each group reads only its own.
    groups: dict[tuple[bool, bool], Snapshots] = defaultdict(dict)
    for claim, own in snapshots.items():
        reads = bool(claim.reference.words()), claim.reference.only_in_manifests(wanted[claim])
        groups[reads][claim] = own
    found: dict[Claim, Held] = {}
    for group in groups.values():
        found |= _Walk(branch, group, wanted).held()
    return found


def row_of(snapshots: Snapshots) -> list[tuple[int, str]]:
    """Return the position and commit of each step."""
    return sorted({(s.position, s.commit) for own in set(snapshots.values()) for s in own})


def changes_along(history: History, row: list[tuple[int, str]]) -> Iterator[tuple[int, Change]]:
    """Yield each step with what differs between its commit and the next newer one, or the top."""
    commits = [history.tip, *(commit for _, commit in row)]
    diffs = history.objects.diffs((older, newer) for newer, older in pairwise(commits))
    yield from ((0, change) for change in history.pending or ())
    yield from ((step, change) for step, changes in enumerate(diffs) for change in changes)


class _Walk:
    def __init__(self, branch: Branch, snapshots: Snapshots, wanted: dict[Claim, Match]) -> None:
        self.branch = branch
        self.snapshots = snapshots
        self.wanted = wanted
        self.row = row_of(snapshots)
        step_of = {place: step for step, place in enumerate(self.row)}
        # Lines that were written together share their snapshots, and so their steps.
        steps_of = cache(lambda own: [step_of[s.position, s.commit] for s in own])
        self.asking: dict[Reference, list[tuple[Claim, list[int]]]] = defaultdict(list)
        for claim, own in snapshots.items():
            self.asking[claim.reference].append((claim, steps_of(own)))
        self.asked_at = {
            r: sorted({n for _, own in self.asking[r] for n in own}) for r in self.asking
        }
        self.index = Index({r: min(wanted[c] for c, _ in self.asking[r]) for r in self.asking})

    def held(self) -> dict[Claim, Held]:
        found: dict[Claim, Held] = {}
        for version, reference, match in self._hits():
            for claim, steps in self.asking[reference]:
                if match < self.wanted[claim] or (at := _first(steps, version.steps)) is None:
                    continue
                new = Held(self.snapshots[claim][at], match, {version.path})
                old = found.setdefault(claim, new)
                if (new.match, new.snapshot) == (old.match, old.snapshot):
                    old.paths.add(version.path)
                elif (-new.match, new.snapshot) < (-old.match, old.snapshot):
                    found[claim] = new
        return found

    def _hits(self) -> Iterator[_Hit]:
        """Yield each old version of a file with the references that it matches."""
        files = self._old_versions()
        for path, versions in files.items():
            for reference in self.index.in_path(path):
                if (match := reference.match_path(path)) >= self.index.wanted[reference]:
                    yield from ((version, reference, match) for version in versions)
        to_read = [versions for path, versions in files.items() if self.index.reads(path)]
        batches = [to_read[start : start + _BATCH] for start in range(0, len(to_read), _BATCH)]
        for hits in parallel.each(self._in_files, batches, lambda own: sum(map(len, own)) * _COST):
            yield from hits

    def _old_versions(self) -> dict[str, list[_Version]]:
        """Return each file's versions, newest first, but for the one that it has at the top."""
        history = self.branch.history
        files: dict[str, list[_Version]] = {}
        matters = cache(lambda path: self.index.reads(path) or self.index.in_path(path))
        for step, (path, old, _) in changes_along(history, self.row):
            if (versions := files.get(path)) and step in versions[-1].steps:
                versions[-1] = versions[-1]._replace(steps=range(versions[-1].steps.start, step))
            if old and old != history.files.get(path) and matters(path):
                files.setdefault(path, []).append(_Version(path, old, range(step, len(self.row))))
        return files

    def _in_files(self, files: list[list[_Version]]) -> list[_Hit]:
        now = self.branch.history.files
        asked: list[tuple[str, str]] = []
        for versions in files:
            path = versions[0].path
            asked += [(path, now.get(path, "")), *((path, version.blob) for version in versions)]
        read = zip(asked, self.branch.read(asked), strict=True)
        sources = (source or Source(path, b"") for (path, _), source in read)
        return [hit for own in files for hit in self._in_file(own, islice(sources, len(own) + 1))]

    def _in_file(self, versions: list[_Version], sources: Iterator[Source]) -> list[_Hit]:
        """Go back through one file. A reference keeps its match until a line with its word changes.

        Then it is `unjudged`, until a version comes that one of its claims asks about.
        """
        path, wanted = versions[0].path, self.index.wanted
        hits: list[_Hit] = []
        matches: dict[Reference, Match] = {}
        unjudged: set[Reference] = set()
        for version, (newer, source) in zip(versions, pairwise(sources), strict=True):
            if not self.index.may_be_in(source):
                matches = {}
                continue
            removed = source.lines_missing_from(newer)
            candidates = self.index.in_text(path, removed.data) - unjudged
            unjudged |= {r for r in candidates if self._may_match(r, version, removed, newer)}
            if matches:
                changed = removed.data + b"\n" + newer.lines_missing_from(source).data
                unjudged |= self.index.in_text(path, changed) & matches.keys()
            for reference in [r for r in unjudged if self._is_asked(r, version.steps)]:
                unjudged.remove(reference)
                matches[reference] = reference.match_code(source, wanted[reference])
            matches = {r: match for r, match in matches.items() if match >= wanted[r]}
            hits += ((version, reference, match) for reference, match in matches.items())
        return hits

    def _may_match(self, ref: Reference, version: _Version, removed: Source, newer: Source) -> bool:
        """Tell whether the removed lines can have matched, for a claim this old or older."""
        is_asked = self._is_asked(ref, range(version.steps.start, len(self.row)))
        return is_asked and ref.could_be_lost(removed, newer, self.index.wanted[ref])

    def _is_asked(self, reference: Reference, span: range) -> bool:
        return _first(self.asked_at[reference], span) is not None


def _first(steps: list[int], span: range) -> int | None:
    """Return the index of the first of these sorted steps that is in the span."""
    at = bisect_left(steps, span.start)
    return at if at < len(steps) and steps[at] in span else None
