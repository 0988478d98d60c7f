"""A context that has outgrown `summary_threshold`."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule


def check(facts: Facts) -> Iterator[Flaw]:
    limit = facts.settings.summary_threshold
    for note in facts.notes:
        if note.kind == "context" and (size := len(note.text.encode())) > limit:
            message = f"the context has {size} bytes, over its limit of {limit}"
            fix = "run `cm clear` or shorten it, or raise `summary_threshold`"
            yield Flaw(note.path, None, message, fix)


RULE = Rule("context-size", "error", check)
