"""What a save does to a context and its archive: revise, add, and roll out what is old."""

from collections.abc import Sequence

from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.notes import archive as archives
from cm_guard.notes import context, revising, summaries
from cm_guard.notes.document import Document


def after_save(
    note: Document,
    archive: str,
    entries: Sequence[tuple[str, str]],
    revisions: Sequence[revising.Revision],
    settings: Settings,
    day: str,
) -> tuple[Document, str]:
    """Return the context and its archive. Each entry is a section's key and a text."""
    for section, text in entries:
        if not text.strip():
            raise CmError(f"the {section} is empty", fix="give some text")
    note, left = revising.revise(note, list(revisions))
    if left:
        archive = archives.with_batch(archive, archives.REVISED, day, left)
    note = context.with_entries(note, entries, settings.language)
    if _is_full(note, settings):
        note, archive = summaries.roll(
            note, archive, keep=settings.summary_window, day=day, language=settings.language
        )
    return note, archive


def _is_full(note: Document, settings: Settings) -> bool:
    return len(note.text.encode(errors="replace")) > settings.summary_threshold
