"""Telling the user which items a change took out of a context, put in, or ticked."""

from cm_guard import secrets
from cm_guard.base import cache, layout
from cm_guard.notes import revising, summaries
from cm_guard.notes.document import Document
from cm_guard.notes.revising import Entry
from cm_guard.store.context import Context

_MOST_OF_A_KIND = 6
_LONGEST = 100


def described(before: Document, after: Document) -> list[str]:
    old, new = _by_words(before), _by_words(after)
    kept = [key for key in new if key in old]
    toggled = [new[key] for key in kept if old[key].parsed.ticked != new[key].parsed.ticked]
    return [
        *_lines("removed from", [entry for key, entry in old.items() if key not in new]),
        *_lines("added to", [entry for key, entry in new.items() if key not in old]),
        *_lines("ticked in", [entry for entry in toggled if entry.parsed.ticked]),
        *_lines("unticked in", [entry for entry in toggled if not entry.parsed.ticked]),
    ]


def other_files(context: Context) -> dict[str, bytes]:
    """Return the Markdown that people have put beside a context."""
    names = set(layout.editable_files(str(context.folder)))
    names -= {layout.CONTEXT, layout.ARCHIVE, layout.ACKS}
    return {name: cache.content(context.folder / name) for name in names}


def of_files(before: dict[str, bytes], after: dict[str, bytes]) -> list[str]:
    return [
        *(f"removed {name}" for name in sorted(before.keys() - after.keys())),
        *(f"brought back {name}" for name in sorted(after) if before.get(name) != after[name]),
    ]


def _by_words(note: Document) -> dict[tuple[str, str], Entry]:
    return {(entry.title, entry.parsed.text.strip()): entry for entry in revising.entries(note)}


def _lines(verb: str, entries: list[Entry]) -> list[str]:
    lines = []
    for entry in entries[:_MOST_OF_A_KIND]:
        # It is redacted whole, so no cut exposes half a secret.
        text = " ".join(secrets.redact(entry.parsed.text).split())
        start = summaries.beginning(text, _LONGEST)
        lines.append(f"{verb} {entry.title}: {start}{'' if start == text else ' …'}")
    if more := len(entries[_MOST_OF_A_KIND:]):
        lines.append(f"and {more} more")
    return lines
