"""Rewriting a note that may be a context. These only write: the next save commits the result."""

from pathlib import Path

from cm_guard.base import atomic, layout
from cm_guard.git.project import Project, store_home_of
from cm_guard.notes.kinds import Note
from cm_guard.store import Store


def rewrite(project: Project | None, note: Note, text: str) -> None:
    """Replace a note's text."""
    if note.file.is_relative_to(store_home_of(project).resolve() / "contexts"):
        _write_in_store(project, note.file, text)
    else:
        atomic.write(note.file, text)


def write_answers(project: Project, note: Note, text: str) -> None:
    """Replace the answers that `cm ack` keeps beside a context."""
    _write_in_store(project, note.file.with_name(layout.ACKS), text)


def _write_in_store(project: Project | None, file: Path, text: str) -> None:
    # Not `locked`, which would first finish a killed sync: the text would overwrite its lines.
    with Store(store_home_of(project)).lock:
        atomic.write(file, text)
