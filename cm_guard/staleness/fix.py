"""`cm stale --fix`: rewriting the lines for which there is one sure answer."""

from collections.abc import Sequence
from itertools import groupby

from cm_guard.base import atomic, files, layout
from cm_guard.git.project import Project
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.staleness import broken
from cm_guard.staleness.findings import Problem, unanswered
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.grouping import by_branch
from cm_guard.staleness.history.window import Window, commits_in, require_history
from cm_guard.staleness.reviews import line_numbers
from cm_guard.staleness.rewriting import rewritten
from cm_guard.store.notes import rewrite


def fix(project: Project, notes: Sequence[Note], window: Window) -> list[Problem]:
    """Rewrite what has one sure answer, and return what was rewritten."""
    require_history(project)
    done: list[Problem] = []
    for ref, history, group in by_branch(
        project, [n for n in notes if layout.is_markdown(n.file.name)]
    ):
        branch = Branch(project, history, group)
        problems = broken.problems(branch, commits_in(history, ref, window), window.base)
        problems += line_numbers.moved(
            branch, None, [p for p in problems if p.verdict.new_path and p.verdict.rewrite]
        )
        for note, own in groupby(unanswered(branch, problems), key=lambda problem: problem.note):
            done += _fix_note(project, branch.notes[note].note, list(own))
    return done


def _fix_note(project: Project, note: Note, problems: list[Problem]) -> list[Problem]:
    lines, done = Document(note.text).lines, []
    for number, group in groupby(problems, key=lambda problem: problem.line):
        sure = [problem for problem in group if problem.verdict.rewrite]
        if sure and (text := rewritten(lines[number - 1], ((p.text, p.verdict) for p in sure))):
            lines[number - 1] = text
            done += sure
    with atomic.Lock(project.common_dir / layout.ANSWERS_LOCK):
        if not done or files.read(note.file) != note.text:
            return []
        rewrite(project, note, files.bom_of(note.text) + "".join(lines))
    return done


def old_text(problem: Problem) -> str:
    return problem.verdict.replaces or problem.text
