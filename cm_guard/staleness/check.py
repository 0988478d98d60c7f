"""Finding the lines of notes that commits have made untrue. Checking records nothing."""

from collections.abc import Callable, Sequence

from cm_guard.base.finding import Finding
from cm_guard.git import worktree
from cm_guard.git.objects import Change
from cm_guard.git.project import Project
from cm_guard.notes.kinds import Note
from cm_guard.staleness.history import period
from cm_guard.staleness.history.branches import branches
from cm_guard.staleness.history.period import Window, window

__all__ = ["Progress", "Window", "check", "errors", "staged", "window"]

Progress = Callable[[int, int], None]
"""Is told how many steps are done, and how many there are."""

_STEPS = 5


def check(
    project: Project,
    notes: Sequence[Note],
    window: Window,
    *,
    new_only: bool = False,
    progress: Progress | None = None,
) -> list[Finding]:
    """Return the errors, and for each note at most one finding to review."""
    period.require_history(project)
    done = 0

    def step() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, max(done + 1, _STEPS + 1))

    found: list[Finding] = []
    for ref, history, group in branches(project, notes):
        recent = period.length(history, ref, window)
        if new_only and not recent:
            continue

        from cm_guard.staleness.findings import findings
        from cm_guard.staleness.inquiry import Inquiry
        from cm_guard.staleness.reviews import reviews

        inquiry = Inquiry(history, group, step)
        issues = (inquiry.new if new_only else inquiry.standing)(recent, window.base)
        step()
        found += findings(project, inquiry, issues + reviews(inquiry, recent), recent)
    return found


def errors(project: Project, notes: Sequence[Note], base: str | None = None) -> list[Finding]:
    """Return the standing errors that the clone's history shows, or only those since `base`."""
    return _errors(project, notes, None, base)


def staged(project: Project, notes: Sequence[Note]) -> list[Finding]:
    """Return the errors that committing the index would cause."""
    changes = worktree.uncommitted(project.git, staged=True) if notes and project.head else []
    return _errors(project, notes, changes) if changes else []


def _errors(
    project: Project, notes: Sequence[Note], pending: list[Change] | None, base: str | None = None
) -> list[Finding]:
    found: list[Finding] = []
    for _, history, group in branches(project, notes, pending):
        if pending and not history.pending:
            continue

        from cm_guard.staleness.findings import findings
        from cm_guard.staleness.inquiry import Inquiry

        inquiry = Inquiry(history, group)
        if base:
            issues = inquiry.new(recent := history.since_commit(base), base)
        else:
            issues, recent = (inquiry.pending(), 1) if pending else (inquiry.standing(), 0)
        broken = [issue for issue in issues if issue.verdict.level == "error"]
        found += findings(project, inquiry, broken, recent or None)
    return found
