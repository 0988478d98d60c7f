"""Reviews of done work, counts, lists, details and links, and the way from a finding to its fix."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest

from cm_guard.base import tokens
from tests.world import fake_token

TOOLS = {f"tools/{name}.py": f"def {name}_tool(): ...\n" for name in ("read", "write", "search")}
MOVE = {"tools/move.py": "def move_tool(): ...\n"}
TESTS = "".join(f"def test_{n}(): ...\n" for n in range(4))
REFUND = 'def refund(order, amount):\n    if amount.currency != order.currency:\n        raise ValueError("refund in another currency")\n    return amount\n'
POOL = {"parse.go": "var objectPool = sync.Pool{}\n// parser instances are reused\n"}
NO_WINDOW = ("--base", "HEAD")
OLD = "2020-01-01T00:00:00"

# The note, the files before, the change, its message, and the rule that it must trip.
IN_DOUBT = {
    "file appeared": ("## Next Steps\n- Write `tools/move.py`", TOOLS, MOVE, "More", "looks-done"),
    "symbol appeared": ("`undo_move` is not yet there", TOOLS, {"tools/read.py": "def undo_move(): ...\n"}, "More", "looks-done"),
    "commit about it": ("## Roadmap\n- [ ] Export invoices as PDF", TOOLS, MOVE, "Add PDF export of invoices", "looks-done"),
    "in Chinese": ("## 待办\n- 支持部分退款", TOOLS, MOVE, "feat: 实现部分退款", "looks-done"),
    "open pull request": ("PR #12 is open", TOOLS, MOVE, "Speed up (#12)", "looks-done"),
    "current release": ("The latest release is v1.2.0", TOOLS, MOVE, "Release v1.3.0", "looks-done"),
    "count of files": ("There are three tools in `tools/`", TOOLS, MOVE, "More", "count-changed"),
    "count in Chinese": ("`tools/` 下有 3 个工具", TOOLS, MOVE, "More", "count-changed"),
    "count of tests": ("All 4 tests pass", {"test_a.py": TESTS}, {"test_b.py": TESTS}, "More", "count-changed"),
    "registered": ("It offers 3 tools", {"s.py": "@mcp.tool()\ndef a(): ...\n" * 3}, {"t.py": "@mcp.tool()\ndef b(): ...\n"}, "More", "count-changed"),
    "tree": ("```\ntools/\n├── read.py\n├── search.py\n└── write.py\n```", TOOLS, MOVE, "More", "list-changed"),
    "table": ("| read | in |\n| write | out |\n| search | both |", TOOLS, MOVE, "More", "list-changed"),
    "member went": ("Tools: read, write, search", TOOLS, {"tools/write.py": None}, "Less", "list-changed"),
    "file lost a name": ("`a.py` builds a StdioTransport", {"a.py": "StdioTransport()\n", "b.py": "StdioTransport()\n"}, {"a.py": "x = 1\n"}, "More", "detail-changed"),
    "parameters": ("Call `pay_now(order)`", {"a.py": "def pay_now(order): ...\n"}, {"a.py": "def pay_now(order, card): ...\n"}, "More", "detail-changed"),
    "constant": ("It waits `COOL_DOWN` (1 h)", {"a.py": "COOL_DOWN = 3600\n"}, {"a.py": "COOL_DOWN = 300\n"}, "More", "detail-changed"),
    "said to be removed": ("Parser instances come from an object pool", POOL, {"parse.go": "var x = 1\n"}, "Remove the object pool", "possibly-changed"),
    "a later release": ("## Next\n- Release v1.2.0", TOOLS, MOVE, "Release v1.2.1", "looks-done"),
    "its label": ("## Plan\n- Phase 4: payouts (in progress)", TOOLS, MOVE, "Finish phase 4", "looks-done"),
    "in Russian": ("## TODO\n- Экспорт счетов клиента", TOOLS, MOVE, "Добавлен экспорт счета клиентов", "looks-done"),
    "tests beside their folder": ("It has 4 tests", {"tests/test_a.py": "x = 1\n", "a_test.py": TESTS}, {"tests/test_a.py": TESTS}, "More", "count-changed"),
    "route": ("- `POST /api/orders/refund`", {"a.py": 'route("/api/orders/refund")\n'}, {"a.py": "x = 1\n"}, "More", "quote-changed"),
    "image": ("It builds on golang:1.25-alpine", {"Dockerfile": "FROM golang:1.25-alpine\n"}, {"Dockerfile": "FROM golang:1.26-alpine\n"}, "More", "quote-changed"),
    "version that never held": ("We use React 18", {"package.json": '{"dependencies": {"react": "^19.1.0"}}'}, MOVE, "More", "mismatch"),
    "file that never was": ("- `read.py`\n- `write.py`\n- `search.py`\n- `undo.py`", TOOLS, {"a.py": ""}, "More", "mismatch"),
    "dead link": ("See [the guide](docs/guide.md)", TOOLS, MOVE, "More", "dead-link"),
    "dead import": ("@docs/style.md", TOOLS, MOVE, "More", "dead-link"),
}  # fmt: skip

NOT_IN_DOUBT = {
    "other work": ("## Roadmap\n- [ ] Export invoices as PDF", "Move files between folders"),
    "ticked": ("## Roadmap\n- [x] Write `tools/move.py`", "More"),
    "routine": ("## Before you commit\n- [ ] Export invoices as PDF", "Export invoices as PDF"),
    "a limit": ("Use at most 3 tools of `tools/`", "More"),
    "a selection": ("Tools such as read, write, search", "More"),
    "another phase": ("## Plan\n- Phase 4: payouts (in progress)", "Finish phase 4.1"),
    "a file to come": (
        "Tools such as:\n- `read.py`\n- `write.py`\n- `search.py`\n- `undo.py` (planned)",
        "Tidy",
    ),
    "a link into a home": ("See [it](/home/someone/app/tools/read.py)", "More"),
    "a finished row": ("## Roadmap\n| Export invoices as PDF | done |", "Export invoices as PDF"),
    "a standing rule": ("## Next\n- Never export invoices as PDF", "Export invoices as PDF"),
    "placeholder link": ("See [it](path/to/file.md)", "More"),
}


def found(project, *args):
    return [(f["rule"], f["level"]) for f in project.findings("stale", *args)]


@pytest.mark.parametrize("name", IN_DOUBT)
def test_a_review_outlasts_the_window_and_can_be_answered(project, name):
    note, before, change, message, rule = IN_DOUBT[name]
    project.commit({**before, "CLAUDE.md": f"# Guide\n{note}\n"}, date=OLD)
    commit = project.commit(change, message, date=OLD)
    (finding,) = project.findings("stale", *NO_WINDOW)
    assert (finding["rule"], finding["level"]) == (rule, "review")
    assert finding["commit"] == (None if rule in ("dead-link", "mismatch") else commit)
    if name in ("commit about it", "tree", "constant"):
        project.cm("ack", f"CLAUDE.md:{finding['line']}")
        assert found(project, *NO_WINDOW) == []


@pytest.mark.parametrize("name", NOT_IN_DOUBT)
def test_lines_that_only_look_open_or_complete_are_left_alone(project, name):
    note, message = NOT_IN_DOUBT[name]
    project.commit({**TOOLS, "CLAUDE.md": f"# Guide\n{note}\n"}, date=OLD)
    project.commit(MOVE, message, date=OLD)
    assert found(project) == []


def test_only_the_line_that_a_commit_bears_on_is_a_review_and_only_while_it_is_new(project):
    note = "Refunds must be in the same currency as the order.\n\nLogs go to standard error.\n"
    project.commit({"pay.py": REFUND, "CLAUDE.md": note}, date=OLD)
    project.commit(
        {"pay.py": "def refund(order, amount):\n    return convert(amount, order.currency)\n"},
        date=OLD,
    )
    assert [f["line"] for f in project.findings("stale", "--base", "HEAD^")] == [1]
    assert found(project, *NO_WINDOW) == []


EXAMPLES = {
    "CLAUDE.md": "```ts\nexport const myJob = defineJob();\n```\n\nNever:\n\n```py\nload_widget()\n```\n\nUse `fake_clock`.\n\nRun `vendored/lib/sync.sh`.\n",
    ".claude/skills/plan/SKILL.md": "Write `plans/*.md`.\n\n```py\nload_widget()\n```\n",
}


def test_an_examples_names_are_silence(project):
    code = {
        "a.ts": "export const myJob = 1;\n",
        "a.py": "def load_widget(): ...\n",
        "tests/test_a.py": "def fake_clock(): ...\n",
    }
    code |= {"plans/one.md": "x\n", "vendored/lib/sync.sh": "x\n"}
    first = project.commit({**code, **EXAMPLES}, date=OLD)
    project.write(dict.fromkeys(code))
    project.git("add", "-A")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{first},vendored")
    project.git("commit", "-qm", "Use a submodule", env={"GIT_COMMITTER_DATE": OLD})
    assert found(project, *NO_WINDOW) == []


@pytest.mark.parametrize(
    ("path", "note", "change", "rule"),
    [
        ("CLAUDE.md", "[it](docs/a.md#first-steps)", {"docs/a.md": "# Setup\n"}, "heading-removed"),
        (".cursor/rules/a.mdc", "[it](mdc:docs/a.md)", {"docs/a.md": None}, "path-removed"),
        (
            ".claude/rules/a.md",
            '---\npaths:\n  - "docs/**"\n---\nx',
            {"docs/a.md": None},
            "path-removed",
        ),
    ],
)
def test_headings_links_and_globs_break(project, path, note, change, rule):
    project.commit({"docs/a.md": "# First steps\n", path: note + "\n"})
    project.commit(change)
    assert found(project) == [(rule, "error")]


def test_rewording_a_line_does_not_renew_its_claims(project):
    project.commit({**TOOLS, "CLAUDE.md": "1. Read with `tools/read.py`\n"})
    project.commit({"tools/read.py": None, "CLAUDE.md": "2. Always use `tools/read.py`\n"})
    assert found(project) == [("path-removed", "error")]
    project.write({"CLAUDE.md": "Reading is in `tools/read.py`\n"})
    assert found(project) == [("path-removed", "error")]


@pytest.mark.parametrize("how", ["merge", "rebase", "squash"])
def test_a_merge_a_rebase_and_a_squash_name_the_same_line(project, how):
    project.commit(TOOLS, date=OLD)
    project.git("switch", "-qc", "side")
    project.commit({"CLAUDE.md": "Call `read_tool()` first\n"}, date="2020-01-02T00:00:00")
    project.git("switch", "-q", "main")
    project.commit({"tools/read.py": "x = 1\n"}, date="2020-01-03T00:00:00")
    if how == "rebase":
        project.git("rebase", "-q", "main", "side")
    else:
        project.git(
            "merge", "-q", "--no-commit", "side", *(["--squash"] if how == "squash" else [])
        )
        project.commit({})
    assert [rule for rule, _ in found(project)] == ["symbol-removed"]


def test_the_briefs_marks_follow_a_revert_and_a_done_todo(project):
    project.commit(TOOLS)
    project.cm("init")
    project.cm(
        "save", "--constraint", "Read with `tools/read.py`", "--todo", "Write `tools/move.py`"
    )
    project.commit({"tools/read.py": None})
    assert "[STALE: " in project.read(".cm/brief.md")
    project.commit(TOOLS)
    assert "[STALE: " not in project.read(".cm/brief.md")
    project.commit(MOVE)
    assert "[REVIEW: `tools/move.py` was added" in project.read(".cm/brief.md")


def test_the_hook_warns_of_code_that_is_wrapped_in_a_comment(project):
    code = "export function payNow() {\n  return 1;\n}\n"
    project.commit({"a.js": code, "CLAUDE.md": "Use `payNow()`\n"})
    project.cm("init")
    project.commit({"a.js": code + "x\n"})
    project.commit({"a.js": code})
    project.write({"a.js": f"/* off for now\n{code}*/\n"})
    assert "this removes `payNow`" in project.git("commit", "-am", "Off").stderr


def test_fix_writes_names_versions_and_values(project):
    def code(name, tries, react, rate):
        body = f"MAX_TRIES = {tries}\nTAX_RATE = {rate}\ndef {name}(order):\n    return order.total * 2\n"
        return {"a.py": body, "package.json": f'{{"dependencies": {{"react": "^{react}"}}}}\n'}

    note = "Call `{}()` in React {}.\n`MAX_TRIES` is {}, not 30.\n`TAX_RATE` is 1.5\n"
    project.commit(
        {**code("pay_now", 3, "18.2.0", "1.5"), "CLAUDE.md": note.format("pay_now", 18, 3)}
    )
    project.commit(code("pay_order", 5, "19.1.0", "1.50"))
    project.cm("stale", "--fix")
    assert project.read("CLAUDE.md") == note.format("pay_order", 19, 5)


def test_findings_stand_under_their_commit_and_one_ack_answers_several(project):
    project.commit(
        {**TOOLS, "CLAUDE.md": "`tools/read.py`\n\n`tools/write.py`\n", "AGENTS.md": "`tools/`\n"}
    )
    project.commit(dict.fromkeys(TOOLS), "Drop the tools")
    for form in ("text", "markdown", "prompt"):
        assert project.cm("stale", "--format", form, code=1).stdout.count("Drop the tools") == 1
    project.cm("ack", "CLAUDE.md:1", "CLAUDE.md:9", code=2)
    assert not (project.root / ".cm").exists()
    project.cm("ack", "CLAUDE.md:1,3", "AGENTS.md")
    assert found(project) == []


def test_the_work_order_has_the_hunk_but_no_secret_and_keeps_its_budget(project):
    project.commit(
        {"a.py": f'KEY = "{fake_token()}"\nMAX_TRIES = 3\n', "CLAUDE.md": "`MAX_TRIES` is 3 ```\n"}
    )
    project.commit({"a.py": f'KEY = "{fake_token()}"\nMAX_TRIES = 5\n'})
    order = project.cm("stale", "--format", "prompt", code=1).stdout
    assert "-MAX_TRIES = 3\n+MAX_TRIES = 5\n````" in order
    assert fake_token() not in order
    many = {f"src/module_{n}.py": "" for n in range(400)}
    project.commit({**many, "AGENTS.md": "".join(f"See `{path}`\n" for path in many)})
    project.commit(dict.fromkeys(many))
    order = project.cm("stale", "--format", "prompt", code=1).stdout
    assert tokens.estimate(order) <= 8000
    assert "more did not fit" in order


def test_a_run_without_notes_says_where_it_looked(project):
    assert "`CLAUDE.md`" in project.cm("stale").stderr


@pytest.mark.parametrize(
    ("line", "fixed"),
    [
        ("Call `Order.pay` to pay the bill.", "Call `Order.settle` to pay the bill."),
        ("Use `Order.pay`, not `Bank.pay` of pay.py", "Use `Order.settle`, not `Bank.pay` of pay.py"),
        ("Call `refund` to refund it", "Call `repay` to refund it"),
        ("`MAX_ROWS` is 1,000", "`MAX_ROWS` is 2,000"),
        ("`MAX_ROWS` is 1,000, about 1000 KB", None),
        ("`WAIT_TIME` is 30s with 30 workers", None),
        ("`WAIT_TIME` is 30 for calls such as these", "`WAIT_TIME` is 60 for calls such as these"),
    ],
)  # fmt: skip
def test_fix_changes_only_the_claim_and_is_offered_only_if_it_will(project, line, fixed):
    code = "MAX_ROWS = {}\nWAIT_TIME = {}\nclass Order:\n    def {}(self, card):\n        return card.charge(self.total)\ndef {}(order):\n    return order.total * 2\n"
    project.commit({"a.py": code.format(1000, 30, "pay", "refund"), "CLAUDE.md": line})
    project.commit({"a.py": code.format(2000, 60, "settle", "repay")})
    (finding,) = project.findings("stale")
    assert ("--fix" in finding["fix"]) == bool(fixed)
    project.cm("stale", "--fix", code=0 if fixed else 1)
    assert project.read("CLAUDE.md") == (fixed or line)


def test_a_word_in_a_heading_does_not_make_a_log(project):
    live = ["How to update the changelog", "Timeline component", "Tasks to complete", "Not yet completed", "未完了"]  # fmt: skip
    logs = ["Changelog", "Project timeline", "Phase 1 complete", "完了"]
    note = "".join(f"## {title}\nUse `send_mail()` {n}\n" for n, title in enumerate(live + logs))
    project.commit({"a.py": "def send_mail(): ...\n", "CLAUDE.md": note})
    project.commit({"a.py": "x = 1\n"})
    assert [finding["line"] for finding in project.findings("stale")] == [2, 4, 6, 8, 10]


def test_reviews_state_nothing_that_did_not_happen(project):
    note = "All 5 tests pass\n\nPR #12 is open\n\nThe latest release is v1.2.0\n"
    project.commit({"test_a.py": TESTS, "CLAUDE.md": note}, date=OLD)
    project.commit({"test_b.py": "def test_b(): ...\n"}, "Tidy, refs #12", date=OLD)
    project.commit(MOVE, "Update ruff version to 1.9.0", date=OLD)
    assert found(project) == []


def test_the_work_order_names_a_note_that_could_not_be_checked(project):
    project.commit({"CLAUDE.md": "x\n"})
    (project.root / "CLAUDE.md").write_bytes(b"caf\xe9\n")
    order = project.cm("stale", "--format", "prompt", code=2).stdout
    assert "CLAUDE.md" in order and "nothing to do" not in order


def test_hooks_leave_the_reviews_of_a_harmless_commit_to_the_next_command(project):
    project.commit(TOOLS)
    project.cm("init")
    project.commit({})
    project.cm("save", "--todo", "Export invoices as PDF")
    project.commit({"memory/handoffs/other.md": "# Other\n", "x.py": "x = 1\n"}, "Add PDF export of invoices")  # fmt: skip
    assert "[REVIEW: " not in project.read(".cm/brief.md")
    assert "[REVIEW: " in project.cm("brief").stdout


def test_reviews_past_the_limit_are_counted(project):
    project.commit({"CLAUDE.md": "".join(f"- [Part](docs/part{n}.md)\n" for n in range(12))})
    messages = [finding["message"] for finding in project.findings("stale")]
    assert len(messages) == 10
    assert sum("has 2 more of this kind" in message for message in messages) == 1


def test_an_uncommitted_edit_of_a_note_ends_its_marks_in_the_brief(project):
    path, note = "memory/handoffs/main.md", "# Main\n- Read with `tools/read.py`\n"
    project.cm("init")
    project.commit({**TOOLS, path: note})
    project.commit({"tools/read.py": None})
    assert "[STALE: " in project.cm("brief", "--load", path).stdout
    project.write({path: f"---\nstatus: done\n---\n{note}"})
    assert "[STALE: " not in project.cm("brief", "--load", path).stdout


def test_rewording_a_contexts_line_does_not_renew_its_claims(project):
    project.commit(TOOLS)
    project.cm("init")
    project.cm("save", "--constraint", "Read with `tools/read.py`")
    project.commit({"tools/read.py": None, "tools/write.py": None})
    for old, new in (("Read with", "Always use"), ("Always use", "Skip `tools/write.py`, use")):
        project.context_file.write_text(project.context_file.read_text().replace(old, new))
        project.cm("save")
        assert [finding["reference"] for finding in project.findings("stale")] == ["tools/read.py"]


def test_the_twin_of_a_stale_line_in_a_log_is_not_marked(project):
    path, line = "memory/handoffs/main.md", "- Read with `tools/read.py`\n"
    project.cm("init")
    project.commit({**TOOLS, path: f"# Main\n## Decisions\n{line}## History\n{line}"})
    project.commit({"tools/read.py": None})
    brief = project.cm("brief", "--load", path).stdout
    assert (brief.count("Read with"), brief.count("[STALE: ")) == (2, 1)


def test_an_item_that_its_own_commit_did_looks_done(project):
    note = "# Main\n## Next\n- Merge PR #12\n- Create `tools/move.py`\n- Test `tools/move.py`\n"
    project.commit(TOOLS, date=OLD)
    project.commit({**MOVE, "HANDOFF.md": note}, "Tidy (#12)", date=OLD)
    assert [(f["rule"], f["line"]) for f in project.findings("stale")] == [("looks-done", 3), ("looks-done", 4)]  # fmt: skip


def test_the_latest_day_of_a_progress_note_counts(project):
    days = "".join(f"## 2020-01-0{n}\n- Read with `tools/read.py`, day {n}\n" for n in (1, 2))
    project.commit({**TOOLS, "memory-bank/progress.md": f"# Phase 1 complete\n{days}"}, date=OLD)
    project.commit({"tools/read.py": None}, date=OLD)
    assert [finding["line"] for finding in project.findings("stale")] == [5]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("memory-bank/decisionLog.md", "We read with `read_tool()`"),
        ("memory/2020-01-01.md", "We read with `read_tool()`"),
        ("CLAUDE.md", "`read_tool()` is unused and can be deleted later"),
        ("CLAUDE.md", "| Functions | snake_case | `read_tool()` |"),
    ],
)
def test_a_record_a_plan_or_a_naming_example_is_at_most_a_review(project, path, line):
    project.commit({**TOOLS, path: f"{line}\n"}, date=OLD)
    project.commit({"tools/read.py": "x = 1\n"}, date=OLD)
    assert [level for _, level in found(project)] in ([], ["review"])


def test_a_route_that_is_only_put_together_otherwise_stays_true(project):
    project.commit({"a.py": 'route("/api/orders")\n', "CLAUDE.md": "`/api/orders`\n"}, date=OLD)
    project.commit({"a.py": 'group("/api").route("/orders")\n'}, date=OLD)
    assert found(project, *NO_WINDOW) == []


def test_a_name_in_a_gradle_script_is_no_dependency(project):
    script = 'dependencies { implementation("com.squareup.okio:okio:3.9") }\ncheck("App.start")\n'
    project.commit({"build.gradle": script, "CLAUDE.md": "`App.start`\n\n`okio`\n"}, date=OLD)
    project.commit({"build.gradle": "\n"}, date=OLD)
    assert [f["line"] for f in project.findings("stale") if f["level"] == "error"] == [3]
