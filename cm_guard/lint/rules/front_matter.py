"""Front matter that is not closed, or that whoever reads the note can't parse."""

import re
from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note

# The value of `description: Use for: tests`, and the indented lines that go on with it.
_VALUE = r"(?m)^([\w-]+:)[ \t]+\S.*(?:\n[ \t]+.*)*"
# The item of `- **/*.ts`.
_GLOB = r"(?m)^([ \t]*-)[ \t]+[*{].*"


def check(facts: Facts) -> Iterator[Flaw]:
    for note, document in facts.notes.items():
        if (problem := document.front_problem) and not _agent_copes(note, document):
            line = document.front.start + 1
            yield Flaw(note.path, line, f"the front matter {problem}", "correct it")


def _agent_copes(note: Note, document: Document) -> bool:
    """Agents take a value that is no YAML, such as `globs: *.ts` or `hint: [a] [b]`, as text."""
    if note.path.endswith(".mdc"):
        return True  # Cursor has no YAML parser at all.
    if note.kind != "note" or not document.front:
        return False
    front = re.sub(_GLOB, r"\1 text", re.sub(_VALUE, r"\1 text", document.span(document.front)))
    return not Document(front).front_problem


RULE = Rule("front-matter", "error", check)
