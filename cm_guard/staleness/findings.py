"""Turning problems into findings: without those answered, with reviews grouped, and redacted."""

import time
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from cm_guard.base.finding import Finding
from cm_guard.git.history import PENDING
from cm_guard.git.log import Commit
from cm_guard.notes import origins
from cm_guard.staleness import acks
from cm_guard.staleness.acks import Ack
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.model import POSSIBLY_CHANGED, Verdict
from cm_guard.staleness.rewriting import rewritten

# How many reviews of each rule one note shows.
_MOST_SHOWN = {POSSIBLY_CHANGED.id: 3}
_MOST_OF_OTHERS = 10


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
    strength: float = 0  # Of a note's reviews of one rule, only the strongest are shown.
    by_words: bool = False  # It rests only on words that the line shares with the commit.
    is_caused: bool = True  # If not, the line never held, and no commit is named.


def review(message: str) -> Verdict:
    return Verdict(POSSIBLY_CHANGED, message, "review")


def answer_to(branch: Branch, problem: Problem) -> Ack:
    """Return the entry, without its date, that answers a problem."""
    note = branch.notes[problem.note]
    line = origins.line_id(note.quote(problem.line))
    return Ack(acks.ack_name(note.note), line, branch.redact(problem.text), problem.state)


def unanswered(branch: Branch, problems: list[Problem]) -> list[Problem]:
    answers = cache(lambda path: acks.answers(branch.project, branch.notes[path].note))
    # Shared words add nothing to a named change by the same commit, answered or not.
    named = {(p.note, p.line, p.position) for p in problems if p.text}
    problems = [p for p in problems if not p.by_words or (p.note, p.line, p.position) not in named]
    in_order = sorted(problems, key=lambda problem: (problem.note, problem.line, problem.text))
    return [p for p in in_order if not acks.is_among(answer_to(branch, p), answers(p.note))]


def findings(branch: Branch, problems: list[Problem], new_commits: int | None) -> list[Finding]:
    """Without a count of `new_commits`, no finding is called new or old."""
    open_problems = unanswered(branch, problems)
    errors = [problem for problem in open_problems if problem.verdict.level == "error"]
    return [
        _finding(branch, problem, new_commits).with_fix(_remedy(branch, problem))
        for problem in (*errors, *_strongest_reviews(open_problems))
    ]


def _strongest_reviews(problems: list[Problem]) -> list[Problem]:
    """Return one review for a line that has no error, and only a few for a note."""

    def rank(problem: Problem) -> tuple[bool, float, int]:
        is_vague = problem.verdict.breakage == POSSIBLY_CHANGED and problem.strength > 0
        return is_vague, -problem.strength, problem.position

    taken = {(p.note, p.line) for p in problems if p.verdict.level == "error"}
    shown: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    hidden: dict[tuple[str, str], set[tuple[str, int]]] = defaultdict(set)
    for problem in sorted(problems, key=rank):
        rule, line = problem.verdict.breakage.id, (problem.note, problem.line)
        if len(shown[problem.note, rule]) >= _MOST_SHOWN.get(rule, _MOST_OF_OTHERS):
            hidden[problem.note, rule].add(line)
        elif line not in taken:
            taken.add(line)
            shown[problem.note, rule].append(problem)
    for (note, rule), own in shown.items():
        # The guesses past the first three are too weak to count.
        if rule not in _MOST_SHOWN and (more := len(hidden[note, rule] - taken)):
            message = f"{own[-1].verdict.message} (this note has {more} more of this kind)"
            own[-1] = own[-1]._replace(verdict=own[-1].verdict._replace(message=message))
    return sorted((problem for own in shown.values() for problem in own), key=rank)


def _finding(branch: Branch, problem: Problem, new_commits: int | None) -> Finding:
    landed, made = branch.history.at(problem.position) or problem.commit, problem.commit
    message = branch.redact(_message(problem))
    if problem.is_caused and landed.id != made.id:
        message += f" (merged commit {made.id[:7]} by {branch.redact_all(made.author)})"
    finding = Finding(
        check="stale",
        rule=problem.verdict.breakage.id,
        level=problem.verdict.level,
        path=problem.note,
        line=problem.line,
        reference=branch.redact(problem.text) or None,
        message=message,
        fix="",
        new=None if new_commits is None else problem.position < new_commits,
        changed=problem.path,
        quote=branch.notes[problem.note].quote(problem.line),
    )
    if problem.verdict.breakage == POSSIBLY_CHANGED:
        finding = finding._replace(lead="possibly changed: ")
    if landed.id == PENDING or not problem.is_caused:
        return finding
    date = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(landed.time))
    author, subject = branch.redact_all(landed.author), branch.redact_all(landed.subject)
    return finding._replace(commit=landed.id, author=author, date=date, subject=subject)


def _message(problem: Problem) -> str:
    verb, message = problem.verdict.breakage.verb, problem.verdict.message
    if problem.commit.id != PENDING:
        return message
    if verb == "removes":
        return f"this removes `{problem.text}`, which the line relies on"
    return f"this {verb} what the line relies on: {message}"


def _remedy(branch: Branch, problem: Problem) -> str:
    line = branch.notes[problem.note].quote(problem.line)
    if problem.verdict.rewrite and rewritten(line, [(problem.text, problem.verdict)]):
        if problem.commit.id == PENDING:
            return "rewrite the line, or run `cm stale --fix` once this is committed"
        return "run `cm stale --fix`, or `cm ack {place}` if the line is still true"
    if problem.verdict.level == "review":
        return "read the line again, then edit it or run `cm ack {place}`"
    return "rewrite the line, or run `cm ack {place}` if it is still true"
