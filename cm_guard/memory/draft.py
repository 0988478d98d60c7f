"""What a handoff's fields would say: from a context and a branch, or from given Markdown."""

import posixpath
import re

from cm_guard.base.errors import CmError
from cm_guard.lint.rules.long_code_block import LONGEST_BLOCK
from cm_guard.lint.rules.missing_field import STANDS_FOR
from cm_guard.notes import markdown, prohibitions
from cm_guard.notes.document import Document, Section

# Each field's entries, by the key of its section, or by `# Title` for one that cm doesn't know.
Fields = dict[str, list[str]]

RESOURCES = "shared_resources"
_ALIASES = STANDS_FOR | {"summary": "progress"}
_MOST_PATHS = 30


def from_context(context: Document, default: Document, role: str, changed: list[str]) -> Fields:
    """Return the fields. A teammate lacks the `default` context, so its constraints come too."""

    def texts(*keys: str) -> list[str]:
        return [_without_long_code(item.text) for key in keys for item in context.items(key)]

    todos = texts("todo", "next_steps")
    ticked = [text for text in todos if re.match(markdown.TICKED, text)]
    summaries = texts("summary")
    forbidden = [sentence for text in summaries for sentence in prohibitions.find(text)]
    standing = [item.text for item in default.items("constraints")]
    return {
        "role": texts("role") or [role],
        "objective": texts("goal", "objective"),
        "constraints": texts("constraints") + forbidden + standing,
        "progress": texts("progress") + ticked + summaries[-1:],
        "decisions": texts("decisions"),
        "next_steps": [text for text in todos if text not in ticked],
        RESOURCES: texts(RESOURCES) + [markdown.as_code(path) for path in _shortlist(changed)],
    }


def from_input(note: Document) -> Fields:
    """Return the fields that have words. Text above the first heading counts as progress."""
    if not any(section.key for section in note.sections):
        raise CmError(
            "standard input has none of a handoff's fields",
            fix="put them under headings such as `## Objective` and `## Next Steps`",
        )
    first = note.sections[0]
    heading = markdown.heading(note.lines[first.start])
    title = field_of(first) if heading and heading.level == 1 else None
    spans = [("progress", note.preamble)]
    spans += [(field_of(section), note.content(section)) for section in note.sections]
    fields: Fields = {}
    for field, span in spans:
        # Unless it is the title, a heading with nothing below it may be all that someone wrote.
        if field.startswith("# ") and field != title:
            fields.setdefault(field, [])
        for item in note.items_in(span):
            fields.setdefault(field, []).append(item.text)
    return fields


def field_of(section: Section) -> str:
    return _ALIASES.get(section.key, section.key) if section.key else f"# {section.title}"


def _without_long_code(text: str) -> str:
    note = Document(text)
    for fence in reversed(note.fences):
        if len(fence) - 2 > LONGEST_BLOCK:
            note = note.replaced(fence, f"({len(fence) - 2} lines of code left out)\n")
    return note.text.strip()


def _shortlist(paths: list[str]) -> list[str]:
    """Return the paths, with the deepest replaced by their folders until they are few enough."""
    found = set(paths)
    while len(found) > _MOST_PATHS and (depth := max(p.rstrip("/").count("/") for p in found)):
        deepest = {path for path in found if path.rstrip("/").count("/") == depth}
        found = found - deepest | {f"{posixpath.dirname(path.rstrip('/'))}/" for path in deepest}
    return sorted(found)
