import re
import time

import pytest

from cm_guard import lint
from cm_guard.base import config
from cm_guard.lint.rules import RULES
from cm_guard.notes.kinds import Note
from tests.world import REPOSITORY

HANDOFF = "memory/handoffs/pay.md"
CONFLICT = f"{'<' * 7} HEAD\na\n{'=' * 7}\nb\n{'>' * 7} side\n"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("context.md", "---\na: [b\n---\n", [("front-matter", 1)]),
        ("a/SKILL.md", "---\nname: a\nno key here\n---\n", [("front-matter", 1)]),
        ("a/SKILL.md", "---\r\nname: a\r\ndescription: Use when: asked\r\n---\r\n", []),
        (".claude/commands/a.md", "---\nargument-hint: [a] [b]\n---\n", []),
        (".claude/rules/a.md", "---\npaths:\n  - **/*.ts\n---\n", []),
        ("CLAUDE.md", "---\na: b\n# Title\n", [("front-matter", 1)]),
        (".cursor/rules/a.mdc", "---\nglobs: *.ts\n---\n", []),
        ("CLAUDE.md", "\ufeff" + CONFLICT.replace("\n", "\r\n"), [("conflict-marker", 1)]),
        ("CLAUDE.md", f"Run:\n```\n{CONFLICT}```\n", [("conflict-marker", 3)]),
        ("CLAUDE.md", f"A conflict looks like:\n```\n{CONFLICT}```\n", []),
        ("CLAUDE.md", f"Title\n{'=' * 7}\n", []),
        ("context.md", "- [sync conflict: a] x\n- a [sync conflict\n", [("sync-conflict", 1)]),
        ("context.md", "1、[x] [sync conflict: a] x\n-[sync conflict\n", [("sync-conflict", 1)]),
        ("context.md", "字" * 3000, [("context-size", None)]),
    ],
)
def test_flaws_of_a_note(tmp_path, path, text, expected):
    note = Note(path, tmp_path / path, "context" if path == "context.md" else "note", text)
    assert [(f.rule, f.line) for f in lint.check(None, [note], config.Settings())] == expected


def test_the_list_names_every_rule_and_the_manual_follows_it():
    files = {file.stem for file in (REPOSITORY / "cm_guard/lint/rules").glob("[a-z]*.py")}
    assert files == {rule.id.replace("-", "_") for rule in RULES}
    page = (REPOSITORY / "docs/lint.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| (\w+) \| .+ \| .+ \|$", page)
    assert rows == [(rule.id, rule.level) for rule in RULES]


@pytest.mark.parametrize("answer", ["edit", "commit", "ack", "done"])
def test_an_idle_handoff_is_a_review_until_someone_answers(project, answer):
    def idle():
        return [f["level"] for f in project.findings("check") if f["rule"] == "handoff-idle"]

    text = "---\nupdated: 2020-01-01\nstatus: open\n---\n# Objective\nPay\n"
    date = f"@{int(time.time()) - 15 * 86400} +0000"
    project.commit({HANDOFF: text}, date=date)
    assert idle() == ["review"]
    if answer == "edit":
        project.write({HANDOFF: text + "More\n"})
    elif answer == "commit":
        project.commit({HANDOFF: text + "More\n"})
    elif answer == "done":
        project.commit({HANDOFF: text.replace("open", "done")}, date=date)
    else:
        project.cm("ack", HANDOFF)
    assert idle() == []
