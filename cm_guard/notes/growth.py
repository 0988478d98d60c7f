"""What a save does to a context and its archive: revise, add, and roll out what is old."""

from collections.abc import Sequence

from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.notes import archive as archives
from cm_guard.notes import bearing, context, markdown, prohibitions, revising, summaries
from cm_guard.notes.document import Document, Item
from cm_guard.notes.headings import PASSED_ON


def as_asked(
    note: Document,
    archive: str,
    entries: Sequence[tuple[str, str]],
    revisions: Sequence[revising.Revision],
    language: str,
    day: str,
) -> tuple[Document, str]:
    """Return the context and its archive. Each entry is a section's key and a text."""
    for section, text in entries:
        if not text.strip():
            raise CmError(f"the text for {section} is empty", fix="give some")
    note, left = revising.revise(note, list(revisions))
    if goals := [text.strip() for section, text in entries if section == "goal"]:
        left += revising.replaced_goals(note, goals)
    if left:
        archive = archives.with_batch(archive, archives.REVISED, day, left)
    return context.with_entries(note, entries, language), archive


def rolled(note: Document, archive: str, settings: Settings, day: str) -> tuple[Document, str]:
    """Return the context and its archive, after a context that is too large has made room."""
    if _is_full(note, settings):
        note, archive = _roll_summaries(note, archive, settings, day)
    if _is_full(note, settings) and (leaving := _finished(note, settings.summary_window)):
        texts = [note.span(range(item.start, item.end)) for item in leaving]
        archive = archives.with_batch(archive, archives.FINISHED, day, texts)
        note = note.without(leaving)
    return note, archive


def _roll_summaries(
    note: Document, archive: str, settings: Settings, day: str
) -> tuple[Document, str]:
    """A leaving sentence that reverses a standing prohibition stays, as progress."""
    before, language = note.items("summary"), settings.language
    note, archive = summaries.roll(
        note, archive, keep=settings.summary_window, day=day, language=language
    )
    left = before[: len(before) - len(note.items("summary"))]
    sentences = (found for item in left for found in prohibitions.sentences(item.text))
    reversals = [s for s in sentences if bearing.reverses(s) and not prohibitions.forbids(s)]
    standing = [text for text in _in_force(note) if prohibitions.find(text)]
    staying = [("progress", reversals[n]) for n in sorted(_bearing(standing, reversals))]
    return context.with_entries(note, staying, language), archive


def _finished(note: Document, window: int) -> list[Item]:
    """Return the ticked to-dos and the old progress, but for what bears on an item that stays."""
    progress = [item for item in note.items("progress") if _may_leave(note, item)]
    forbidding = (item.text for item in note.items("progress") if prohibitions.find(item.text))
    staying = _bearing([*_in_force(note), *forbidding], [item.text for item in progress])
    old = [item for n, item in enumerate(progress[:-window]) if n not in staying]
    todos = (item for item in note.items("todo") if markdown.list_entry(item.text).ticked)
    return old + [item for item in todos if _may_leave(note, item)]


def _may_leave(note: Document, item: Item) -> bool:
    """A heading, a prohibition, an open to-do and a line that a pragma ties to another stay."""
    is_tied = archives.pragma_above(note, item.start) or archives.pragma_above(note, item.end)
    is_heading = markdown.heading(note.lines[item.start])
    return not (is_tied or is_heading or "[ ]" in item.text or prohibitions.find(item.text))


def _in_force(note: Document) -> list[str]:
    return [item.text for key in PASSED_ON for item in note.items(key)]


def _bearing(standing: list[str], later: list[str]) -> set[int]:
    """Return which later texts reverse a standing one, or bear on a prohibition."""
    if not later:
        return set()
    index, first = bearing.Index([*standing, *later]), len(standing)
    latest_changes = sorted(n for n in index.reversing if n >= first)[-bearing.MOST :]
    found = set()
    for n, text in enumerate(standing):
        others = index.bearing_on(n, lambda other: other >= first)
        if prohibitions.find(text):
            others += latest_changes  # "That ban is lifted" shares no word with it.
        else:
            others = [other for other in others if other in index.reversing]
        found |= {other - first for other in others}
    return found


def _is_full(note: Document, settings: Settings) -> bool:
    return len(note.text.encode(errors="replace")) > settings.summary_threshold
