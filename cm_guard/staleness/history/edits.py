"""Changed files, before and after, and the references that a change takes ground from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from cm_guard.git.objects import Change, Objects
from cm_guard.source.file import Source
from cm_guard.staleness import match
from cm_guard.staleness.history.search import Index
from cm_guard.staleness.model import FIRM, USED, Reference

# Errors and reviews read the same files, so this much of them is kept.
_KEPT_BYTES = 8 * 2**20


class Edits:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._kept: dict[tuple[str, str], Source | None] = {}
        self._size = 0

    def read(self, changes: Iterable[Change]) -> Iterator[tuple[Source, Source]]:
        """Yield each file before and after, unless one side can't be read."""
        rest = iter(changes)
        while batch := list(islice(rest, 15)):
            if self._size > _KEPT_BYTES:
                self._kept, self._size = {}, 0
            kept = self._kept
            keys = dict.fromkeys((c.path, blob) for c in batch for blob in (c.old, c.new))
            wanted = [key for key in keys if key not in kept]
            arriving = zip(wanted, self._objects.contents(blob for _, blob in wanted), strict=True)
            for path, old, new in batch:
                while (path, old) not in kept or (path, new) not in kept:
                    key, data = next(arriving)
                    kept[key] = None if data is None else Source(key[0], data)
                    self._size += len(data or b"")
                if (before := kept[path, old]) and (after := kept[path, new]):
                    yield before, after

    def shaken(
        self, changes: Sequence[Change], references: Iterable[Reference]
    ) -> dict[Reference, int]:
        """Return the references that lost standing in some file, with the most that they had."""
        index = Index(references)
        had: dict[Reference, int] = defaultdict(int)
        for change in changes:
            for reference in () if change.new else index.named(change.path):
                had[reference] = max(had[reference], match.of_path(reference, change.path))
        for old, new in self.read(c for c in changes if c.old and index.reads(c.path)):
            removed = old.without(new)
            for reference in index.mentioned(old.path, removed.data):
                bar = max(had[reference], reference.least - 1)
                if reference.kind == "symbol" and bar < USED and new.plainly_uses(reference.name):
                    bar = USED
                if bar < FIRM and match.hinted(reference, removed, bar):
                    before = match.of_text(reference, old, bar)
                    if before > bar and match.of_text(reference, new, before - 1) < before:
                        had[reference] = before
        return {reference: level for reference, level in had.items() if level >= reference.least}
