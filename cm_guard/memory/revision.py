"""Bringing a handoff up to date without undoing what a person did to it.

An entry that cm wrote goes when its input no longer has it. One that a person added stays, and
one that a person removed doesn't come back. Entries are compared by their words.
"""

from typing import NamedTuple

from cm_guard.memory.draft import RESOURCES, Fields, field_of
from cm_guard.notes import headings, markdown
from cm_guard.notes.document import Document

_SINGLE = ("role", "objective")
# What is given for these adds to the context's entries. For other fields it takes their place.
_CUMULATIVE = ("constraints", RESOURCES)


class Inputs(NamedTuple):
    """The entries of one field that are `saved` in the context, and `given` on standard input."""

    saved: set[str]
    given: set[str]


# Each field's inputs when cm last wrote the handoff.
Record = dict[str, Inputs]


class Revision(NamedTuple):
    note: Document
    record: Record
    displaced: bool  # words have gone that no context holds


def presumed(closed: list[str], saved: Fields) -> Record:
    """Stand in for the record of another clone: cm wrote what the context has since `closed`."""
    earlier = {_words(box + text) for text in closed for box in ("", "[ ] ")}
    return {field: Inputs(earlier - _by_words(saved, field).keys(), set()) for field in saved}


def revise(note: Document, last: Record, saved: Fields, given: Fields, language: str) -> Revision:
    record, displaced = dict(last), False
    for field in saved | given:
        saved_texts, given_texts = _by_words(saved, field), _by_words(given, field)
        now = Inputs(set(saved_texts), set(given_texts))
        before = last.get(field, Inputs(set(), set()))
        spans = (note.content(s) for s in note.sections if field_of(s) == field)
        items = {item: _words(item.text) for span in spans for item in note.items_in(span)}
        present = set(items.values())

        gone = _outdated(field, before, now, present)
        displaced = displaced or bool((gone & present) - before.saved)
        if field == "next_steps":
            # One that was ticked here and in the context moves to the progress.
            gone |= present & _by_words(saved, "progress").keys() - now.saved - now.given
        note = note.without(item for item, words in items.items() if words in gone)

        new = {words: text for words, text in given_texts.items() if words not in before.given}
        is_taken = field in _SINGLE and present - gone - before.saved
        if not _replaces_saved(field, now) and not is_taken:
            new |= {words: text for words, text in saved_texts.items() if words not in before.saved}
        added = [text for words, text in new.items() if words not in present]
        note = _with_entries(note, field, added, language)
        record[field] = Inputs(now.saved, now.given or before.given)
    return Revision(note, record, displaced)


def _replaces_saved(field: str, now: Inputs) -> bool:
    return bool(now.given) and field not in _CUMULATIVE


def _outdated(field: str, before: Inputs, now: Inputs, present: set[str]) -> set[str]:
    """Return the entries to take out of a field."""
    gone = before.saved - before.given
    if field in _SINGLE and now.given - before.given:
        gone |= present
    elif now.given:
        gone |= before.given
    wanted = now.given if _replaces_saved(field, now) else now.given | now.saved
    return gone - wanted


def _with_entries(note: Document, field: str, texts: list[str], language: str) -> Document:
    section = next((s for s in reversed(note.sections) if field_of(s) == field), None)
    lines = "".join(map(_as_lines, texts))
    if section is None:
        title = field[2:] if field.startswith("# ") else headings.title(field, language)
        return note.appended(f"\n## {title}\n{lines}")
    content = note.content(section)
    end = next((item.end for item in reversed(note.items_in(content))), content.start)
    return note.replaced(range(end, end), lines)


def _as_lines(text: str) -> str:
    if markdown.heading(text):
        return f"### {text.lstrip('# ')}\n"
    if text.startswith(("|", "<!--", *markdown.FENCES)):
        return f"{text}\n"
    return markdown.bulleted(text)


def _by_words(fields: Fields, field: str) -> dict[str, str]:
    return {_words(text): text for text in fields.get(field, []) if text.strip()}


def _words(text: str) -> str:
    """Records hold what this returns, so it must not change."""
    return " ".join(text.lstrip("#").split())
