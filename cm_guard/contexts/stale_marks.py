"""Which lines of a brief are stale, cached so that a save doesn't read history again."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError
from cm_guard.contexts.state import State
from cm_guard.git.project import Project
from cm_guard.notes import origins
from cm_guard.notes.document import split_lines
from cm_guard.notes.kinds import Note
from cm_guard.store.context import Context

# For each note's path, what to say of each stale line, by its number from 1.
Marks = dict[str, dict[int, str]]

# For how many seconds a review that passes with the window is trusted.
_PASSING = 600
_BLANK = origins.line_id("")


class _Checked(NamedTuple):
    """One note at one commit: a checksum of its answers, its lines' ids, and their marks by id.

    The errors hold for good, and the reviews `until` a time. That is 0 if they are the parent's.
    """

    until: int
    answers: bytes
    lines: set[str]
    marks: dict[str, str]


def stale_lines(
    project: Project, state: State, notes: Sequence[Note], *, renew_reviews: bool
) -> Marks:
    if not project.head or project.shallow:
        return {}
    cached = cache.checked(
        state.marks.get(project.head), dict[str, tuple[int, bytes, set[str], dict[str, str]]]
    )
    known = {path: _Checked(*fields) for path, fields in cached.items()}
    now = int(time.time())
    if renew_reviews:
        known = {path: entry for path, entry in known.items() if entry.until > now}
    ids = {note.path: _line_keys(note) for note in notes}
    outdated = [
        note
        for note in notes
        if not _holds(project, note, ids[note.path], known.get(note.path), renew_reviews)
    ]
    for note in outdated:
        known[note.path] = _Checked(sys.maxsize, _answers(project, note), set(ids[note.path]), {})
    # A line that was written at this very commit can't be stale.
    if doubtful := [note for note in outdated if _has_older(project, note, ids[note.path])]:
        from cm_guard.staleness import check
        from cm_guard.staleness.history.window import window_of

        try:
            findings = check.errors_and_reviews(project, doubtful, window_of(project))
        except CmError:
            # `cm stale` says why; a brief without marks beats none. The next one tries again.
            findings = []
            for note in doubtful:
                del known[note.path]
        for finding in findings:
            if finding.line:
                label = "STALE" if finding.level == "error" else "REVIEW"
                cause = f" in {finding.commit[:8]}" if finding.commit else ""
                mark = f"{label}: {finding.message}{cause}"
                if finding.rule == "possibly-changed":
                    known[finding.path] = known[finding.path]._replace(until=now + _PASSING)
                known[finding.path].marks.setdefault(ids[finding.path][finding.line - 1], mark)
    cache.keep(state.marks, project.head, {path: tuple(entry) for path, entry in known.items()})
    return {
        path: {
            n: known[path].marks[line]
            for n, line in enumerate(lines, 1)
            if line in known[path].marks
        }
        for path, lines in ids.items()
        if path in known
    }


def _line_keys(note: Note) -> list[str]:
    """Return each line's id. Twins are numbered, as one may be stale and the other in a log."""
    ids = [origins.line_id(line) for line in split_lines(note.text)]
    total, seen = Counter(ids), Counter[str]()
    keys = []
    for name in ids:
        seen[name] += 1
        is_twin = total[name] > 1 and name != _BLANK
        keys.append(f"{name} {seen[name]} of {total[name]}" if is_twin else name)
    return keys


def _holds(
    project: Project, note: Note, ids: list[str], checked: _Checked | None, renew_reviews: bool
) -> bool:
    if not checked or checked.answers != _answers(project, note):
        return False
    if note.kind != "context":
        # An edit, such as `status: done`, can end other lines' errors. A new line has none.
        has_errors = any(mark.startswith("STALE") for mark in checked.marks.values())
        return set(ids) == checked.lines or not (has_errors or renew_reviews)
    # A sync or a restore brings old lines into a context.
    return not _has_older(project, note, list(set(ids) - checked.lines))


def _has_older(project: Project, note: Note, ids: list[str]) -> bool:
    if note.kind != "context":
        return True
    table = Context(note.file.parent).origins()
    rows = (table.get(key.partition(" ")[0]) for key in ids)
    return any(row and row.commit != project.head for row in rows)


def _answers(project: Project, note: Note) -> bytes:
    beside = note.file.with_name(layout.ACKS)
    return cache.checksum(
        cache.content(beside if note.kind == "context" else project.root / layout.PROJECT_ACKS)
    )
