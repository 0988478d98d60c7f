"""Telling cheaply that a commit is harmless: it weakens nothing that a note refers to.

The watch list has each note's references under their words. A commit that removes none of those
words is harmless, and for any other the references under them are sifted. The secret gate never
depends on the list.
"""

import os

from cm_guard.base import cache, layout
from cm_guard.base.words import among, path_key, words
from cm_guard.contexts.state import Record, State
from cm_guard.git import staged as git_staged
from cm_guard.git.staged import Staged
from cm_guard.hooks.fast import reach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cm_guard.staleness.watched import Table

# More changes than this go straight to the check, which takes no lock and reads files one by one.
_MOST_SIFTED = 120
# An added line with one of these can take code away without changing it.
_OPENERS = (b"/*", b"<!--", b'"""', b"'''")


class WatchList:
    """A cache of the worktree's. Its `tables` hold only while it `is_current`."""

    def __init__(self, state: State) -> None:
        self._file = f"{state.git_dir}/{layout.WATCH}"
        kept = cache.load(self._file)
        if kept.get("by") != cache.installation():
            kept = {}
        # For each note's path, a checksum of its text, and its table.
        self._notes: dict[str, tuple[bytes, Table]] = kept.get("notes", {})
        self._listing = _listing(state)
        self.is_current = self._listing == kept.get("listing") and all(map(self.has, self._notes))

    def has(self, path: str) -> bool:
        """Return whether a note is known as it lies."""
        return path in self._notes and self._notes[path][0] == cache.seal(cache.content(path))

    @property
    def tables(self) -> "dict[str, Table]":
        return {path: table for path, (_, table) in self._notes.items()}

    def renew(self, paths: list[str], tables: "dict[str, Table]") -> None:
        """Watch these notes from now on, given the table of each that it doesn't have."""
        self._notes |= {path: (cache.seal(cache.content(path)), tables[path]) for path in tables}
        self._notes = {path: self._notes[path] for path in paths}

    def save(self) -> None:
        fields = {"by": cache.installation(), "listing": self._listing, "notes": self._notes}
        cache.dump(self._file, fields)


def _listing(state: State) -> bytes:
    """Return a checksum that changes when a note comes or goes."""
    untracked = reach.maybe_guarded(state.reach[0], git_staged.untracked())
    settings, context = cache.content(layout.SETTINGS), Record(state.git_dir).context
    return cache.seal(ascii([state.guarded, untracked, settings, context]).encode())


class Removals:
    """What a commit takes away. It is false if that is nothing that a note could refer to."""

    def __init__(self, staged: Staged) -> None:
        if len(staged.changes) - len(staged.added) > _MOST_SIFTED:
            raise LookupError("too many changes")
        self._deleted = staged.deleted
        self._edits = staged.edits()
        at_risk = {path: _at_risk(path, old, new) for path, old, new in self._edits}
        self._texts = {path: text for path, text in at_risk.items() if text}

    def __bool__(self) -> bool:
        return bool(self._deleted or self._texts)

    def weaken_any(self, tables: "dict[str, Table]") -> bool:
        keys: set[bytes] = set().union(*tables.values())
        code = b"\n".join(
            text for path, text in self._texts.items() if not layout.is_markdown(path)
        )
        # A link to a heading stands under the path of its page.
        is_cited = among(keys, code) or keys.intersection(map(path_key, self._texts))
        if not keys or not (is_cited or self._deleted):
            return False
        from cm_guard.source.file import Source
        from cm_guard.staleness import watched

        edits = [(Source(path, old), Source(path, new)) for path, old, new in self._edits]
        return bool(watched.weakened(tables, self._deleted, edits))


def _at_risk(path: str, old: bytes, new: bytes) -> bytes:
    """Return all that `Source.lines_missing_from` may find. Loading that takes longer."""
    surplus: dict[bytes, int] = {}
    for side, step in ((old, 1), (new, -1)):
        for line in side.split(b"\n"):
            surplus[line] = surplus.get(line, 0) + step
    removed = [line for line, count in surplus.items() if count > 0]
    if layout.is_markdown(path):
        return b"\n".join(line for line in removed if line.startswith(b"#"))
    added = b"\n".join(line for line, count in surplus.items() if count < 0)
    # A member can go to another class with its lines unchanged.
    if new.count(b"class ") > 1 or any(opener in added for opener in _OPENERS):
        return old
    return b"\n".join(removed)


def nothing_to_check(state: State, head: str, staged: Staged) -> bool:
    if removals := Removals(staged):
        watched = WatchList(state)
        if not watched.is_current or removals.weaken_any(watched.tables):
            return False
    tell_post_commit(state, head, staged)
    return True


def tell_post_commit(state: State, head: str, staged: Staged) -> None:
    """Record that the commit being made breaks no note."""
    state.harmless = "" if _adds_a_named_file(state, head, staged) else _commit_being_made(head)


def _adds_a_named_file(state: State, head: str, staged: Staged) -> bool:
    """A new file can be what a to-do asks for, which the brief should then mark."""
    if not staged.added:
        return False
    # The notes of the brief are those that have marks.
    said = b"\n".join(map(cache.content, cache.checked(state.marks.get(head), dict[str, object])))
    names = {os.fsencode(path.rpartition("/")[2]) for path in staged.added}
    stems = {name.partition(b".")[0] for name in names}
    return any(name in said for name in names) or not stems.isdisjoint(words(said))


def _commit_being_made(parent: str | None) -> str:
    """Return a name for a commit that is the same in its pre-commit and its post-commit hook."""
    # Git gives both hooks of one commit the same date, which tells an aborted commit from this.
    date = os.environ.get("GIT_AUTHOR_DATE")
    return f"{parent} {date}" if date else ""


def carry_marks_over(state: State, commit: str) -> bool:
    """If the commit just made was harmless, let its parent's marks stand for it too.

    Their reviews count as out of date, so the next command that makes a brief works them out.
    """
    parent = state.shown.commit if state.shown else None
    harmless, state.harmless = state.harmless, ""
    if not parent or not harmless or harmless != _commit_being_made(parent):
        return False
    # The fields are those of contexts/stale_marks.py, which is too slow to import here.
    notes = cache.checked(
        state.marks.get(parent), dict[str, tuple[int, bytes, set[str], dict[str, str]]]
    )
    # Any commit can put back what an error misses.
    if any(mark.startswith("STALE") for *_, marks in notes.values() for mark in marks.values()):
        return False
    cache.keep(state.marks, commit, {path: (0, *entry[1:]) for path, entry in notes.items()})
    return True
