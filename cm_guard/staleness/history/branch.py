"""What a check works on: one branch's history and files, and the notes that speak of it."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import tee

from cm_guard import secrets
from cm_guard.base.content_cache import ContentCache
from cm_guard.base.progress import Steps
from cm_guard.git.history import History
from cm_guard.git.objects import Change
from cm_guard.git.project import Project
from cm_guard.notes.kinds import Note
from cm_guard.source.file import Source
from cm_guard.staleness.history.on_disk import OnDisk, look_up
from cm_guard.staleness.history.snapshot import NoteLine, Written
from cm_guard.staleness.model import Claim
from cm_guard.staleness.parsed_note import parsed
from cm_guard.staleness.reading import purpose

# Several steps look at the same changes, so this much of them stays in memory.
_KEPT_BYTES = 8 * 2**20


class Branch:
    def __init__(
        self, project: Project, history: History, notes: Iterable[Note], steps: Steps | None = None
    ) -> None:
        self.steps = steps or Steps()
        self.project = project
        self.history = history
        self.cache = ContentCache(project.common_dir)
        current = (n for n in notes if not purpose.is_superseded(n, lambda: history.files))
        self.notes = {own.note.path: own for own in parsed(current, self.cache)}
        self.claims = [claim for note in self.notes.values() for claim in note.claims]
        self.written: dict[NoteLine, Written] = {}  # what `line_origin` has dated so far
        # What a cached result must ask again: the paths that were looked for in the worktree,
        self.looked_up: dict[str, OnDisk] = {}
        # and the claims that were found broken, each with whether its verdict expires soon.
        self.broken: dict[Claim, bool] = {}
        # Many findings name the same commit.
        self.redact, self.redact_all = cache(secrets.redact), cache(secrets.redact_all)
        self._kept: dict[tuple[str, str], Source | None] = {}
        self._kept_bytes = 0

    def read(self, versions: Iterable[tuple[str, str]]) -> Iterator[Source | None]:
        """Yield the file for each path and id: empty for the id "", None if it can't be read."""
        wanted, asked = tee(versions)
        contents = self.history.objects.contents(blob for _, blob in asked)
        for (path, _), data in zip(wanted, contents, strict=True):
            self.steps.pulse()
            yield None if data is None else Source(path, data, self.cache)

    def current(self, path: str) -> Source:
        """Return a file as it is at the top, and an empty one if it isn't there."""
        return next(self.read([(path, self.history.files.get(path, ""))])) or Source(path, b"")

    def on_disk(self, paths: Iterable[str]) -> dict[str, OnDisk]:
        found = look_up(self.project, paths)
        self.looked_up |= found
        if self.history.tip == self.project.head:
            return found
        # A file that the checked-out branch tracks says nothing of another branch.
        others = [path for path in found if found[path].is_in_head]
        return found | {path: found[path]._replace(exists=False, is_file=False) for path in others}

    def edits(self, changes: Iterable[Change]) -> Iterator[tuple[Source, Source]]:
        """Yield each file before and after its change, unless one side can't be read."""
        listed = list(changes)
        for start in range(0, len(listed), 15):
            batch = listed[start : start + 15]
            if self._kept_bytes > _KEPT_BYTES:
                self._kept, self._kept_bytes = {}, 0
            kept = self._kept
            versions = dict.fromkeys((c.path, blob) for c in batch for blob in (c.old, c.new))
            unread = [version for version in versions if version not in kept]
            for version, source in zip(unread, self.read(unread), strict=True):
                kept[version] = source
                self._kept_bytes += len(source.data) if source else 0
            for path, old, new in batch:
                if (before := kept[path, old]) and (after := kept[path, new]):
                    yield before, after
