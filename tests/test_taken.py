"""What people add to an agent's files outlasts git, which deletes ignored files without asking."""

import json
import shutil

import pytest

from tests.world import Project

CLAUDE, COMMAND = ".claude/settings.local.json", ".claude/commands/handoff.md"


@pytest.fixture
def wired(project):
    project.cm("init", "--agent=claude", "--agent=codex")
    return project


def kept(project):
    return sorted(file.read_text() for file in project.machine.store.glob("kept/*"))


def add_setting(project, path):
    project.write({path: json.dumps(json.loads(project.read(path)) | {"mine": 1})})


@pytest.mark.parametrize("then", ["status", "uninstall", "another of that name"])
def test_a_removed_worktrees_settings_and_edits_are_kept(wired, then):
    other, untouched = (Project(wired.machine, wired.machine.home / name) for name in "ab")
    for tree in (other, untouched):
        wired.git("worktree", "add", tree.root)
    add_setting(other, CLAUDE)
    other.cm("status")
    other.type_in("Name the ticket\n", other.root / COMMAND)
    other.type_in("# my model\n", other.root / ".codex/config.toml")
    for tree in (other, untouched):
        wired.git("worktree", "remove", tree.root)

    if " " in then:
        wired.git("worktree", "add", "--no-checkout", other.root)
        other.cm("save", "--goal", "Start again")
    said = wired.cm("status" if " " in then else then).stderr
    assert said.count("in the removed a is kept as") == 3
    codex, command, claude = kept(wired)
    assert (codex.strip(), json.loads(claude)) == ("# my model", {"mine": 1})
    assert command.endswith("Name the ticket\n")
    assert wired.cm("status").stderr == ""


@pytest.mark.parametrize("edit", ["", "Name the ticket\n"])
def test_an_edited_command_is_kept_when_a_pull_brings_another(wired, edit):
    mate = wired.machine.clone(wired, "mate")
    mate.commit({COMMAND: "The team's\n"})
    wired.type_in(edit, wired.root / COMMAND)
    wired.git("pull", "--ff-only", mate.root, "main")
    assert wired.read(COMMAND) == "The team's\n"
    assert [text.splitlines()[-1] for text in kept(wired)] == edit.splitlines()


def test_a_command_that_the_user_took_over_is_kept_only_when_git_takes_it(wired):
    for text in ("My own\n", "My own, reworded\n"):
        wired.write({COMMAND: None})
        wired.write({COMMAND: text})
        wired.cm("save", "--progress", text)
    assert kept(wired) == []
    wired.git("clean", "-fdx")
    wired.cm("status")
    assert kept(wired) == ["My own, reworded\n"]


def test_a_deleted_worktree_is_rescued_before_git_prunes_it(wired):
    other = Project(wired.machine, wired.machine.home / "a")
    wired.git("worktree", "add", other.root)
    add_setting(other, CLAUDE)
    assert wired.cm("list").stderr.count("kept") == 0
    shutil.rmtree(other.root)
    wired.cm("uninstall")
    assert list(map(json.loads, kept(wired))) == [{"mine": 1}]


def test_an_edited_command_is_kept_once(wired):
    wired.type_in("Name the ticket\n", wired.root / COMMAND)
    assert "give your version another name" in wired.cm("status").stderr
    wired.cm("save", "--goal", "Go on")
    assert len(kept(wired)) == 1


def test_a_file_that_git_sees_again_is_named_once(wired):
    add_setting(wired, ".codex/hooks.json")
    assert "git now sees .codex/hooks.json" in wired.cm("status").stderr
    assert wired.cm("status").stderr == ""


def test_init_names_only_the_approvals_that_it_wrote(project):
    project.commit({CLAUDE: "{}"})
    said = project.cm("init", "--agent=claude", "--agent=qwen").stderr
    assert "cm: qwen may run these" in said and "claude may" not in said
