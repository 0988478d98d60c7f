"""Rewriting a note that may be a context. These only write: the next save commits the result."""

from contextlib import nullcontext

from cm_guard.git.project import Project, store_home_of
from cm_guard.notes.kinds import Note
from cm_guard.store import Store, disk


def rewrite(project: Project | None, note: Note, text: str) -> None:
    """Replace a note's text, and keep what was typed or synced since it was read."""
    home = store_home_of(project).resolve()
    with Store(home).locked() if note.file.is_relative_to(home / "contexts") else nullcontext():
        disk.write(note.file.parent, {note.file.name: note.text}, {note.file.name: text})
