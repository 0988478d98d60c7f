"""Front matter that is not closed, or is not YAML."""

from collections.abc import Iterator

from cm_guard.lint.rule import Facts, Flaw, Rule


def check(facts: Facts) -> Iterator[Flaw]:
    for note, document in facts.notes.items():
        # Cursor reads its rules' front matter by rules of its own: `globs: *.ts` is no YAML.
        if not note.path.endswith(".mdc") and (problem := document.front_problem):
            line = document.front.start + 1
            yield Flaw(note.path, line, f"the front matter {problem}", "correct it")


RULE = Rule("front-matter", "error", check)
