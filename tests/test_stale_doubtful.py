"""Lines that only look broken, and rewrites that would make a line false."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest

OLD = "2020-01-01T00:00:00"
VALUES = {"a.py": "DEBUG_ON = True\nWAIT_MS = 5000\n"}, {"a.py": "DEBUG_ON = False\nWAIT_MS = 30000\n"}  # fmt: skip
GO = {"go.mod": "module x\n\ngo 1.21\n"}, {"go.mod": "module x\n\ngo 1.23\n"}
STATE = {"a.py": "class AppState: ...\ndef main(): ...\n"}, {"a.py": "x = 1\n"}

# The note's path and text, and the files before and after.
NO_ERROR = {
    "a ban on a value": ("CLAUDE.md", "Never ship with `DEBUG_ON = True`", *VALUES),
    "a condition": ("CLAUDE.md", "当 `DEBUG_ON` 为 True 时输出日志", *VALUES),
    "a number nearby": ("CLAUDE.md", "`WAIT_MS` is read by all 5000 workers", *VALUES),
    "what a release brought": ("CLAUDE.md", "Go 1.21 introduced slog", *GO),
    "since a release": ("CLAUDE.md", "Since Go 1.21, use slog", *GO),
    "a branch": ("CLAUDE.md", "Branch: `main`", *STATE),
    "said not to exist": ("CLAUDE.md", "**No ViewModel/AppState**: views read the store", *STATE),
    "deep in an archive": ("archive/2020/tools/CLAUDE.md", "Use `AppState`", *STATE),
    "under a month": ("memory-bank/progress.md", "# Progress\n## Phase 2 (Aug 15, 2019)\n- `AppState` holds it", *STATE),
    "under a tick": ("memory-bank/progress.md", "# Progress\n## ✅ PHASE XV COMPLETED: State\n- `AppState` holds it", *STATE),
    "a dated report": ("memory-bank/trace.md", "# Trace\n\n**Date:** 2019-08-15\n\n`AppState` is read twice", *STATE),
    "not to come back": ("CLAUDE.md", "Do not re-introduce `AppState`", *STATE),
    "said to be the old one": ("CLAUDE.md", "Views read the store, not `AppState`", *STATE),
    "a report by its name": ("memory-bank/pr-64-completion.md", "Uses `AppState`", *STATE),
    "far down a progress note": ("memory-bank/progress.md", "# Progress\n" + "- Step\n" * 400 + "## Views\n- Use `AppState`", *STATE),
    "an anti-pattern": ("CLAUDE.md", "## Anti-patterns\n- A global `AppState`", *STATE),
    "a sample's own variable": ("CLAUDE.md", "```sh\nFILE_PATH=$(pwd)\n```", {"a.sh": "FILE_PATH=$(pwd)\n"}, {"a.sh": "true\n"}),
    "an overview's short path": ("CLAUDE.md", "```\njobs/run.py   runs them\n```", {"jobs/run.py": "a = 1\n"}, {"jobs/run.py": None, "src/app/jobs/run.py": "a = 1\n"}),
    "a folder in passing": ("CLAUDE.md", "Run it from the root, not test directory", {"test/a.py": "a = 1\n"}, {"test/a.py": None}),
    "a lowest version": ("CLAUDE.md", "We use lxml 4.9+", {"requirements.txt": "lxml==4.9\n"}, {"requirements.txt": "lxml==5.1\n"}),
    "a package's variant": ("CLAUDE.md", "We use `psycopg`", {"requirements.txt": "psycopg\n"}, {"requirements.txt": "psycopg-binary\n"}),
    "far down a handoff": ("HANDOFF.md", "# Main\n" + "- Step\n" * 400 + "## Views\n- Use `AppState`", *STATE),
    "an old page of a diary": ("handoffs/2019-01-01.md", "Use `AppState`", {**STATE[0], **{f"handoffs/2019-02-0{n}.md": "x" for n in range(1, 6)}}, STATE[1]),
    "a plan among memories": (".serena/memories/store_refactoring_plan.md", "Split `AppState`", *STATE),
    "a finished row": ("CLAUDE.md", "| Split `AppState` | Completed | May |", *STATE),
    "a namespace": ("CLAUDE.md", "Import from `Shop\\Actions\\`", {"app/Shop/Actions/A.php": "a\n"}, {"app/Shop/Actions/A.php": None}),
    "a project's property": ("CLAUDE.md", "Pass `packageId`", {"a.csproj": "<PackageId>A</PackageId>\n"}, {"a.csproj": None}),
    "a handoff's archive": ("docs/handoff-archive.md", "Use `AppState`", *STATE),
    "said in Korean to be gone": ("CLAUDE.md", "`AppState` 는 제거됐다", *STATE),
    "a flag in a constant": ("CLAUDE.md", "Pass `--dry-run`", {"a.go": 'cmd.Flags().Bool("dry-run", false, "")\n'}, {"a.go": 'cmd.Flags().Bool(flags.DryRun, false, "")\n', "flags.go": 'const DryRun = "dry-run"\n'}),
    "a value for one command": ("CLAUDE.md", "```sh\nWAIT_MS=5000 make test\n```", *VALUES),
    "a namesake is left": ("CLAUDE.md", "```\nsrc/\n├── jobs/\n│   └── ...\n```", {"jobs/a.py": "a = 1\n", "src/jobs/b.py": ""}, {"jobs/a.py": None}),
    "an underlined heading": ("CLAUDE.md", "[it](a.md#setup)", {"a.md": "## Setup\n"}, {"a.md": "Setup\n-----\n"}),
    "targets in a variable": ("CLAUDE.md", "Run `make build`", {"Makefile": "build:\n\tcc\n"}, {"Makefile": "ALL = build\n$(ALL):\n\tcc\n"}),
    "said in Chinese not to exist": ("CLAUDE.md", "没有单独的 `new AppState`", *STATE),
    "denied, with a word between": ("CLAUDE.md", "No global `AppState` calls", *STATE),
    "the second of two bans": ("CLAUDE.md", "Don't use `Store` / `AppState`", *STATE),
    "told as past": ("CLAUDE.md", "项目已从 `AppState` 迁移到 `Store`", *STATE),
    "nested in finished work": ("CLAUDE.md", "- [x] State\n  - `AppState` holds it", *STATE),
    "led into as finished": ("CLAUDE.md", "**Phase 2** (2019-08-15)\n\n- `AppState` holds it", *STATE),
    "a column of examples": ("CLAUDE.md", "| Kind | Example |\n|---|---|\n| Type | `AppState` |", *STATE),
    "a sample that shares a line": ("CLAUDE.md", "```py\nclass AppState: ...\nclass SampleOrder: ...\nclass SampleInvoice: ...\n```", *STATE),
    "a file to create": ("CLAUDE.md", "First create `notes/state.md`", {"notes/state.md": "x\n"}, {"notes/state.md": None}),
    "a file that may be there": ("CLAUDE.md", "Read `notes/state.md` if it exists", {"notes/state.md": "x\n"}, {"notes/state.md": None}),
    "a kind of file": ("CLAUDE.md", "Each change has its `tasks.md`", {"a/tasks.md": "x\n", "b/tasks.md": "y\n"}, {"a/tasks.md": None, "b/tasks.md": None}),
    "a borrowed note": ("CLAUDE.md", "".join(f"- `{name}.py`\n" for name in "abcdefgh"), {"a.py": "x = 1\n"}, {"a.py": None}),
    "a name in an agent's rules": ("CLAUDE.md", "Set `LOG_LEVEL`", {".windsurfrules": "LOG_LEVEL=info\n"}, {".windsurfrules": None}),
    "a title that was kept": ("AGENTS.md", "# CLAUDE.md", {"CLAUDE.md": "x\n"}, {"CLAUDE.md": None}),
    "a generated getter": ("CLAUDE.md", "`getName()`", {"A.java": "class A {\n  public String getName() { return n; }\n}\n"}, {"A.java": "@Getter class A {}\n"}),
}  # fmt: skip

# The line, the files before and after, and what `--fix` makes of the line.
FIXED = {
    "a value in two units": ("`WAIT_MS` = 5000 (5 seconds)", *VALUES, None),
    "the end of another name": ("`MAX_TRIES` is 5, and `TRIES` is 5 too", {"a.py": "MAX_TRIES = 5\nTRIES = 5\n"}, {"a.py": "MAX_TRIES = 5\nTRIES = 2\n"}, None),
    "an equal literal": ("`MAX_ROWS` caps it", {"a.py": "MAX_ROWS = 10\n"}, {"a.py": "RETRY_SECONDS = 10\n"}, None),
    "a like body": ("`isAdmin` guards", {"a.js": "function isAdmin(u) {\n  return u.role === 1;\n}\n"}, {"a.js": "function isGuest(u) {\n  return u.role === 0;\n}\n"}, None),
    "both names": ("Use `load_user`, not `get_user`", {"a.py": "def load_user(): ...\n"}, {"a.py": "def get_user(): ...\n"}, None),
    "its folder apart": ("`pay.py` in `src/`", {"src/pay.py": "a = 1\n", "src/b.py": ""}, {"src/pay.py": None, "lib/bill.py": "a = 1\n"}, None),
    "a program at the root": ("Run `bin/up.sh --fast`", {"bin/up.sh": "true\n"}, {"bin/up.sh": None, "up.sh": "true\n"}, "Run `./up.sh --fast`"),
    "a leading slash": ("`/src/jobs/` has them", {"src/jobs/a.py": "a = 1\n"}, {"src/jobs/a.py": None, "src/work/a.py": "a = 1\n"}, "`/src/work/` has them"),
    "brackets in a link": ("[it](app/(auth)/in.tsx)", {"app/(auth)/in.tsx": "a\n"}, {"app/(auth)/in.tsx": None, "app/(auth)/up.tsx": "a\n"}, "[it](app/(auth)/up.tsx)"),
}  # fmt: skip


def found(project):
    return [(f["line"], f["rule"]) for f in project.findings("stale", "--base", "HEAD")]


@pytest.mark.parametrize("name", NO_ERROR)
def test_a_line_that_may_be_true_is_no_error(project, name):
    path, note, before, after = NO_ERROR[name]
    project.commit({**before, path: f"{note}\n"}, date=OLD)
    project.commit(after, date=OLD)
    assert [f for f in project.findings("stale", path) if f["level"] == "error"] == []


@pytest.mark.parametrize("name", FIXED)
def test_fix_leaves_a_line_that_it_could_make_false(project, name):
    line, before, after, fixed = FIXED[name]
    project.commit({**before, "CLAUDE.md": line}, date=OLD)
    project.commit(after, date=OLD)
    project.cm("stale", "--fix", code=0 if fixed else 1)
    assert project.read("CLAUDE.md") == (fixed or line)


def test_a_name_that_stays_in_use_for_long_comes_from_elsewhere(project):
    code = {"a.py": "def draw_sky(): ...\n", "b.py": "draw_sky()\n"}
    project.commit({**code, "CLAUDE.md": "Call `draw_sky()`\n"})
    project.commit({"a.py": "x = 1\n"})
    assert found(project) == [(1, "symbol-removed")]
    for _ in range(11):
        project.commit({})
    assert found(project) == []


@pytest.mark.parametrize(
    ("path", "line"),
    [
        (".claude/rules/module-resolution.md", "See `src/a.py`"),
        ("web/src/history/CLAUDE.md", "See `src/a.py`"),
        (".claude/rules/state-management.md", "# State\n" + "Text\n" * 400 + "## Stores\nSee `src/a.py`"),
        ("CLAUDE.md", "`src/a.py` converts keys to camelCase for the upstream API"),
        ("HANDOFF.md", "# Main\n" + "Text\n" * 400 + "## File structure\nSee `src/a.py`"),
        ("HANDOFF.md", "# Main\n" + "Text\n" * 400 + "## Decisions\nSee `src/a.py`"),
        ("memory/rules/style/plan-before-you-code.md", "See `src/a.py`"),
        ("CLAUDE.md", "`src/a.py` → request handling"),
        ("CLAUDE.md", "Rows written by `src/a.py` are deleted nightly"),
    ],
    ids=lambda text: text[:30],
)  # fmt: skip
def test_a_word_in_a_name_or_a_line_hides_no_error(project, path, line):
    project.commit({"src/a.py": "x = 1\n", path: f"{line}\n"}, date=OLD)
    project.commit({"src/a.py": None}, date=OLD)
    assert [finding["level"] for finding in project.findings("stale")] == ["error"]


def test_an_entry_that_later_ones_followed_gets_a_review(project):
    note = "# Main\nSee `a.py`\n"
    project.commit({"HANDOFF.md": note, "a.py": "", "b.py": "", "c.py": ""})
    for entry in ("## Rates\nSee `b.py`\n", "## Taxes\nSee `c.py`\n"):
        note += entry
        project.commit({"HANDOFF.md": note})
    project.commit(dict.fromkeys(["a.py", "b.py", "c.py"]))
    project.commit({"HANDOFF.md": f"{note}## Later\nText\n"})
    levels = {f["line"]: f["level"] for f in project.findings("stale")}
    assert levels == {2: "error", 4: "review", 6: "error"}


def test_an_item_is_open_or_done_by_its_marks_and_not_by_its_topic(project):
    items = "- [ ] Add the COMPLETED status in `a.py`\n- [ ] 決済APIを `b.py` に実装\n"
    project.commit(
        {"HANDOFF.md": f"# Main\n{items}## Resolved blockers\n- No `c.py`, see `d.py`\n"}
    )
    project.commit(dict.fromkeys(["a.py", "b.py", "c.py", "d.py"], "x = 1\n"))
    assert sorted(found(project)) == [(2, "looks-done"), (3, "looks-done")]


def test_a_revert_opens_a_todo_again(project):
    project.commit({"HANDOFF.md": "# Main\n- [ ] Create `pdf.py`\n- [ ] Export invoices as PDF\n"})
    project.commit({"pdf.py": "x = 1\n"}, "Add PDF export of invoices")
    assert sorted(found(project)) == [(2, "looks-done"), (3, "looks-done")]
    project.git("revert", "--no-edit", "HEAD")
    assert found(project) == []


def test_a_todo_is_done_by_a_deletion_a_command_or_a_package(project):
    note = "# Main\n- [ ] Remove `a.py`\n- [ ] Add `make lint`\n- [ ] Add the `zod` package\n"
    project.commit({"HANDOFF.md": note, "a.py": "", "Makefile": "", "package.json": "{}"})
    manifests = {"Makefile": "lint:\n\truff\n", "package.json": '{"dependencies": {"zod": "3"}}'}
    project.commit({"a.py": None, **manifests})
    assert sorted(found(project)) == [(line, "looks-done") for line in (2, 3, 4)]


def test_what_never_was_is_a_review_only_where_the_line_states_it(project):
    names = "".join(f"- `{name}_rows()` does that\n" for name in ("get", "put", "cut", "mix"))
    note = f"{names}\nSee `src/b.py`.\n\nAdd `src/c.py` for more.\n\n[it](a.md#usage)\n"
    code = "".join(f"def {name}_rows(): ...\n" for name in ("get", "put", "cut"))
    project.commit({"CLAUDE.md": note, "src/a.py": code, "a.md": "# Setup\n"})
    assert sorted(found(project)) == [(4, "mismatch"), (6, "mismatch"), (10, "dead-link")]


def test_moving_files_changes_no_behaviour(project):
    code = "def refund(order):\n    raise ValueError('refund in another currency')\n"
    project.commit({"a/pay.py": code, "CLAUDE.md": "A refund in another currency is a ValueError"})
    project.commit({"a/pay.py": None, "b/pay.py": code})
    assert project.findings("stale") == []


def test_an_answer_follows_a_renamed_note_and_lapses_with_the_next_value(project):
    note = "- `old_one()` works\n- `MAX_N` is 3\n"
    project.commit({"a.py": "MAX_N = 3\ndef old_one(): ...\n", "CLAUDE.md": note})
    project.commit({"a.py": "MAX_N = 4\n"})
    project.cm("ack", "CLAUDE.md:1,2")
    project.commit({"CLAUDE.md": None, "AGENTS.md": note})
    assert found(project) == []
    project.commit({"a.py": "MAX_N = 400\n"})
    assert found(project) == [(2, "value-changed")]


def test_the_commit_that_does_a_contexts_work_puts_no_doubt_on_it(project):
    project.commit({"pay.py": "x = 1\n"})
    project.cm("init")
    goal, decision = "Support partial refunds in `pay.py`", "Partial refunds round to whole cents"
    project.cm("save", "--goal", goal, "--decision", decision)
    code = "def partial_refund(cents):\n    return round(cents)\n"
    project.commit({"pay.py": code}, "Round partial refunds to whole cents")
    assert project.findings("stale") == []


def test_a_line_that_never_held_is_marked_as_soon_as_it_is_written(project):
    path = "memory/handoffs/main.md"
    project.cm("init")
    project.commit({path: "# Main\n- Start here\n"})
    assert "[REVIEW: " not in project.cm("brief", "--load", path).stdout
    project.write({path: "# Main\n- Start at [the guide](docs/guide.md)\n"})
    assert "[REVIEW: " in project.cm("brief", "--load", path).stdout


def test_a_member_of_a_quoted_type_is_no_sample(project):
    opening = "export interface InstallResult {\n"
    fence = f"```ts\n{opening}  installedCommands: string[] // the new ones\n}}\n"
    fence += "function summarise(result: InstallResult): string\n```\n"
    project.commit({"CLAUDE.md": fence, "a.ts": f"{opening}  installedCommands: string[]\n}}\n"})
    project.commit({"a.ts": f"{opening}}}\n"})
    assert [finding["level"] for finding in project.findings("stale")] == ["error"]


@pytest.mark.parametrize(
    "line",
    [
        "Run `src/pay.py` before each release, and use the cache if available.",
        "Retries are no longer automatic, so call `charge_card()` yourself.",
        "Old clients were removed, and `charge_card()` handles all requests.",
        "Avoid blocking in `charge_card()`.",
    ],
)
def test_another_clause_hides_no_error(project, line):
    project.commit({"CLAUDE.md": line, "src/pay.py": "def charge_card(): ...\n"})
    project.commit({"src/pay.py": None})
    assert [finding["level"] for finding in project.findings("stale")] == ["error"]
