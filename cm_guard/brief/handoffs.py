"""Handoffs beside contexts: which of their lines are out of date, and which came with a merge."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from cm_guard.brief.pieces import Piece
from cm_guard.git import standing, worktree
from cm_guard.git.project import Project
from cm_guard.memory.work import Work
from cm_guard.notes import markdown, ownership, revising
from cm_guard.notes.document import Document
from cm_guard.notes.headings import PASSED_ON
from cm_guard.notes.kinds import Note
from cm_guard.store.context import Context
from cm_guard.store.finished import Entry


class Merged(NamedTuple):
    """The handoff of merged work, described as the index describes a context."""

    note: Note
    entry: Entry
    folder: str  # of that work's context, which a teammate doesn't have


def without_outdated(found: list[Piece], project: Project, context: Context) -> list[Piece]:
    """Leave out what a handoff took from a context, which has the last word on those lines."""
    if not found or not context.exists:
        return found
    from cm_guard.memory import handoff

    # The record also covers edits by hand, and the archive what was done on another machine.
    texts = [*handoff.taken_from(project, context, found[0].path), *handoff.closed_in(context)]
    known = set(map(_wording, texts))
    return [piece for piece in found if _wording(piece.text) not in known]


def _wording(text: str) -> str:
    return markdown.list_entry(revising.wording(text)).text


def merged(
    work: Work, notes: list[Note], ended: dict[str, Entry], stands: standing.BranchCommits
) -> list[Merged]:
    """Return those of other branches' handoffs whose work has come here, if they decide anything.

    `ended` is the index of finished contexts.
    """
    if not notes:
        return []
    ours = {work.branch, *(context.name for context in (work.default, *work.parents))}
    in_order = sorted(ended, key=lambda folder: ended[folder].time)
    folders = {ended[folder].branch: folder for folder in in_order}
    found = []
    for note in notes:
        document = Document(note.text)
        branch = document.field("branch") or next(
            (name for name in folders if ownership.is_named_after(note, [name])), ""
        )
        folder = folders.get(branch, "")
        if folder:
            has_come = bool(ended[folder].landing)
        elif branch:  # It was written on other work's branch, and yet it is here.
            has_come = branch not in ours
        else:
            has_come = ownership.is_closed(document)
        if has_come and (entry := _entry(note, document, stands)).decided:
            found.append(Merged(note, entry, folder))
    # An untracked one stays behind when its branch is left.
    tracked = set(worktree.tracked(work.project.git, [own.note.path for own in found]))
    return [own for own in found if own.note.path in tracked]


def _entry(note: Note, document: Document, stands: standing.BranchCommits) -> Entry:
    def said(*keys: str) -> str:
        return "\n".join(item.text for key in keys for item in document.items(key))

    written = 0.0
    with suppress(ValueError):
        updated = datetime.fromisoformat(document.field("updated"))
        written = updated.replace(tzinfo=updated.tzinfo or UTC).timestamp()
    files = {word.strip("`,;:") for word in said("shared_resources").split()}
    return Entry(
        name=note.path,
        branch="",
        time=int(1000 * written),
        landing=next((commit.id for commit in stands.commits if note.path in commit.paths), ""),
        into="",
        is_over=True,
        changed=" ".join(sorted(map(standing.digest, files))),
        goal=said("objective", "goal").lower(),
        decided=said(*PASSED_ON).lower(),
    )
