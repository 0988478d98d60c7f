import json

import pytest

from tests.world import fake_token

LONG_AGO = "2020-01-01T00:00:00Z"
CONFLICT = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"


@pytest.fixture
def app(machine):
    project = machine.folder("app")
    project.git("init", "-q")
    files = {"orders.py": "class OrderStatus: ...\n", "HANDOFF.md": "- Extend `OrderStatus`.\n"}
    project.commit(files, date=LONG_AGO)
    return project


def seen(project, *options):
    found = project.findings("check", *options)
    return sorted((f["check"], f["path"], f["line"], f["new"]) for f in found)


def test_one_run_makes_every_check(app):
    assert app.cm("check").stdout == "1 note checked: nothing found.\n"
    app.commit({"orders.py": "", "CLAUDE.md": f"Use {fake_token()}\n", "AGENTS.md": CONFLICT})
    assert seen(app) == [
        ("lint", "AGENTS.md", 1, True),
        ("secret", "CLAUDE.md", 1, True),
        ("stale", "HANDOFF.md", 1, True),
    ]
    assert seen(app, "AGENTS.md") == [("lint", "AGENTS.md", 1, True)]
    assert fake_token() not in app.cm("check", code=1).stdout


def test_a_finished_handoff_is_only_scanned_for_secrets(app):
    note = f"---\nstatus: done\n---\n- Extend `OrderStatus`.\n{fake_token()}\n{CONFLICT}"
    app.commit({"HANDOFF.md": note})
    app.commit({"orders.py": ""})
    assert seen(app) == [("secret", "HANDOFF.md", 5, True)]


@pytest.mark.parametrize("window", [(), ("--base", "HEAD~")])
def test_a_secret_or_a_flaw_is_not_new_because_its_line_moved(app, window):
    old = f"Use {fake_token()}\n{CONFLICT}"
    app.commit({"memory/部署 a.md": old}, date=LONG_AGO)
    app.commit({"memory/部署 a.md": f"\ufeffUse {fake_token(1)}\n{old}".replace("\n", "\r\n")})
    assert [(line, new) for _, _, line, new in seen(app, *window)] == [
        *((3, False), (1, True), (2, False))
    ]
    assert seen(app, *window, "--new-only") == [("secret", "memory/部署 a.md", 1, True)]


def test_a_note_that_cannot_be_read_is_listed_and_the_rest_are_checked(app):
    app.commit({"orders.py": "", "CLAUDE.md": "订单".encode("gbk")})
    report = json.loads(app.cm("check", "--format", "json", code=2).stdout)
    assert (report["checked"], len(report["findings"])) == (1, 1)
    assert "CLAUDE.md is not UTF-8" in report["unchecked"][0]


def test_a_project_without_commits_is_checked(machine):
    project = machine.folder("new")
    project.git("init", "-q")
    project.write({"CLAUDE.md": fake_token()})
    assert seen(project) == [("secret", "CLAUDE.md", 1, True)]


def test_a_shallow_clone_is_refused(machine, app):
    app.commit({"orders.py": ""})
    shallow = machine.clone(app, "shallow", "--depth", "1")
    done = shallow.cm("check", code=2)
    assert "--unshallow" in done.stderr and not done.stdout
    assert "--unshallow" in shallow.cm("status", code=None).stdout


def test_markdown_links_to_github_without_the_remotes_credentials(app):
    app.git("remote", "add", "origin", "https://ann:pw@github.com/acme/app.git")
    head = app.commit({"orders.py": ""})
    report = app.cm("check", "--format", "markdown", "--since", "7d", code=1).stdout
    assert "### New in the last 7 days" in report
    assert f"(https://github.com/acme/app/blob/{head}/HANDOFF.md?plain=1#L1)" in report
