"""Answering findings: `cm ack` says that a line is still true, and `--fix` makes it true."""

import time
from collections import defaultdict
from collections.abc import Sequence

from cm_guard.base import atomic, files, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note, is_markdown
from cm_guard.staleness import acks, rewriting
from cm_guard.staleness.acks import Ack
from cm_guard.staleness.findings import unanswered
from cm_guard.staleness.history import period
from cm_guard.staleness.history.branches import branches
from cm_guard.staleness.inquiry import Inquiry, Issue
from cm_guard.staleness.line_numbers import moved_lines
from cm_guard.staleness.pages import PROJECT_ACKS, Page, ack_name, read_acks
from cm_guard.staleness.reviews import reviews

_LOCK = "cm-answers.lock"


def ack(project: Project, note: Note, line: int | None, window: period.Window) -> str:
    """Answer what is said of a note or one of its lines, committed or not.

    Return the name of the file that holds the answers, or "" if there was nothing to answer.
    """
    period.require_history(project)
    page = Page(note)
    count = len(page.document.lines)
    if line is not None and not 0 < line <= count:
        raise CmError(f"{note.path} has no line {line}", fix=f"name a line from 1 to {count}")
    issues = [issue for issue in _open(project, page, window) if line in (None, issue.line)]
    today = time.strftime("%Y-%m-%d", time.gmtime())
    given = {page.answer(issue.line, issue.text, issue.state) for issue in issues}
    whole = {Ack(ack_name(note))} if line is None and note.kind == "handoff" else set()
    if not given and not whole:
        return ""
    context = note.kind == "context"
    file = (
        note.file.with_name(layout.ACKS) if context else paths.writable(project.root, PROJECT_ACKS)
    )
    with atomic.Lock(project.common_dir / _LOCK):
        kept = [] if file.is_symlink() else read_acks(file)
        kept = [old for old in kept if old._replace(date="") not in given | whole]
        atomic.write(file, acks.render([*kept, *(a._replace(date=today) for a in given | whole)]))
    return str(file) if context else PROJECT_ACKS


def _open(project: Project, page: Page, window: period.Window) -> list[Issue]:
    """Return the unanswered issues as of HEAD, of the index, and of the worktree."""
    found = []
    states = [None] + [
        worktree.uncommitted(project.git, staged=staged)
        for staged in ((True, False) if project.head else ())
    ]
    for pending in (state for state in states if state != []):
        for ref, history, notes in branches(project, [page.note], pending):
            inquiry = Inquiry(history, notes)
            if pending is None:
                recent = period.length(history, ref, window)
                issues = inquiry.standing(recent, window.base)
                issues += reviews(inquiry, recent)
            else:
                issues = inquiry.pending() + reviews(inquiry, 1) if history.pending else []
            found += unanswered(project, inquiry, issues)
    return found


def fix(project: Project, notes: Sequence[Note], window: period.Window) -> list[Issue]:
    """Rewrite renamed paths and moved line numbers, and return what was rewritten."""
    period.require_history(project)
    done: list[Issue] = []
    for ref, history, group in branches(project, [n for n in notes if is_markdown(n.file.name)]):
        inquiry = Inquiry(history, group)
        issues = inquiry.standing(period.length(history, ref, window), window.base)
        issues += moved_lines(inquiry, None, tuple(issue for issue in issues if issue.rewrite))
        lines: dict[str, dict[int, list[Issue]]] = defaultdict(lambda: defaultdict(list))
        for issue in unanswered(project, inquiry, issues):
            lines[issue.note][issue.line].append(issue)
        for note, found in lines.items():
            done += _rewrite(project, inquiry.pages[note].note, found)
    return done


def _rewrite(project: Project, note: Note, lines: dict[int, list[Issue]]) -> list[Issue]:
    document, done = Document(note.text), []
    for line, issues in lines.items():
        # A rewritten line counts as new, which would clear an error that is left in it.
        if any(not issue.rewrite and issue.verdict.level == "error" for issue in issues):
            continue
        sure = [issue for issue in issues if issue.rewrite]
        text = rewriting.replaced(document.lines[line - 1], {i.text: i.rewrite for i in sure})
        if text:
            document.lines[line - 1] = text
            done += sure
    with atomic.Lock(project.common_dir / _LOCK):
        if not done or files.read(note.file) != note.text:
            return []
        atomic.write(note.file, "\ufeff" * note.text.startswith("\ufeff") + "".join(document.lines))
    return done
