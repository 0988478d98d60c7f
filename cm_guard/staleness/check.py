"""The questions that commands and hooks ask. Most runs have nothing to judge, and load no rule."""

from collections.abc import Sequence
from typing import NamedTuple

from cm_guard.base.finding import Finding
from cm_guard.base.progress import Progress, Steps
from cm_guard.git import worktree
from cm_guard.git.history import History
from cm_guard.git.project import Project
from cm_guard.notes.kinds import Note
from cm_guard.staleness.history.grouping import by_branch
from cm_guard.staleness.history.window import Window, commits_in, require_history

_STEPS = 5


class _Asked(NamedTuple):
    new_commits: int
    base: str | None
    new_only: bool


def errors_and_reviews(
    project: Project,
    notes: Sequence[Note],
    window: Window,
    *,
    new_only: bool = False,
    progress: Progress | None = None,
) -> list[Finding]:
    """Return the errors, and each note's strongest reviews."""
    require_history(project)
    steps = Steps(progress, _STEPS)
    found: list[Finding] = []
    for ref, history, group in by_branch(project, notes):
        new_commits = commits_in(history, ref, window)
        if new_commits or not new_only:
            found += _findings(
                project, history, group, _Asked(new_commits, window.base, new_only), steps
            )
    return found


def _findings(
    project: Project, history: History, notes: list[Note], asked: _Asked, steps: Steps
) -> list[Finding]:
    from cm_guard.staleness import acks, remembered

    answers = repr([sorted(acks.answers(project, note)) for note in notes])
    key = ("findings", history.tip, repr(asked), answers, *map(remembered.name_of, notes))
    if kept := remembered.load(project, key):
        return list(kept.result)

    from cm_guard.staleness import findings, full_check
    from cm_guard.staleness.history.branch import Branch

    branch = Branch(project, history, notes, steps)
    problems = full_check.problems(branch, asked.new_commits, asked.base, new_only=asked.new_only)
    found = findings.findings(branch, problems, asked.new_commits)
    remembered.store(project, key, remembered.Kept(found, branch.looked_up))
    return found


def erring_lines(
    project: Project, notes: Sequence[Note], progress: Progress | None = None
) -> list[tuple[str, int]]:
    """Return the note and line of each error."""
    from cm_guard.staleness import acks, carrying

    require_history(project)
    found = set()
    for _, history, group in by_branch(project, notes):
        judged = carrying.errors(project, history, group, Steps(progress, _STEPS))
        for note in group:
            errors = judged[note.path].errors
            given = acks.answers(project, note) if errors else set()
            found |= {(note.path, n) for n, answer in errors if not acks.is_among(answer, given)}
    return sorted(found)


def errors(project: Project, notes: Sequence[Note], base: str) -> list[Finding]:
    """Return the errors of the commits since `base`."""
    found: list[Finding] = []
    for _, history, group in by_branch(project, notes):
        found += _errors(project, history, group, history.since_commit(base), base)
    return found


def staged(project: Project, notes: Sequence[Note]) -> list[Finding]:
    """Return the errors that committing the index would cause."""
    found: list[Finding] = []
    if notes and project.head and (changes := worktree.uncommitted(project.git, staged=True)):
        for _, history, group in by_branch(project, notes, changes):
            found += _errors(project, history, group, 1, None)
    return found


def _errors(
    project: Project, history: History, notes: list[Note], new_commits: int, base: str | None
) -> list[Finding]:
    from cm_guard.staleness import broken, findings
    from cm_guard.staleness.history.branch import Branch

    branch = Branch(project, history, notes)
    problems = broken.problems(branch, new_commits, base, new_only=True)
    certain = [problem for problem in problems if problem.verdict.level == "error"]
    return findings.findings(branch, certain, new_commits or None)
