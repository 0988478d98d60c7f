"""The action's check step, with the files and variables that a runner gives it."""

import json
import re
import shutil
import sys
from types import SimpleNamespace

import pytest

from tests.github_server import REPOSITORY
from tests.test_ci_issue import hub  # noqa: F401
from tests.world import REPOSITORY as CM_GUARD
from tests.world import fake_token

SERVER = "https://github.example"
CODE = {"orders.py": "class OrderStatus: ...\n", "refunds.py": "class RefundRule: ...\n"}
NOTE = "- Extend `OrderStatus`.\n- Follow `RefundRule`.\n"
LONG_AGO, LATER = "2020-01-01T00:00:00Z", "2020-02-01T00:00:00Z"


@pytest.fixture
def app(machine):
    project = machine.folder("app")
    project.git("init", "-q")
    project.commit(CODE | {"CLAUDE.md": NOTE, "AGENTS.md": "Be brief.\n"}, date=LONG_AGO)
    return project


@pytest.fixture
def step(machine, app, hub):  # noqa: F811
    runner = machine.folder("runner")

    def run(code, event="schedule", payload=None, server=SERVER, **inputs):
        runner.write({"event": json.dumps(payload or {}), "output": "", "summary": ""})
        inputs = {"token": "job-token", "artifact": "cm-guard-report"} | inputs
        env = {f"INPUT_{name.upper()}": str(value) for name, value in inputs.items()} | {
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(runner.root / "event"),
            "GITHUB_OUTPUT": str(runner.root / "output"),
            "GITHUB_STEP_SUMMARY": str(runner.root / "summary"),
            "GITHUB_SERVER_URL": server,
            "GITHUB_API_URL": hub.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_WORKFLOW_REF": f"{REPOSITORY}/.github/workflows/cm-guard.yml@refs/heads/main",
            "GITHUB_REF": "refs/heads/main",
            "GITHUB_RUN_ID": "50",
            "RUNNER_TEMP": str(runner.root),
        }
        done = app.run(sys.executable, "-m", "cm_guard.github", env=env, code=code)
        outputs = dict(row.split("=", 1) for row in runner.read("output").splitlines())
        seen = SimpleNamespace(log=done.stdout, summary=runner.read("summary"), outputs=outputs)
        kept = [runner.read(outputs[form]) for form in ("json", "sarif") if form in outputs]
        seen.everywhere = "".join([seen.log, seen.summary, *kept, str(hub.issues + hub.comments)])
        return seen

    run.hub = hub
    return run


def nightly(number, commit, conclusion="success", artifacts=("cm-guard-report",)):
    run = {"id": number, "event": "schedule", "created_at": "2020-01-15T04:23:00Z"}
    return run | {"head_sha": commit, "conclusion": conclusion, "artifacts": artifacts}


def test_all_is_well(step):
    seen = step(0)
    assert "all is well" in seen.summary
    assert (seen.outputs["checked"], seen.outputs["errors"]) == ("2", "0")
    assert not step.hub.issues


def test_only_a_new_error_fails_unless_the_input_says_otherwise(app, step):
    app.commit({"orders.py": ""}, date=LATER)
    seen = step(0)
    assert "Still stale: **1**" in seen.summary
    assert seen.outputs["issue"] == "1"
    step(1, fail_on="error")
    step(1, since="2020-01-20")

    app.commit({"refunds.py": ""})
    assert step(1).outputs["new"] == "1"
    step(0, fail_on="secret")
    assert "fail-on" in step(2, fail_on="sometimes").summary


def test_a_skipped_run_and_work_that_was_pushed_late_are_still_news(app, step):
    seen_last = app.commit({}, date=LONG_AGO)
    broke = app.commit({"orders.py": ""}, date=LONG_AGO)
    step.hub.runs = [
        nightly(50, broke, None),
        nightly(49, broke, "cancelled"),
        nightly(48, broke, "failure", artifacts=()),
        nightly(47, seen_last),
    ]
    assert "New since the check of 2020-01-15: **1**" in step(1).summary

    step.hub.runs[1] = nightly(49, broke, "failure")
    assert step(0).outputs["new"] == "0"


def test_after_a_forced_push_the_last_runs_time_stands_in(app, step):
    app.commit({"orders.py": ""}, date=LATER)
    step.hub.runs = [nightly(49, "1f" * 20)]
    assert step(1).outputs["new"] == "1"


def test_when_github_refuses_the_summary_is_written_and_the_log_says_why(app, step):
    app.commit({"orders.py": ""})
    step.hub.faults = [("GET", 403, "Resource not accessible by integration")] * 2
    seen = step(1)
    assert "OrderStatus" in seen.summary
    assert seen.log.count("::warning ") == seen.log.count("not accessible") == 2


def test_a_public_run_points_at_no_secret(app, step):
    app.commit({"memory/deploy.md": f"Deploy `OrderStatus` with {fake_token()}\n"}, date=LONG_AGO)
    app.commit({"orders.py": ""}, date=LATER)
    seen = step(1, sarif="true")
    assert seen.outputs["secrets"] == "1"
    assert "Deploy" not in seen.everywhere
    assert not re.search(r"deploy\.md.*secret|REDACTED", seen.everywhere)

    seen = step(1, payload={"repository": {"private": True}})
    assert "::error file=memory/deploy.md,line=1" in seen.log
    assert "Deploy" not in seen.summary
    assert fake_token() not in seen.everywhere


def test_a_shallow_checkout_is_refused(machine, app, step):
    app.commit({"orders.py": ""})
    seen = step(2, path=machine.clone(app, "shallow", "--depth", "1").root, fail_on="never")
    assert "fetch-depth: 0" in seen.summary
    assert not seen.outputs
    assert not step.hub.requests


@pytest.mark.parametrize("merged", [True, False])
def test_a_pull_request_is_told_only_what_it_breaks_and_needs_no_token(app, step, merged):
    old = {"memory/old.md": f"{fake_token()}\n\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"}
    base = app.commit(old)
    app.git("switch", "-qc", "proposal")
    head = app.commit({"refunds.py": ""}, date=LONG_AGO)
    app.git("switch", "-q", "main")
    app.commit({"orders.py": ""})
    app.git(*(("merge", "--no-edit") if merged else ("switch",)), "proposal")

    request = {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}}
    seen = step(1, "pull_request", request, token="")
    assert "New in this pull request: **1**" in seen.summary
    assert "RefundRule" in seen.summary
    assert (seen.outputs["errors"], seen.outputs["secrets"]) == ("1", "0")
    assert not step.hub.requests


@pytest.mark.parametrize(("fetched", "errors"), [(True, "2"), (False, "1")])
def test_a_merge_queue_is_told_all_that_its_merge_would_break(app, step, fetched, errors):
    app.commit({"memory/old.md": f"{fake_token()}\n"})
    if fetched:
        app.git("update-ref", "refs/remotes/origin/main", "HEAD")
    app.git("switch", "-qc", "gh-readonly-queue/main/pr-2")
    ahead = app.commit({"orders.py": ""}, date=LONG_AGO)
    app.commit({"refunds.py": ""}, date=LONG_AGO)

    group = {"merge_group": {"base_ref": "refs/heads/main", "base_sha": ahead}}
    seen = step(1, "merge_group", group, token="")
    assert f"New in this merge: **{errors}**" in seen.summary
    assert (seen.outputs["errors"], seen.outputs["secrets"]) == (errors, "0")
    assert not step.hub.requests


@pytest.mark.parametrize(
    ("server", "kind"),
    [("github.com", "cloud"), ("acme.ghe.com", "cloud"), ("github.com.example", "enterprise")],
)
def test_the_upload_suits_the_server(step, server, kind):
    assert step(0, server=f"https://{server}").outputs["server"] == kind


def test_a_python_that_is_new_enough_is_found(machine):
    runner = machine.folder("runner")
    cached = "tool cache/Python/{}/x64/bin/python3"
    too_old = ["bin/python3", cached.format("3.10.16")]
    runner.write(dict.fromkeys(too_old, "#!/bin/sh\nexit 1\n"))
    for name in too_old:
        (runner.root / name).chmod(0o755)

    def find(python="", code=0):
        env = {"PATH": str(runner.root / "bin"), "PYTHON": python}
        env["RUNNER_TOOL_CACHE"] = str(runner.root / "tool cache")
        return runner.run(shutil.which("bash"), CM_GUARD / "ci/find-python.sh", env=env, code=code)

    assert "setup-python" in find(code=2).stderr
    recent = runner.root / cached.format("3.12.8")
    recent.parent.mkdir(parents=True)
    recent.symlink_to(sys.executable)
    assert find().stdout == f"{recent}\n"
    assert find(sys.executable).stdout == f"{sys.executable}\n"
    assert "3.11" in find("python3", code=2).stderr


def test_a_run_on_another_branch_leaves_the_issue_alone(app, step):
    app.commit({"orders.py": ""})
    step(1, "workflow_dispatch", {"repository": {"default_branch": "trunk"}})
    assert not step.hub.requests


def test_a_separate_notes_repository_is_checked_against_the_project(machine, app, step):
    notes = machine.folder("app/team notes")
    notes.git("init", "-q")
    notes.git("remote", "add", "origin", f"{SERVER}/acme/notes")
    notes.commit({"plans/q1.md": "- Our private plan: extend `OrderStatus`.\n"}, date=LATER)
    notes.commit({"plans/q2.md": "- See [the offer](CHANGES.md#takeover).\n"}, date=LATER)
    app.write({".git/info/exclude": "team notes\n"})
    app.commit({"orders.py": "", "CLAUDE.md": None, "CHANGES.md": "# Changes\n"})

    seen = step(1, notes="team notes")
    assert "q1.md" in seen.summary
    assert "private plan" not in seen.everywhere and "takeover" not in seen.everywhere
    seen = step(1, payload={"repository": {"private": True}}, notes="team notes")
    assert "private plan" in seen.summary and "takeover" in seen.summary
    assert f"({SERVER}/acme/notes/blob/" in seen.summary
    assert "no-such" in step(2, notes="no-such").summary


def test_a_synced_store_is_checked_against_the_project(machine, app, step):
    app.git("switch", "-qc", "refunds")
    app.cm("save", "--decision", "Follow `RefundRule`")
    app.commit({"refunds.py": ""}, date=LATER)
    app.git("switch", "-q", "main")
    last = nightly(49, app.git("rev-parse", "HEAD").stdout.strip())
    step.hub.runs = [last]
    checkout = machine.clone(app, "checkout")
    store = machine.clone(SimpleNamespace(root=machine.store), "store")
    machine.store.rename(machine.home / "on another machine")

    seen = step(1, path=checkout.root, notes=store.root)
    assert re.search("`RefundRule`.*cm ack ~/.context-mode/contexts/", seen.summary, re.DOTALL)
    last["created_at"] = "2020-02-02T04:23:00Z"
    assert "Still stale: **1**" in step(0, path=checkout.root, notes=store.root).summary
