"""`cm stale --fix`: rewriting the lines for which there is one sure answer."""

import re
from collections.abc import Sequence
from itertools import groupby

from cm_guard.base import atomic, files
from cm_guard.git.project import Project
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note, is_markdown
from cm_guard.staleness import acks, broken
from cm_guard.staleness.findings import Problem, unanswered
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.grouping import by_branch
from cm_guard.staleness.history.window import Window, commits_in, require_history
from cm_guard.staleness.reviews import line_numbers
from cm_guard.store.notes import rewrite


def fix(project: Project, notes: Sequence[Note], window: Window) -> list[Problem]:
    """Rewrite renamed paths and moved line numbers, and return what was rewritten."""
    require_history(project)
    done: list[Problem] = []
    for ref, history, group in by_branch(project, [n for n in notes if is_markdown(n.file.name)]):
        branch = Branch(project, history, group)
        problems = broken.problems(branch, commits_in(history, ref, window), window.base)
        problems += line_numbers.moved(branch, None, [p for p in problems if p.verdict.rewrite])
        for note, own in groupby(unanswered(branch, problems), key=lambda problem: problem.note):
            done += _fix_note(project, branch.notes[note].note, list(own))
    return done


def _fix_note(project: Project, note: Note, problems: list[Problem]) -> list[Problem]:
    lines, done = Document(note.text).lines, []
    for number, group in groupby(problems, key=lambda problem: problem.line):
        on_line = list(group)
        sure = [problem for problem in on_line if problem.verdict.rewrite]
        # A rewritten line counts as new, which would clear an error that is left in it.
        if not sure or any(p.verdict.level == "error" and p not in sure for p in on_line):
            continue
        if text := _replaced(lines[number - 1], {p.text: p.verdict.rewrite for p in sure}):
            lines[number - 1] = text
            done += sure
    with atomic.Lock(project.common_dir / acks.LOCK):
        if not done or files.read(note.file) != note.text:
            return []
        rewrite(project, note, files.bom_of(note.text) + "".join(lines))
    return done


def _replaced(line: str, rewrites: dict[str, str]) -> str:
    """Return the line with each whole path or citation replaced, or "" if one isn't there."""
    either = "|".join(map(re.escape, sorted(rewrites, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./\\-])(?:{either})(?![\w/\\-]|\.\w)", re.ASCII)
    found = pattern.findall(line)
    if not all(any(text.startswith(old) for text in found) for old in rewrites):
        return ""
    return pattern.sub(lambda match: rewrites[match[0]], line)
