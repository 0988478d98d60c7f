"""Telling cheaply that a commit is harmless: it removes no word that a note cites.

The cited words are cached. The secret gate never depends on them.
"""

import os

from cm_guard.base import cache, layout
from cm_guard.base.words import words
from cm_guard.contexts.state import Record, State
from cm_guard.git import quick

# Stands among the removed words for a block comment that the change opens.
_OPENS_COMMENT = b"/*"


def nothing_to_check(state: State, head: str, staged: list[tuple[str, str]]) -> bool:
    if any(layout.is_markdown(path) for _, path in staged):
        return False
    removed = removed_words(staged)
    if removed and (not is_current(state) or cites_any(state, removed)):
        return False
    if adds_a_cited_file(state, staged):
        return False
    state.harmless = commit_being_made(head)
    return True


def adds_a_cited_file(state: State, staged: list[tuple[str, str]]) -> bool:
    """A new file can be what a to-do asks for, which the brief should then mark."""
    names = [os.fsencode(path.rpartition("/")[2]) for status, path in staged if status == "A"]
    context = cache.content(_context_file(state)) if names else b""
    stems = {name.partition(b".")[0] for name in names} - {b""}
    return any(name in context for name in names) or cites_any(state, stems)


def removed_words(staged: list[tuple[str, str]]) -> set[bytes]:
    """Return the words of the staged change's removed lines and deleted paths."""
    if all(status == "A" or (status == "M" and layout.is_markdown(p)) for status, p in staged):
        return set()
    deleted = [os.fsencode(path) for status, path in staged if status == "D"]
    lines = quick.staged_removals()
    found = set(words(b" ".join([lines, *deleted])))
    return found | {_OPENS_COMMENT} if b"\n+" in b"\n" + lines else found


def remember(state: State, notes: list[str], cited: set[str]) -> None:
    """Cache the words that these notes cite. `notes` are paths from the root, or in full."""
    state.watch = (notes, _checksum(state, notes), "\n".join(cited).encode())


def is_current(state: State) -> bool:
    notes, checksum, _ = state.watch
    return checksum == _checksum(state, notes)


def cites_any(state: State, removed: set[bytes]) -> bool:
    _, _, cited = state.watch
    return _OPENS_COMMENT in removed or not removed.isdisjoint(cited.split(b"\n"))


def _checksum(state: State, notes: list[str]) -> bytes:
    texts = map(cache.content, [layout.SETTINGS, _context_file(state), *notes])
    return cache.checksum(b"\0".join([state.guarded, *texts]))


def _context_file(state: State) -> str:
    return f"{(state.shown or Record(state.git_dir)).context}/{layout.CONTEXT}"


def commit_being_made(parent: str | None) -> str:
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
    if not parent or not harmless or harmless != commit_being_made(parent):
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
