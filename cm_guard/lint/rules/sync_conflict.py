"""An item of which `cm sync` kept two versions."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes import entries


def check(facts: Facts) -> Iterator[Flaw]:
    for note, document in facts.notes.items():
        for n in entries.labelled_lines(document):
            fix = "delete one of the two versions, then run `cm save`"
            yield Flaw(note.path, n + 1, "two machines changed this item", fix)


RULE = Rule("sync-conflict", "error", check)
