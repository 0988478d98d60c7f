"""Telling cheaply that a commit is harmless: it weakens nothing that a note refers to.

The watch list has each note's references under their words. A commit that removes none of those
words is harmless, and for any other the references under them are sifted. The secret gate never
depends on the list.
"""

import os

from cm_guard.base import atomic, cache, layout
from cm_guard.base.words import among, path_key
from cm_guard.contexts.state import Record, State
from cm_guard.git import diffs
from cm_guard.git.diffs import Diff
from cm_guard.hooks.fast import reach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cm_guard.staleness.watched import Table

# More changes than this go straight to the check, which takes no lock and reads files one by one.
_MOST_SIFTED = 120
# An added line with one of these can take code away without changing it.
_OPENERS = (b"/*", b"<!--", b'"""', b"'''")


class WatchList:
    """A cache of the worktree's, for the project's notes and the context in use."""

    def __init__(self, state: State) -> None:
        self._file = f"{state.git_dir}/{layout.WATCH}"
        kept = cache.load(self._file)
        if kept.get("by") != cache.installation():
            kept = {}
        # For each path, a checksum of its text, and its table.
        self._known: dict[str, tuple[bytes, Table]] = kept.get("known", {})
        self._listing = _listing(state)
        # The project's notes, or None if they must be listed again. An edit can import another.
        self.notes: list[str] | None = kept.get("notes")
        if self._listing != kept.get("listing") or self.lacks(self.notes or []):
            self.notes = None
        self.contexts = contexts(state.git_dir)

    def lacks(self, paths: list[str]) -> list[str]:
        """Return those of some notes that are not known as they lie."""
        return [p for p in paths if p not in self._known or self._known[p][0] != _checksum(p)]

    @property
    def is_current(self) -> bool:
        return self.notes is not None and not self.lacks(self.contexts)

    @property
    def tables(self) -> "dict[str, Table]":
        return {path: self._known[path][1] for path in (*(self.notes or ()), *self.contexts)}

    def learn(self, path: str, table: "Table") -> None:
        self._known[path] = (_checksum(path), table)

    def save(self) -> None:
        known = {path: self._known[path] for path in (*(self.notes or ()), *self.contexts)}
        fields = {"listing": self._listing, "notes": self.notes, "known": known}
        cache.dump(self._file, {"by": cache.installation(), **fields})


def contexts(git_dir: atomic.StrPath) -> list[str]:
    """Return the file of the context in use, unless that is another project's."""
    record = Record(git_dir)
    is_own = record.context and record.context.startswith(record.project)
    return [os.path.join(record.context, layout.CONTEXT)] if is_own else []


def _checksum(path: str) -> bytes:
    return cache.seal(cache.content(path))


def _listing(state: State) -> bytes:
    """Return a checksum that changes when one of the project's notes comes or goes."""
    untracked = reach.maybe_guarded(state.reach[0], diffs.untracked())
    return cache.seal(ascii([state.guarded, untracked, _checksum(layout.SETTINGS)]).encode())


class Removals:
    """What a commit takes away. It is false if that is nothing that a note could refer to.

    For a change that is too large to sift, this raises OSError or LookupError.
    """

    def __init__(self, diff: Diff) -> None:
        if len(diff.changes) - len(diff.added) > _MOST_SIFTED:
            raise LookupError("too many changes")
        self._deleted = diff.deleted
        self._edits = diff.edits()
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
    """Return the old text in which a reference may have been lost, without loading the rules."""
    if layout.is_markdown(path):
        return b"\n".join(_link_targets(old) - _link_targets(new))
    surplus: dict[bytes, int] = {}
    for side, step in ((old, 1), (new, -1)):
        for line in side.split(b"\n"):
            surplus[line] = surplus.get(line, 0) + step
    removed = [line for line, count in surplus.items() if count > 0]
    added = b"\n".join(line for line, count in surplus.items() if count < 0)
    # A member can go to another class with its lines unchanged.
    if new.count(b"class ") > 1 or any(opener in added for opener in _OPENERS):
        return old
    return b"\n".join(removed)


def _link_targets(page: bytes) -> set[bytes]:
    """Return the lines that may be a heading, underlined or not, or hold an anchor."""
    lines = page.splitlines()
    return {
        line
        for line, below in zip(lines, [*lines[1:], b""], strict=False)
        if b"#" in line or b'"' in line or (below.strip() and not below.strip(b"=- \t"))
    }


def is_harmless(state: State, diff: Diff) -> bool:
    if not (removals := Removals(diff)):
        return True
    watched = WatchList(state)
    return watched.is_current and not removals.weaken_any(watched.tables)
