"""A handoff with more than one objective."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes.document import Document, Item, Section


def check(facts: Facts) -> Iterator[Flaw]:
    for path, document in facts.handoffs.items():
        if len(found := objectives(document)) > 1:
            message = f"the handoff has {len(found)} objectives"
            yield Flaw(path, found[1].start + 1, message, "write a handoff for each")


def objectives(note: Document) -> list[Item]:
    sections = (section for section in note.sections if section.key in ("objective", "goal"))
    return [item for section in sections for item in _stated_in(note, section)]


def _stated_in(note: Document, section: Section) -> list[Item]:
    """Return a list's entries, or else the paragraphs. A list below a paragraph is its detail."""
    items = [item for item in note.items_in(note.content(section)) if item.text]
    prose = [item for item in items if note.lines[item.start].lstrip().startswith(item.text[:2])]
    if not prose or prose[0] != items[0]:
        return items[:1] if items and items[0].text.endswith((":", "：")) else items
    opens = (item for item in prose[1:] if not note.lines[item.start - 1].strip())
    return [prose[0], *(item for item in opens if item.text[0] not in "#|<`~>")]


RULE = Rule("many-objectives", "review", check)
