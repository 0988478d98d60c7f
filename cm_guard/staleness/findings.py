"""Turning issues into findings: without those answered, with reviews grouped, and redacted."""

import time
from collections import defaultdict
from functools import cache
from pathlib import Path

from cm_guard import secrets
from cm_guard.base.finding import Finding
from cm_guard.git.history import PENDING
from cm_guard.git.project import Project
from cm_guard.staleness.acks import Ack
from cm_guard.staleness.inquiry import Inquiry, Issue
from cm_guard.staleness.pages import ack_file, read_acks

_LISTED = 4


def unanswered(project: Project, inquiry: Inquiry, issues: list[Issue]) -> list[Issue]:
    @cache
    def answers(file: Path | None) -> set[Ack]:
        return {ack._replace(date="") for ack in read_acks(file)}

    files = {note: ack_file(project, inquiry.pages[note].note) for note in {i.note for i in issues}}
    return [
        issue
        for issue in sorted(issues, key=lambda issue: issue[:3])
        if inquiry.pages[issue.note].answer(issue.line, issue.text, issue.state)
        not in answers(files[issue.note])
    ]


def findings(
    project: Project, inquiry: Inquiry, issues: list[Issue], window: int | None
) -> list[Finding]:
    """`window` counts the commits that are new, where that was asked."""
    redact = cache(secrets.redact)

    def finding(issue: Issue, message: str, fix: str) -> Finding:
        rule = issue.verdict.rule if issue.verdict.level == "error" else "possibly-changed"
        found = Finding(
            *("stale", rule, issue.verdict.level, issue.note, issue.line),
            *(redact(issue.text), redact(message), ""),
            new=None if window is None else issue.position < window,
            quote=inquiry.pages[issue.note].quote(issue.line),
            lead="" if issue.verdict.level == "error" else "possibly changed: ",
        ).with_fix(fix)
        landed = inquiry.history.at(issue.position) or issue.commit
        details, made = map(inquiry.history.commit, (landed.id, issue.commit.id))
        if landed.id == PENDING or not details:
            return found
        if made and landed.id != issue.commit.id:
            inside = f"(merged commit {issue.commit.id[:7]} by {redact(made.author)})"
            found = found._replace(message=f"{found.message} {inside}")
        date = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(landed.time))
        author, subject = redact(details.author), redact(details.subject)
        return found._replace(commit=landed.id, author=author, date=date, subject=subject)

    found = []
    broken = {issue[:2] for issue in issues if issue.verdict.level == "error"}
    doubts: dict[str, list[Issue]] = defaultdict(list)
    for issue in unanswered(project, inquiry, issues):
        if issue.verdict.level == "error":
            found.append(finding(issue, _message(issue), _remedy(issue)))
        elif issue[:2] not in broken and issue.position < (window or 0):
            doubts[issue.note].append(issue)
    for group in doubts.values():
        fix = "read the note again, then edit it or run `cm ack {note}`"
        found.append(finding(group[0], _summary(group), fix))
    return found


def _message(issue: Issue) -> str:
    if issue.commit.id != PENDING:
        return issue.verdict.message
    change = issue.verdict.rule.partition("-")[2]
    what = f"{change.removesuffix('d')}s `{issue.text}`"
    detail = "" if change == "removed" else f": {issue.verdict.message}"
    note = Path(issue.note).name if Path(issue.note).is_absolute() else issue.note
    return f"this {what}, which {note}:{issue.line} relies on{detail}"


def _remedy(issue: Issue) -> str:
    ack = "`cm ack {place}`"
    if issue.rewrite and issue.commit.id != PENDING:
        return f"run `cm stale --fix`, or {ack} if the line is still true"
    return f"rewrite the line, or run {ack} if it is still true"


def _summary(group: list[Issue]) -> str:
    lines: dict[str, set[int]] = defaultdict(set)
    for issue in group:
        lines[issue.verdict.message].add(issue.line)
    parts = [
        message if at == {group[0].line} else f"{message} ({_note_lines(sorted(at))})"
        for message, at in lines.items()
    ]
    more = f"; and {len(parts) - _LISTED} more" if len(parts) > _LISTED else ""
    return f"{'; '.join(parts[:_LISTED])}{more}"


def _note_lines(lines: list[int]) -> str:
    listed = ", ".join(map(str, lines[:3])) + ", …" * (len(lines) > 3)
    return f"this note's line{'s' * (len(lines) > 1)} {listed}"
