"""Which lines of a brief are stale, cached so that a save doesn't read history again."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError
from cm_guard.contexts import kept_marks
from cm_guard.contexts.kept_marks import Key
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
    """One note at one commit: a checksum of its answers, its lines, and their marks.

    The errors hold for good, and the reviews `until` a time.
    """

    until: int
    answers: bytes
    lines: set[Key]
    marks: dict[Key, str]


def stale_lines(
    project: Project, state: State, notes: Sequence[Note], *, renew_reviews: bool
) -> Marks:
    if not project.head or project.shallow:
        return {}
    cached = kept_marks.at(state, project.head)
    known = {path: _Checked(*fields) for path, fields in cached.items()}
    now = int(time.time())
    if renew_reviews:
        known = {path: entry for path, entry in known.items() if entry.until > now}
    keys = {note.path: _line_keys(note) for note in notes}
    outdated = [
        note
        for note in notes
        if not _holds(project, note, keys[note.path], known.get(note.path), renew_reviews)
    ]
    for note in outdated:
        known[note.path] = _Checked(sys.maxsize, _answers(project, note), set(keys[note.path]), {})
    # A line that was written at this very commit can't be stale.
    if doubtful := [note for note in outdated if _has_older(project, note, keys[note.path])]:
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
                label = kept_marks.ERROR if finding.level == "error" else kept_marks.REVIEW
                cause = f" in {finding.commit[:8]}" if finding.commit else ""
                mark = f"{label}: {finding.message}{cause}"
                if finding.rule == "possibly-changed":
                    known[finding.path] = known[finding.path]._replace(until=now + _PASSING)
                known[finding.path].marks.setdefault(keys[finding.path][finding.line - 1], mark)
    cache.keep(state.marks, project.head, {path: tuple(entry) for path, entry in known.items()})
    return {
        path: {
            n: known[path].marks[line]
            for n, line in enumerate(lines, 1)
            if line in known[path].marks
        }
        for path, lines in keys.items()
        if path in known
    }


def _line_keys(note: Note) -> list[Key]:
    """Twins are numbered, as one may be stale and the other in a log."""
    ids = [origins.line_id(line) for line in split_lines(note.text)]
    total, seen = Counter(ids), Counter[str]()
    keys = []
    for line_id in ids:
        seen[line_id] += 1
        if line_id == _BLANK:
            keys.append((line_id, 1, 1))
        else:
            keys.append((line_id, seen[line_id], total[line_id]))
    return keys


def _holds(
    project: Project, note: Note, keys: list[Key], checked: _Checked | None, renew_reviews: bool
) -> bool:
    if not checked or checked.answers != _answers(project, note):
        return False
    if note.kind != "context":
        # An edit, such as `status: done`, can end other lines' errors. A new line has none.
        has_errors = kept_marks.has_errors(checked.marks)
        return set(keys) == checked.lines or not (has_errors or renew_reviews)
    # A sync or a restore brings old lines into a context.
    return not _has_older(project, note, list(set(keys) - checked.lines))


def _has_older(project: Project, note: Note, keys: list[Key]) -> bool:
    if note.kind != "context":
        return True
    table = Context(note.file.parent).origins()
    rows = (table.get(line_id) for line_id, _, _ in keys)
    return any(row and row.commit != project.head for row in rows)


def _answers(project: Project, note: Note) -> bytes:
    beside = note.file.with_name(layout.ACKS)
    return cache.checksum(
        cache.content(beside if note.kind == "context" else project.root / layout.PROJECT_ACKS)
    )
