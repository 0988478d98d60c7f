"""The text of a context: its template, and what a save adds to it."""

import re
from collections.abc import Iterable, Mapping

from cm_guard.base import mapping
from cm_guard.notes import headings, markdown
from cm_guard.notes.document import Document, Item


def template(name: str, project: str, branch: str, now: str, language: str, id: str = "") -> str:
    fields = {"name": name, "project": project, "branch": branch, "created": now, "updated": now}
    if id:
        fields["id"] = id
    front = "".join(f"{key}: {mapping.scalar(v)}".rstrip() + "\n" for key, v in fields.items())
    body = "".join(f"\n# {headings.title(key, language)}\n" for key in headings.CONTEXT_SECTIONS)
    return f"---\n{front}tags: []\nstatus: active\n---\n{body}"


def is_template(text: str) -> bool:
    note = Document(text)
    name, project, branch, now, id = map(note.field, ("name", "project", "branch", "created", "id"))
    return any(text == template(name, project, branch, now, tongue, id) for tongue in ("en", "zh"))


def described(text: str, fields: Mapping[str, str]) -> str:
    """Return a note with these values for those of the keys that its front matter has."""
    note = Document(text)
    for key, value in fields.items():
        if key in note.fields and note.field(key) != value:
            note = note.with_field(key, value)
    return note.text


def goals(note: Document) -> list[Item]:
    """Return the items that a new goal replaces. What stands under a sub-heading stays."""
    spans = (note.direct(section) for section in note.sections if section.key == "goal")
    return [item for span in spans for item in note.items_in(span)]


def with_entries(note: Document, entries: Iterable[tuple[str, str]], language: str) -> Document:
    """Add each (section, text). Goals replace the goal, and only a summary may repeat itself."""
    entries = [(key, text.strip()) for key, text in entries]
    if any(key == "goal" for key, _ in entries):
        note = note.without(goals(note))
    for key, text in entries:
        if key == "todo" and not re.match(markdown.CHECKBOX, text):
            text = f"[ ] {text}"
        if key == "summary" or text not in (item.text for item in note.items(key)):
            note = note.with_item(key, text, language)
    return note
