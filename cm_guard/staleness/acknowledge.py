"""`cm ack`: recording that a line which is reported is still true."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from functools import cache

from cm_guard.base import atomic, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.git import worktree
from cm_guard.git.objects import Change
from cm_guard.git.project import Project
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.staleness import acks, findings, full_check
from cm_guard.staleness.acks import Ack
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.grouping import by_branch
from cm_guard.staleness.history.window import Window, commits_in, require_history
from cm_guard.store import Store


def ack(project: Project, asked: list[tuple[Note, set[int]]], window: Window) -> list[bool]:
    """Answer what is said of some lines of each note, or with no lines, of all.

    Return for each whether there was anything. One wrong line's number records nothing at all.
    """
    require_history(project)
    for note, lines in asked:
        count = len(Document(note.text).lines)
        if wrong := sorted(line for line in lines if not 0 < line <= count):
            raise CmError(
                f"{note.path} has no line {wrong[0]}", fix=f"name a line from 1 to {count}"
            )
    reported = cache(lambda note: list(_open(project, note, window)))
    answers = []
    for note, lines in asked:
        given = {answer for at, answer in reported(note) if not lines or at in lines}
        if not lines and note.kind == "handoff":
            given.add(Ack(acks.ack_name(note)))
        if given:
            _record(project, note, given)
        answers.append(bool(given))
    return answers


def _open(project: Project, note: Note, window: Window) -> Iterator[tuple[int, Ack]]:
    """Yield the lines and answers of what is reported, or would be once all is committed."""
    states: list[list[Change] | None] = [None]
    if project.head:
        for staged in (True, False):
            changes = worktree.uncommitted(project.git, staged=staged)
            if changes and changes not in states:
                states.append(changes)
    for pending in states:
        for ref, history, notes in by_branch(project, [note], pending):
            branch = Branch(project, history, notes)
            new_commits = 1 if pending else commits_in(history, ref, window)
            problems = full_check.problems(branch, new_commits, window.base, new_only=bool(pending))
            for problem in findings.unanswered(branch, problems):
                yield problem.line, findings.answer_to(branch, problem)


def _record(project: Project, note: Note, given: set[Ack]) -> None:
    today = time.strftime("%Y-%m-%d", time.gmtime())
    if note.kind == "context":
        file = note.file.with_name(layout.ACKS)
    else:
        file = paths.writable(project.root, layout.PROJECT_ACKS)
    # A sync writes a context's answers too.
    of_store = Store(project.store_home).locked() if note.kind == "context" else nullcontext()
    with atomic.Lock(project.common_dir / layout.ANSWERS_LOCK), of_store:
        old = [] if file.is_symlink() else acks.read_acks(file)
        kept = [answer for answer in old if answer._replace(date="") not in given]
        text = acks.render([*kept, *(answer._replace(date=today) for answer in given)])
        atomic.write(file, text)
