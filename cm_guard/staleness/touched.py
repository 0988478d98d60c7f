"""Which notes the latest commits may have touched, found without reading a note."""

import posixpath
from collections.abc import Mapping

from cm_guard.base.content_cache import ContentCache
from cm_guard.base.layout import is_markdown
from cm_guard.git.history import History
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code
from cm_guard.staleness import watched
from cm_guard.staleness.remembered import Judged, table_key

_MOST_SIFTED = 200


def notes_touched(
    history: History, age: int, judged: Mapping[str, Judged], cache: ContentCache
) -> set[str]:
    """Return the notes in which the newest `age` commits may have broken or mended something."""
    changes = [change for _, own in history.newest(age) for change in own.values()]
    tables = {path: cache.load(table_key(own.name)) for path, own in judged.items()}
    if len(changes) > _MOST_SIFTED or None in tables.values():
        return set(judged)
    read = [change for change in changes if is_code(change.path) or is_markdown(change.path)]
    sides = history.objects.contents(blob for change in read for blob in (change.old, change.new))
    edits = [(Source(c.path, next(sides) or b""), Source(c.path, next(sides) or b"")) for c in read]
    deleted = [change.path for change in changes if not change.new]
    came_or_went = [change.path for change in changes if not change.old or not change.new]

    found = watched.weakened(tables, deleted, edits)
    broken = set().union(*(own.mended_by for own in judged.values()))
    changed = watched.keys_in(broken, came_or_went, [*edits, *(pair[::-1] for pair in edits)])
    # A later page of a diary makes a log of an earlier one.
    folders = {posixpath.dirname(path) for path in came_or_went if is_markdown(path)}
    for path, own in judged.items():
        expires = any(own.broken.values())
        if expires or not changed.isdisjoint(own.mended_by) or posixpath.dirname(path) in folders:
            found.add(path)
    return found
