"""Results of earlier checks, which hold while all that they were made from is the same."""

from typing import Any, NamedTuple

from cm_guard.base import cache, content_cache, files, layout
from cm_guard.base.content_cache import ContentCache, Key
from cm_guard.git.project import Project
from cm_guard.notes.kinds import Note
from cm_guard.staleness.acks import Ack
from cm_guard.staleness.history.on_disk import OnDisk, look_up


class Judged(NamedTuple):
    """One note at one commit."""

    name: str  # from `remembered.name_of`
    errors: list[tuple[int, Ack]]  # each one's line, and what would answer it
    broken: dict[tuple[int, str], bool]  # as `Branch.broken`, by each claim's line and text
    sound: set[int]  # a checksum of each other claim, with its line's words
    mended_by: set[bytes]  # the keys of the broken claims, as in `watched.Table`


def table_key(name: str) -> Key:
    """Return the key under which a note's `watched.Table` is cached."""
    return ("watched", name)


def name_of(note: Note) -> str:
    """Return a name for all that judging reads of a note: its text, and what dates its lines."""
    origins = cache.content(note.file.with_name(layout.ORIGINS)) if note.kind == "context" else b""
    stamp = str(cache.stamp(note.file))
    return content_cache.digest(note.path, note.kind, note.text, stamp, files.lenient(origins))


class Kept(NamedTuple):
    """A result, with what the worktree said when it was made."""

    result: Any
    looked_up: dict[str, OnDisk]


def load(project: Project, key: Key) -> Kept | None:
    kept: Kept | None = ContentCache(project.common_dir).load(key)
    return kept if kept and look_up(project, kept.looked_up) == kept.looked_up else None


def store(project: Project, key: Key, kept: Kept) -> None:
    ContentCache(project.common_dir).store(key, kept)
