"""Turning problems into findings: without those answered, with reviews grouped, and redacted."""

import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cm_guard import secrets
from cm_guard.base.finding import Finding
from cm_guard.git.history import PENDING
from cm_guard.git.log import Commit
from cm_guard.notes import origins
from cm_guard.staleness import acks
from cm_guard.staleness.acks import Ack
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.model import POSSIBLY_CHANGED, Verdict

_MOST_LISTED = 4
_redact = cache(secrets.redact)


class Problem(NamedTuple):
    """Something to say about the `text` on one line, with the commit behind it.

    `position` is where that landed, and `path` the file that it changed. For a review, `state`
    identifies the code that an answer accepts.
    """

    note: str
    line: int
    text: str
    verdict: Verdict
    commit: Commit
    position: int
    path: str = ""
    state: str = ""


def review(message: str) -> Verdict:
    return Verdict(POSSIBLY_CHANGED, message, "review")


def answer_to(branch: Branch, problem: Problem) -> Ack:
    """Return the entry, without its date, that answers a problem."""
    note = branch.notes[problem.note]
    line = origins.line_id(note.quote(problem.line))
    return Ack(acks.ack_name(note.note), line, _redact(problem.text), problem.state)


def unanswered(branch: Branch, problems: list[Problem]) -> list[Problem]:
    @cache
    def answers(note: str) -> set[Ack]:
        return read(acks.ack_file(branch.project, branch.notes[note].note))

    read = cache(lambda file: {ack._replace(date="") for ack in acks.read_acks(file)})
    in_order = sorted(problems, key=lambda problem: (problem.note, problem.line, problem.text))
    return [p for p in in_order if answer_to(branch, p) not in answers(p.note)]


def findings(branch: Branch, problems: list[Problem], new_commits: int | None) -> list[Finding]:
    """Without a count of `new_commits`, no finding is called new or old."""
    found = []
    with_errors = {(p.note, p.line) for p in problems if p.verdict.level == "error"}
    reviews: dict[str, list[Problem]] = defaultdict(list)
    for problem in unanswered(branch, problems):
        if problem.verdict.level == "error":
            error = _finding(branch, problem, _message(problem), new_commits)
            found.append(error.with_fix(_remedy(problem)))
        elif (problem.note, problem.line) not in with_errors and problem.position < (
            new_commits or 0
        ):
            reviews[problem.note].append(problem)
    for group in reviews.values():
        doubt = _finding(branch, group[0], _summary(group), new_commits)
        doubt = doubt._replace(rule=POSSIBLY_CHANGED.id, lead="possibly changed: ")
        found.append(doubt.with_fix("read the note again, then edit it or run `cm ack {note}`"))
    return found


def _finding(branch: Branch, problem: Problem, message: str, new_commits: int | None) -> Finding:
    landed, made = branch.history.at(problem.position) or problem.commit, problem.commit
    message = _redact(message)
    if landed.id != made.id:
        message += f" (merged commit {made.id[:7]} by {_redact(made.author)})"
    finding = Finding(
        check="stale",
        rule=problem.verdict.breakage.id,
        level=problem.verdict.level,
        path=problem.note,
        line=problem.line,
        reference=_redact(problem.text),
        message=message,
        fix="",
        new=None if new_commits is None else problem.position < new_commits,
        quote=branch.notes[problem.note].quote(problem.line),
    )
    if landed.id == PENDING:
        return finding
    date = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(landed.time))
    author, subject = _redact(landed.author), _redact(landed.subject)
    return finding._replace(commit=landed.id, author=author, date=date, subject=subject)


def _message(problem: Problem) -> str:
    verb, message = problem.verdict.breakage.verb, problem.verdict.message
    if problem.commit.id != PENDING:
        return message
    note = Path(problem.note).name if Path(problem.note).is_absolute() else problem.note
    warning = f"this {verb} `{problem.text}`, which {note}:{problem.line} relies on"
    return warning if verb == "removes" else f"{warning}: {message}"


def _remedy(problem: Problem) -> str:
    if problem.verdict.rewrite and problem.commit.id != PENDING:
        return "run `cm stale --fix`, or `cm ack {place}` if the line is still true"
    return "rewrite the line, or run `cm ack {place}` if it is still true"


def _summary(reviews: list[Problem]) -> str:
    """Join one note's reviews. Any line but the first is named after its message."""
    lines: dict[str, set[int]] = defaultdict(set)
    for problem in reviews:
        lines[problem.verdict.message].add(problem.line)
    parts = [
        message if numbers == {reviews[0].line} else f"{message} ({_note_lines(sorted(numbers))})"
        for message, numbers in lines.items()
    ]
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED:] = [f"and {len(parts) - _MOST_LISTED} more"]
    return "; ".join(parts)


def _note_lines(numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers[:3])) + (", …" if numbers[3:] else "")
    return f"this note's lines {listed}" if numbers[1:] else f"this note's line {listed}"
