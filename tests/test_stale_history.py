"""Which commit is named, what is new, and what doesn't clear an error."""

import os
import time

import pytest

from cm_guard.git.project import Project
from cm_guard.notes import catalog, origins
from cm_guard.staleness import check
from tests.world import fake_token

STATUS = "class OrderStatus:\n    PAID = 1\n"
NOTE = "HANDOFF.md"
LINE = "- `OrderStatus` has the states\n"


def ago(days):
    return f"@{int(time.time() - days * 86400)} +0000"


def errors(project, *args):
    found = project.findings("stale", *args)
    return [(f["line"], f["commit"], f["new"]) for f in found if f["level"] == "error"]


@pytest.fixture
def app(machine):
    project = machine.folder("app")
    project.git("init", "-q")
    project.commit({"status.py": STATUS}, date=ago(30))
    return project


def test_an_error_has_its_evidence_and_outlasts_time_and_other_edits(app):
    app.commit({NOTE: LINE}, date=ago(20))
    culprit = app.commit({"status.py": ""}, "Drop the states", date=ago(5))
    app.commit({NOTE: "\ufeff# Orders\r\n\r\n* " + LINE[2:-1]})
    (finding,) = app.findings("stale")
    assert finding["message"] == "`OrderStatus` was removed from status.py"
    assert (finding["reference"], finding["author"]) == ("OrderStatus", "Test Author")
    assert errors(app) == [(3, culprit, False)]
    assert errors(app, "--new-only") == []
    assert errors(app, "--since", "7d", "--new-only") == [(3, culprit, True)]
    assert errors(app, "--since", "2020-01-01") == [(3, culprit, True)]
    assert "Drop the states" in app.cm("stale", code=1).stdout


def test_a_line_written_after_the_change_is_silent(app):
    app.commit({"status.py": "", NOTE: LINE})
    app.write({"CLAUDE.md": LINE})
    assert errors(app) == errors(app, "--base", "HEAD~1") == []


def test_a_renamed_note_keeps_its_errors(app):
    app.commit({"CLAUDE.md": LINE})
    culprit = app.commit({"status.py": ""})
    app.commit({"CLAUDE.md": None, "AGENTS.md": LINE})
    assert errors(app) == [(1, culprit, True)]


def test_a_note_that_was_never_committed_is_as_old_as_its_file(app):
    culprit = app.commit({"status.py": ""})
    app.write({NOTE: LINE})
    os.utime(app.root / NOTE, (time.time() - 3600,) * 2)
    assert errors(app) == [(1, culprit, True)]


def test_the_last_removal_is_named_and_not_the_move(app):
    app.commit({NOTE: LINE})
    app.commit({"copy.py": STATUS})
    app.commit({"status.py": None})
    culprit = app.commit({"copy.py": None})
    app.commit({"other.py": ""})
    assert errors(app) == [(1, culprit, True)]


@pytest.mark.parametrize("note_on", ["main", "side"])
def test_an_old_commit_is_new_when_its_merge_lands(app, note_on):
    if note_on == "main":
        app.commit({NOTE: LINE}, date=ago(20))
    app.git("switch", "-qc", "side")
    app.commit({NOTE: LINE}, date=ago(15))
    culprit = app.commit({"status.py": ""}, date=ago(10))
    app.git("switch", "-q", "main")
    app.git("merge", "-q", "--no-ff", "side", "-m", "Merge")
    merge = app.git("rev-parse", "HEAD").stdout.strip()
    assert errors(app) == errors(app, "--new-only") == [(1, merge, True)]
    assert f"(merged commit {culprit[:7]} by Test Author)" in app.cm("stale", code=1).stdout


def test_a_line_in_another_repository_is_as_old_as_its_own_commit(machine, app):
    notes = machine.folder("notes")
    notes.git("init", "-q")
    notes.write({"plan.md": LINE})
    assert errors(app, notes.root) == []
    notes.commit({"plan.md": LINE}, date=ago(10))
    culprit = app.commit({"status.py": ""}, date=ago(5))
    notes.commit({"plan.md": None, "q1.md": f"{LINE}Later, `OrderStatus` came up again.\n"})
    notes.write({"q1.md": f"Not committed: `OrderStatus`.\n{LINE}"})
    assert errors(app, notes.root) == [(2, culprit, False)]


def test_an_old_commit_is_new_when_it_is_fast_forwarded(app):
    app.commit({NOTE: LINE}, date=ago(20))
    app.git("switch", "-qc", "side")
    culprit = app.commit({"status.py": ""}, date=ago(10))
    app.git("switch", "-q", "main")
    app.git("merge", "-q", "side")
    assert errors(app, "--new-only") == [(1, culprit, True)]


@pytest.mark.parametrize("how", [("rebase", "main"), ("merge", "main", "-m", "Merge")])
def test_a_line_written_on_a_branch_meets_a_removal_on_main(app, how):
    app.git("switch", "-qc", "side")
    app.commit({NOTE: LINE}, date=ago(10))
    app.git("switch", "-q", "main")
    culprit = app.commit({"status.py": ""}, date=ago(5))
    app.git("switch", "-q", "side")
    app.git(*how)
    if how[0] == "merge":
        culprit = app.git("rev-parse", "HEAD").stdout.strip()
    assert [commit for _, commit, _ in errors(app)] == [culprit]


def test_base_also_judges_by_what_held_there(app):
    app.commit({"CLAUDE.md": "`pay_now`\n"})
    base = app.commit({"pay.py": "def pay_now(): ...\n"})
    culprit = app.commit({"pay.py": ""})
    assert errors(app) == []
    assert errors(app, "--base", base) == [(1, culprit, True)]


def context(project, text, commit, branch="main", days=0):
    text = f"---\nbranch: {branch}\n---\n{text}"
    origin = origins.Origin(commit, int(time.time() - days * 86400))
    store = project.machine.folder(".context-mode/contexts/key/work")
    store.write(
        {"context.md": text, "origins.tsv": origins.updated("", [], text.split("\n"), origin)}
    )
    return str(store.root / "context.md")


def test_a_context_is_judged_on_its_own_branch_from_its_save(app):
    app.git("switch", "-qc", "side")
    text = "# Progress\n- `pay_now` works\n# Summary\n- `pay_now` was tried\n"
    path = context(app, text, app.commit({}), "side")
    app.commit({"pay.py": "def pay_now(): ...\n"})
    culprit = app.commit({"pay.py": ""})
    app.git("switch", "-q", "main")
    assert errors(app, path) == [(5, culprit, True)]
    app.cm("ack", f"{path}:5")
    assert errors(app, path) == []


def test_a_context_outlives_its_commit(app):
    culprit = app.commit({"status.py": ""}, date=ago(1.5))
    assert errors(app, context(app, LINE, "1" * 40, days=2)) == [(4, culprit, False)]
    assert errors(app, context(app, LINE, "1" * 40, days=1)) == []
    path = context(app, LINE, app.commit({"status.py": STATUS, "a": ""}))
    app.write({"status.py": "# none\n"})
    app.git("commit", "-qa", "--amend", "--no-edit")
    assert errors(app, path) == [(4, app.git("rev-parse", "HEAD").stdout.strip(), True)]


def test_what_cannot_be_checked_is_never_called_fresh(app, machine):
    app.commit({NOTE: LINE})
    assert "--unshallow" in machine.clone(app, "thin", "--depth=1").cm("stale", code=2).stderr
    assert "nope" in app.cm("stale", "--base", "nope", code=2).stderr
    assert "24h" in app.cm("stale", "--since", "lately", code=2).stderr
    assert "future" in app.cm("stale", "--since", "2999-01-01", code=2).stderr


def test_a_partial_clone_is_checked_without_fetching(app, machine):
    app.commit({NOTE: "`old.py` and `OrderStatus`\n", "old.py": "x = 1\n"})
    culprit = app.commit({"old.py": None, "status.py": STATUS + "    OPEN = 2\n"})
    app.git("config", "uploadpack.allowFilter", "true")
    clone = machine.clone(app, "partial", "--filter=blob:none")
    before = clone.git("count-objects", "-v").stdout
    assert errors(clone) == [(1, culprit, True)]
    assert clone.git("count-objects", "-v").stdout == before


def test_no_secret_reaches_a_report_or_an_answer(app):
    app.commit({NOTE: f"`OrderStatus` needs {fake_token()}\n"})
    app.commit({"status.py": ""}, f"Drop {fake_token(1)}")
    report = app.cm("stale", "--format", "markdown", code=1).stdout
    app.cm("ack", NOTE)
    assert "OrderStatus" in report
    assert "ghp_" not in report + app.read(".cm/acks.yml")


def test_git_processes_do_not_grow_with_references_or_commits(machine):
    def processes(size):
        project = machine.project(f"size{size}")
        files = {f"m{n}.py": f"def job_{n}(): ...\n" for n in range(size)}
        project.commit(files | {NOTE: "".join(f"`job_{n}` `m{n}.py:1`\n" for n in range(size))})
        for name in files:
            project.commit({name: None})
        trace = machine.home / f"trace{size}"
        assert len(project.findings("stale", env={"GIT_TRACE": str(trace)})) == 2 * size
        return trace.read_text(encoding="utf-8").count("built-in: git")

    assert processes(2) == processes(12)


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        (NOTE, f"## 2026-02-01\n{LINE}## 2026-01-01\n### Done\n{LINE}## Notes\n{LINE}", [2, 7]),
        ("handoffs/2026-01-01.md", LINE, [1]),
        ("handoffs/archive/pay.md", LINE, []),
        ("memory-bank/2026_01_01_states.md", LINE, []),
    ],
)
def test_diaries_are_judged_only_where_they_speak_of_now(app, path, text, lines):
    app.commit({path: text})
    app.commit({"status.py": ""})
    assert [line for line, _, _ in errors(app)] == lines


def test_a_staged_edit_meets_a_line_that_spells_the_name_another_way(app):
    cli = "#[derive(Subcommand)]\nenum Command {\n    Sync,\n    ForEach,\n}\n"
    app.commit({"cli.rs": cli, NOTE: f"{LINE}Run `app for-each`.\n"}, date=ago(20))
    app.write({"cli.rs": cli.replace("    ForEach,\n", "")})
    app.git("add", "-A")
    assert [(f["line"], f["rule"]) for f in app.findings("stale", "--staged")] == [
        (2, "command-removed")
    ]


@pytest.mark.parametrize(("name", "while_used"), [("charge", [1]), ("Order.pay_now", [])])
def test_a_use_excuses_only_a_lost_member_and_only_while_it_is_code(app, name, while_used):
    defined = "class Order:\n    def pay_now(self): ...\ndef charge(): ...\n"
    app.commit({"pay.py": defined, "use.py": f"{name}()\n", NOTE: f"`{name}`\n"}, date=ago(20))
    app.commit({"pay.py": "class Order: ...\n"})
    assert [line for line, _, _ in errors(app)] == while_used
    app.commit({"use.py": f"# {name}()\n"})
    assert [line for line, _, _ in errors(app)] == [1]


def test_errors_since_a_base_leave_out_older_ones(app):
    app.commit({"pay.py": "def pay_now(): ...\n", NOTE: f"{LINE}`pay_now`\n"}, date=ago(20))
    base = app.commit({"status.py": ""})
    culprit = app.commit({"pay.py": ""})
    project = Project.find(app.root)
    notes = list(catalog.read(catalog.named([str(app.root / NOTE)], project), []))
    assert [(f.line, f.commit, f.new) for f in check.errors(project, notes, base)] == [
        (2, culprit, True)
    ]


def test_a_context_is_judged_alike_from_any_branch(guarded):
    guarded.commit({"src/pay.py": STATUS})
    guarded.git("switch", "-c", "pay")
    guarded.cm("save", "--decision", "Charging lives in `src/pay.py`")
    guarded.commit({"src/pay.py": None})
    on_its_own = errors(guarded)
    guarded.git("switch", "main")
    assert on_its_own and errors(guarded) == on_its_own


def test_a_replaced_commit_hides_no_error(guarded):
    guarded.commit({"pay.py": STATUS, "CLAUDE.md": LINE})
    broke = guarded.commit({"pay.py": ""})
    guarded.git("replace", "--graft", "HEAD")
    assert errors(guarded) == [(1, broke, True)]


@pytest.mark.parametrize(("module", "found"), [("fsnotify/fsnotify", 1), ("pkg/errors", 0)])
def test_a_go_module_in_passing_counts_if_its_owner_has_its_name(project, module, found):
    note = f"Files are watched via {module.partition('/')[2]} events.\n"
    project.commit({"go.mod": f"module a\nrequire github.com/{module} v1.0.0\n", "CLAUDE.md": note})
    project.commit({"go.mod": "module a\n"})
    assert len(errors(project)) == found
