"""What is wrong with a note in itself, whatever the code does. This gathers what the rules need."""

from collections.abc import Iterable, Sequence

from cm_guard import secrets
from cm_guard.base.config import Settings
from cm_guard.base.finding import Finding
from cm_guard.base.layout import HANDOFFS
from cm_guard.git.project import Project
from cm_guard.lint.rule import Activity, Facts
from cm_guard.lint.rules import RULES, handoff_idle
from cm_guard.notes import ownership
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.store import finished


def check(project: Project, notes: Sequence[Note], settings: Settings) -> list[Finding]:
    documents = _unfinished(finished.without_handoffs(project, notes))
    return _run(Facts(documents, _handoffs(documents), _activity(project, documents), settings))


def check_handoffs(notes: Iterable[Note]) -> list[Finding]:
    """Return only what makes the open handoffs among these notes hard to take over."""
    handoffs = _handoffs(_unfinished(notes))
    return _run(Facts(notes={}, handoffs=handoffs, activity={}, settings=Settings()))


def _run(facts: Facts) -> list[Finding]:
    return [
        Finding("lint", rule.id, level or rule.level, path, line, None, message, "").with_fix(fix)
        for rule in RULES
        for path, line, message, fix, level in rule.check(facts)
    ]


def _unfinished(notes: Iterable[Note]) -> dict[Note, Document]:
    return {
        note: document
        for note, document in ((note, Document(note.text)) for note in notes)
        if note.kind == "note" or not ownership.is_closed(document)
    }


def _handoffs(notes: Iterable[Note]) -> dict[str, Document]:
    return {
        note.path: Document(secrets.redact(note.text))
        for note in notes
        if note.path.startswith(HANDOFFS) and note.file.stem.lower() not in ("readme", "index")
    }


def _activity(project: Project, documents: dict[Note, Document]) -> dict[Note, Activity]:
    doubtful = [note for note in documents if handoff_idle.may_be_idle(note, documents[note])]
    if not doubtful:
        return {}

    from cm_guard.git import worktree
    from cm_guard.staleness.acks import ack_file, ack_name, read_acks

    acks = read_acks(ack_file(project, doubtful[0]))
    written = worktree.last_edits(project, HANDOFFS)
    changed = worktree.last_edits(project, HANDOFFS, additions=False)
    return {
        note: Activity(
            written=written.get(note.path) or note.file.stat().st_mtime,
            changed=changed.get(note.path, 0),
            answered=max((ack.date for ack in acks if ack.note == ack_name(note)), default=""),
        )
        for note in doubtful
    }
