"""A handoff that lacks one of its six headings, or whose objective is empty."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.lint.rules.many_objectives import objectives
from cm_guard.notes import headings

_FIELDS = ("role", "objective", "constraints", "progress", "decisions", "next_steps")
# A context's headings that a handoff may use in place of its own.
STANDS_FOR = {"goal": "objective", "todo": "next_steps"}


def check(facts: Facts) -> Iterator[Flaw]:
    for path, document in facts.handoffs.items():
        present = {STANDS_FOR.get(s.key, s.key) for s in document.sections if s.key}
        for field in _FIELDS:
            if field not in present or (field == "objective" and not objectives(document)):
                title = headings.title(field, "en")
                yield Flaw(path, 1, f"the handoff has no {title}", f"write it under `## {title}`")


RULE = Rule("missing-field", "review", check)
