"""Which lines of a brief are stale, cached so that a save doesn't read history again."""

from collections.abc import Sequence
from typing import Any

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.notes import origins
from cm_guard.notes.document import split_lines
from cm_guard.notes.kinds import Note

# For each note's path, what to say of each stale line, by its number from 1.
Marks = dict[str, dict[int, str]]


def stale_lines(project: Project, state: dict[str, Any], notes: Sequence[Note]) -> Marks:
    if not project.head or project.shallow:
        return {}
    by_commit = state.setdefault("marks", {})
    known = by_commit.get(project.head, {})
    cache.keep(by_commit, project.head, known)
    ids = {note.path: [origins.line_id(line) for line in split_lines(note.text)] for note in notes}
    outdated = [note for note in notes if not _holds(project, note, ids[note.path], known)]
    for note in outdated:
        known[note.path] = (_answers(project, note), set(ids[note.path]), {})
    # A line that was written at this very commit can't be stale.
    if doubtful := [note for note in outdated if _has_older(project, note, ids[note.path])]:
        from cm_guard.staleness import check

        try:
            findings = check.errors(project, doubtful)
        except CmError:
            findings = []  # `cm stale` says why; a brief without marks beats none.
        for finding in (finding for finding in findings if finding.line):
            mark = f"{finding.message} in {(finding.commit or '')[:8]}"
            known[finding.path][2].setdefault(ids[finding.path][(finding.line or 1) - 1], mark)
    return {
        path: {n: known[path][2][name] for n, name in enumerate(lines, 1) if name in known[path][2]}
        for path, lines in ids.items()
    }


def _holds(project: Project, note: Note, ids: list[str], known: dict[str, Any]) -> bool:
    if note.path not in known or known[note.path][0] != _answers(project, note):
        return False
    # A sync or a restore brings old lines into a context; in the project, only a commit does.
    unseen = list(set(ids) - known[note.path][1])
    return note.kind != "context" or not _has_older(project, note, unseen)


def _has_older(project: Project, note: Note, ids: list[str]) -> bool:
    if note.kind != "context":
        return True
    table = origins.parse(cache.content(note.file.with_name(layout.ORIGINS)).decode("latin-1"))
    return any(name in table and table[name].commit != project.head for name in ids)


def _answers(project: Project, note: Note) -> bytes:
    beside = note.file.with_name(layout.ACKS)
    return cache.checksum(
        cache.content(beside if note.kind == "context" else project.root / layout.PROJECT_ACKS)
    )
