"""What is wrong with a note in itself, whatever the code does."""

import re
import shlex
import time
from collections.abc import Iterator, Sequence
from typing import Literal

from cm_guard.base.config import Settings
from cm_guard.base.finding import Finding
from cm_guard.git.project import Project
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note

IDLE_DAYS = 14

_HANDOFFS = "memory/handoffs/"
_MARKER = re.compile(r"(?:<{7}|>{7})(?: |\r?$)")
_SYNC_LABEL = re.compile(r"\s*(?:(?:[-*+•]|\d{1,4}[.)、])\s*)?(?:\[[ xX]\]\s+)?\[sync conflict")


def check(project: Project, notes: Sequence[Note], settings: Settings) -> list[Finding]:
    found: list[Finding] = []
    open_handoffs = []
    for note in notes:
        document = Document(note.text)
        if note.kind == "handoff" and document.field("status").lower() == "done":
            continue
        found += _flaws(note, document, settings)
        if note.path.startswith(_HANDOFFS):
            open_handoffs.append(note)
    return found + _idle(project, open_handoffs)


def _flaws(note: Note, document: Document, settings: Settings) -> Iterator[Finding]:
    # Cursor reads its rules' front matter by rules of its own: `globs: *.ts` is no YAML.
    if not note.path.endswith(".mdc") and (problem := document.front_problem):
        line = document.front.start + 1
        yield _finding(note, line, "front-matter", f"the front matter {problem}", "correct it")
    opened = False
    for n, text in enumerate(document.lines):
        if _MARKER.match(text) and not (n in document.fenced and _is_example(document, n)):
            if text[0] == "<" or not opened:
                fix = "keep the right text and delete the markers"
                yield _finding(note, n + 1, "conflict-marker", "a merge conflict is left here", fix)
            opened = text[0] == "<"
        elif n not in document.fenced and _SYNC_LABEL.match(text):
            fix = "keep one version and delete its label"
            yield _finding(note, n + 1, "sync-conflict", "two machines changed this item", fix)
    size = len(note.text.encode())
    if note.kind == "context" and size > settings.summary_threshold:
        message = f"the context has {size} bytes, over its limit of {settings.summary_threshold}"
        fix = "run `cm clear` or shorten it, or raise `summary_threshold`"
        yield _finding(note, None, "context-size", message, fix)


def _is_example(document: Document, n: int) -> bool:
    """Tell whether a fence shows conflict markers, as the text before it says."""
    start = next(fence.start for fence in document.fences if n in fence)
    return bool(re.search("(?i)conflict|冲突", document.span(range(max(0, start - 5), start))))


def _idle(project: Project, handoffs: list[Note]) -> list[Finding]:
    limit = _day(time.time() - IDLE_DAYS * 86400)
    stated = {note: _stated_day(note) for note in handoffs}
    handoffs = [note for note in handoffs if stated[note] <= limit]
    if not handoffs:
        return []

    from cm_guard.git import worktree
    from cm_guard.staleness.pages import ack_file, ack_name, read_acks

    answered = {ack.note for ack in read_acks(ack_file(project, handoffs[0])) if ack.date > limit}
    written = worktree.last_edits(project, _HANDOFFS)
    changed = worktree.last_edits(project, _HANDOFFS, additions=False)
    found = []
    for note in handoffs:
        # Moving a handoff, or committing it late, doesn't make it newer than it says it is.
        since = stated[note] or _day(written.get(note.path) or note.file.stat().st_mtime)
        last = max(since, _day(changed.get(note.path, 0)))
        if last <= limit and ack_name(note) not in answered:
            message = f"nobody has updated this open handoff since {last}"
            fix = f"update it, set `status: done`, or run `cm ack {shlex.quote(note.path)}`"
            found.append(_finding(note, None, "handoff-idle", message, fix, "review"))
    return found


def _stated_day(note: Note) -> str:
    day = re.match(r"\d{4}-\d\d-\d\d", Document(note.text).field("updated"))
    return day[0] if day else ""


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))


def _finding(
    note: Note,
    line: int | None,
    rule: str,
    message: str,
    fix: str,
    level: Literal["error", "review"] = "error",
) -> Finding:
    return Finding("lint", rule, level, note.path, line, None, message, fix)
