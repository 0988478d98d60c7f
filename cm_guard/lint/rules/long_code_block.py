"""Code pasted into a handoff, where it will go out of date."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule

LONGEST_BLOCK = 15


def check(facts: Facts) -> Iterator[Flaw]:
    for path, document in facts.handoffs.items():
        for fence in document.fences:
            if (lines := len(fence) - 2) > LONGEST_BLOCK:
                message = f"this code block has {lines} lines, and will go out of date"
                yield Flaw(path, fence.start + 1, message, "name the file and symbol instead")


RULE = Rule("long-code-block", "review", check)
