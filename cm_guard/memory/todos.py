"""Ticking a to-do in the handoffs, where the context lacks it or a handoff repeats it."""

from collections.abc import Sequence
from typing import NamedTuple

from cm_guard.base.errors import NoSingleMatch
from cm_guard.memory import folder
from cm_guard.memory.work import Work
from cm_guard.notes import ownership, revising
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.notes.revising import Entry, Revision
from cm_guard.store import finished


class Ticks(NamedTuple):
    """The revisions that are left for the context, and each changed handoff's text by its path."""

    revisions: list[Revision]
    before: dict[str, str]
    after: dict[str, str]


def ticks(work: Work, context: Document, revisions: Sequence[Revision]) -> Ticks:
    """Work out what each `--done` ticks. This writes nothing."""
    handoffs = _open_handoffs(work)
    names = {work.context.name, work.branch or work.context.name}
    own: list[Entry] = []
    others: list[Entry] = []
    for path, note in handoffs.items():
        document = Document(note.text)
        is_own = ownership.is_of(note, document.field("branch"), names, is_checked_out=True)
        todos = own if is_own or ownership.is_named_after(note, names) else others
        todos += [entry._replace(title=path) for entry in _todos(document)]

    saved = _todos(context)
    left = []
    after: dict[str, str] = {}
    for revision in revisions:
        chosen = _chosen(revision, saved, own, others) if revision.action == "done" else None
        if chosen is None or any(entry in saved for entry in chosen):
            left.append(revision)
        for entry in chosen or ():
            if entry not in saved and not entry.parsed.ticked:
                text = after.get(entry.title, handoffs[entry.title].text)
                after[entry.title] = revising.ticked(Document(text), entry).text
    return Ticks(left, {path: handoffs[path].text for path in after}, after)


def _chosen(
    revision: Revision, saved: list[Entry], own: list[Entry], others: list[Entry]
) -> list[Entry]:
    """The context's open to-dos come first. Another branch's must be named by its whole text."""
    part = revision.part
    if not revising.holding(saved + own, part) and (theirs := revising.holding(others, part)):
        if len(theirs) == 1 and theirs[0].wording == revising.wording(part):
            return theirs
        problem = f'"{part}" is only in the handoff of another branch, so nothing was saved'
        raise NoSingleMatch(problem, "give the whole to-do", revising.described(theirs))
    is_open = any(not entry.parsed.ticked for entry in revising.holding(saved, part))
    known = {entry.wording for entry in saved}
    only_there = [] if is_open else [entry for entry in own if entry.wording not in known]
    wording = revising.named(saved + only_there, revision)[0].wording
    return [entry for entry in saved + own if entry.wording == wording]


def _todos(note: Document) -> list[Entry]:
    """A handoff's next step is the same to-do as the context's, whatever its section is called."""
    return [entry._replace(section="todo") for entry in revising.entries(note) if entry.is_todo]


def _open_handoffs(work: Work) -> dict[str, Note]:
    notes = finished.without_handoffs(work.project, folder.for_a_brief(work.project)[0])
    handoffs = (note for note in notes if note.kind == "handoff")
    return {note.path: note for note in handoffs if not ownership.is_closed(Document(note.text))}
