"""An item of which `cm sync` kept two versions."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes import markdown
from cm_guard.notes.entries import LABEL


def check(facts: Facts) -> Iterator[Flaw]:
    for note, document in facts.notes.items():
        for n, text in enumerate(document.lines):
            labelled = LABEL in text and markdown.list_entry(text).text.lstrip().startswith(LABEL)
            if labelled and n not in document.fenced:
                fix = "keep one version and delete its label"
                yield Flaw(note.path, n + 1, "two machines changed this item", fix)


RULE = Rule("sync-conflict", "error", check)
