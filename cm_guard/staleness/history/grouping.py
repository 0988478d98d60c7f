"""Which branch each note is judged against."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cm_guard.git import refs
from cm_guard.git.history import History, reader
from cm_guard.git.objects import Change
from cm_guard.git.project import Project
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note


def by_branch(
    project: Project, notes: Sequence[Note], pending: list[Change] | None = None
) -> Iterator[tuple[str, History, list[Note]]]:
    """Yield each branch's name, history and notes. Given `pending` changes, yield only HEAD's."""
    with reader(project.git) as objects:
        for (ref, tip), group in _grouped(project, notes).items():
            if not (tip and pending):
                with History(objects, tip or project.head or "", pending) as history:
                    yield ref, history, group


def _grouped(project: Project, notes: Sequence[Note]) -> dict[tuple[str, str], list[Note]]:
    """Group notes by a branch's name and commit. The one that is checked out has no commit."""
    groups: dict[tuple[str, str], list[Note]] = defaultdict(list)
    known = None
    if any(note.kind == "handoff" for note in notes):
        from cm_guard.store import finished

        notes = finished.without_handoffs(project, notes)
    for note in notes:
        branch = Document(note.text).field("branch") if note.kind == "context" else ""
        if branch and branch != project.branch:
            known = refs.branches(project.git) if known is None else known
            if branch in known:
                groups[known[branch]].append(note)
                continue
        # A context whose branch is gone is finished work, unless it is still in use.
        if project.head and (branch in ("", project.branch) or _in_use(project, note)):
            groups[f"refs/heads/{project.branch}" if project.branch else "HEAD", ""].append(note)
    return groups


def _in_use(project: Project, note: Note) -> bool:
    return project.shown_folder == str(note.file.parent.resolve())
