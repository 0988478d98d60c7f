"""A context that has outgrown `summary_threshold`. What `cm save` writes never fails a check."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes import headings, markdown
from cm_guard.notes.document import Document


def check(facts: Facts) -> Iterator[Flaw]:
    limit = facts.settings.summary_threshold
    for note, document in facts.notes.items():
        if note.kind == "context" and (size := len(note.text.encode())) > limit:
            message = f"the context has {size} bytes, over its limit of {limit}"
            fix = "shorten it with `cm save --drop` or `cm clear`, or raise `summary_threshold`"
            is_error = _written_by_hand(document) > limit
            yield Flaw(note.path, None, message, fix, None if is_error else "review")


def _written_by_hand(note: Document) -> int:
    """Return the bytes of all but the list entries in the sections that a save adds to."""
    items = (item for key in headings.CONTEXT_SECTIONS for item in note.items(key))
    listed = [item for item in items if markdown.bullet_of(note.lines[item.start])]
    return len(note.without(listed).body.encode())


RULE = Rule("context-size", "error", check)
