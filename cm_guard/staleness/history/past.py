"""Which claims held at earlier commits. Each version of a file is read once for all of them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from cm_guard.git.history import History
from cm_guard.git.objects import Objects
from cm_guard.source.file import Source
from cm_guard.staleness import match
from cm_guard.staleness.history import search
from cm_guard.staleness.history.line_origin import Start, Starts
from cm_guard.staleness.history.search import Index
from cm_guard.staleness.model import Claim, Reference


class Held(NamedTuple):
    """The files that bore out a claim at some commit."""

    start: Start
    level: int
    paths: set[str]


class _Version(NamedTuple):
    """Content that a file had for some steps of a walk back through the commits."""

    blob: str
    steps: range


def held(
    history: History, starts: dict[Claim, Starts], bars: dict[Claim, int]
) -> dict[Claim, Held]:
    """Return the claims that stood above their bar at a start. No file at the top may do so."""
    found: dict[Claim, Held] = {}
    # Paths need no content and declared names only manifests, so each group reads only its own.
    groups: dict[tuple[bool, bool], list[Claim]] = defaultdict(list)
    for claim in starts:
        kind = claim.reference.kind
        groups[kind == "path", kind in match.DECLARED].append(claim)
    for group in groups.values():
        # Lines written together share their starts, and so share the table of their steps.
        distinct = set(map(starts.__getitem__, group))
        order = sorted({start[:2] for own in distinct for start in own})
        step_of = {place: step for step, place in enumerate(order)}
        steps = {own: [step_of[start[:2]] for start in own] for own in distinct}
        asking: dict[Reference, list[Claim]] = defaultdict(list)
        for claim in group:
            asking[claim.reference].append(claim)
        above = {ref: min(map(bars.__getitem__, claims)) for ref, claims in asking.items()}
        asked = {ref: [steps[starts[c]] for c in claims] for ref, claims in asking.items()}
        walk = _Walk(history, above, asked)
        chains = _versions(history, [commit for _, commit in order], walk.index)
        for path, version, reference, level in walk.through(chains):
            for claim, own in zip(asking[reference], asked[reference], strict=True):
                if level > bars[claim] and (at := _first(own, version.steps)) is not None:
                    _keep_best(found, claim, Held(starts[claim][at], level, {path}))
    return found


def _first(steps: list[int], span: range) -> int | None:
    """Return the index of the first of these sorted steps that is in the span."""
    at = bisect_left(steps, span.start)
    return at if at < len(steps) and steps[at] in span else None


def _keep_best(found: dict[Claim, Held], claim: Claim, new: Held) -> None:
    """Keep the firmest standing, at the newest start that has it."""
    old = found.setdefault(claim, new)
    if (new.level, new.start) == (old.level, old.start):
        old.paths.update(new.paths)
    elif (-new.level, new.start) < (-old.level, old.start):
        found[claim] = new


def _versions(history: History, commits: list[str], index: Index) -> dict[str, list[_Version]]:
    """Return each file's versions in these commits, newest first, but for the one at the top.

    Each commit is compared with its neighbour, so the work grows with the changes between them.
    """
    chains: dict[str, list[_Version]] = defaultdict(list)
    matters = cache(lambda path: index.reads(path) or index.named(path))
    pairs = ((older, newer) for newer, older in pairwise([history.tip, *commits]))
    for step, changes in [(0, history.pending or []), *enumerate(history.objects.diffs(pairs))]:
        for path, old, _ in changes:
            if not matters(path):
                continue
            if (chain := chains[path]) and step in chain[-1].steps:
                chain[-1] = _Version(chain[-1].blob, range(chain[-1].steps.start, step))
            if old and old != history.files.get(path):
                chain.append(_Version(old, range(step, len(commits))))
    return chains


Hit = tuple[str, _Version, Reference, int]


class _Walk:
    def __init__(
        self, history: History, above: dict[Reference, int], asked: dict[Reference, list[list[int]]]
    ) -> None:
        self.history = history
        self.above = above
        self.asked = asked
        self.index = Index(above)

    def through(self, chains: dict[str, list[_Version]]) -> Iterator[Hit]:
        for path, chain in chains.items():
            for reference in self.index.named(path):
                if (level := match.of_path(reference, path)) > self.above[reference]:
                    yield from ((path, version, reference, level) for version in chain)
        read = [(path, chain) for path, chain in chains.items() if chain and self.index.reads(path)]
        versions = sum(len(chain) for _, chain in read)
        for hits in search.divided(self.history.objects, self._files, read, versions):
            yield from hits

    def _files(self, objects: Objects, read: list[tuple[str, list[_Version]]]) -> list[Hit]:
        contents = objects.contents(
            blob
            for path, chain in read
            for blob in (self.history.files.get(path, ""), *(version.blob for version in chain))
        )
        return [hit for path, chain in read for hit in self._file(path, chain, contents)]

    def _file(
        self, path: str, chain: list[_Version], contents: Iterator[bytes | None]
    ) -> Iterator[Hit]:
        """Judge a reference again only when a line with its name has changed and it is asked."""
        newer = Source(path, next(contents) or b"")
        levels: dict[Reference, int] = {}
        doubted: set[Reference] = set()
        for version in chain:
            source = Source(path, next(contents) or b"")
            extra = source.without(newer)
            for reference in self.index.mentioned(path, extra.data) - doubted:
                ahead = any(own[-1] >= version.steps.start for own in self.asked[reference])
                if ahead and match.hinted(reference, extra, self.above[reference]):
                    doubted.add(reference)
            if levels:
                changed = extra.data + b"\n" + newer.without(source).data
                doubted |= self.index.mentioned(path, changed) & levels.keys()
            for reference in list(doubted):
                if all(_first(own, version.steps) is None for own in self.asked[reference]):
                    continue
                doubted.remove(reference)
                levels[reference] = match.of_text(reference, source, self.above[reference])
            levels = {r: level for r, level in levels.items() if level > self.above[r]}
            yield from ((path, version, reference, level) for reference, level in levels.items())
            newer = source
