"""What the hooks stop, what they let pass, and what they import."""

import subprocess
import sys

import pytest

from cm_guard.contexts import state
from tests.world import fake_token

CODE = "class OrderStatus:\n    PAID = 1\n\n\ndef total():\n    return 1\n"


@pytest.fixture
def cited(guarded):
    guarded.commit({"orders.py": CODE, "memory/handoffs/orders.md": "Use `OrderStatus`.\n"})
    return guarded


def commit(project, files, code=0):
    project.write(files)
    project.git("add", "-A")
    return project.git("commit", "-qm", "Change", code=code).stderr


def test_a_secret_in_a_staged_note_stops_the_commit(guarded):
    token = fake_token()
    guarded.write({"子 目录/CLAUDE.md": f"# Notes\n{token}\n"})
    guarded.git("add", "-A")
    guarded.write({"子 目录/CLAUDE.md": "# Notes\n"})
    said = guarded.git("commit", "-m", "x", code=1).stderr
    assert "子 目录/CLAUDE.md:2" in said and token not in said
    guarded.git("commit", "-am", "x")
    guarded.write({"子 目录/CLAUDE.md": token})
    guarded.git("commit", "-am", "x", code=1)


def test_an_unreadable_note_stops_the_commit(guarded):
    assert "UTF-8" in commit(guarded, {"AGENTS.md": "说明".encode("gbk")}, code=1)


def test_bad_settings_warn_and_the_gate_runs_on_defaults(guarded):
    assert "unknown setting" in commit(guarded, {".cm/config.yml": "colour: red\n"})
    commit(guarded, {"AGENTS.md": fake_token()}, code=1)
    assert "now in context x" in guarded.git("switch", "-c", "x").stderr


def test_a_commit_that_breaks_a_note_is_told_so(cited):
    assert commit(cited, {"orders.py": CODE.replace("return 1", "return 2")}) == ""
    assert commit(cited, {"orders.py": CODE.replace("return 1", "return 3")}) == ""
    said = commit(cited, {"orders.py": "def total():\n    return 1\n"})
    assert "OrderStatus" in said and "memory/handoffs/orders.md:1" in said


def test_the_hook_knows_a_note_that_is_new_edited_or_untracked(cited):
    code = {f"m{n}.py": f"def step_{n}():\n    pass\n" for n in range(3)}
    cited.commit(code | {"orders.py": CODE.replace("return 1", "return 2")})
    for n, note in enumerate(["memory/handoffs/orders.md", "sub/AGENTS.md"]):
        cited.write({note: f"Call `step_{n}`.\n", f"m{n}.py": ""})
        assert f"step_{n}" in cited.git("commit", "-qm", "Change", f"m{n}.py").stderr
    cited.cm("save", "--decision", "Call `step_2`.")
    cited.write({"m2.py": ""})
    assert "step_2" in cited.git("commit", "-qm", "Change", "m2.py").stderr


def test_the_hook_warns_of_a_heading_and_of_code_that_becomes_a_string(guarded):
    note = "Use `OrderStatus`.\nSee [how](guide.md#paying-twice).\n"
    guarded.commit({"orders.py": CODE, "guide.md": "# Paying twice\n", "CLAUDE.md": note})
    assert "CLAUDE.md:1" in commit(guarded, {"orders.py": f'"""\n{CODE}"""\n'})
    assert "CLAUDE.md:2" in commit(guarded, {"guide.md": "# Refunds\n"})


def test_the_brief_marks_what_a_cherry_pick_breaks(guarded):
    guarded.commit({"orders.py": CODE})
    guarded.git("switch", "-c", "topic")
    culprit = guarded.commit({"orders.py": "def total():\n    return 1\n"})
    guarded.git("switch", "main")
    guarded.cm("save", "--decision", "States come from `OrderStatus`.")
    guarded.commit({"README.md": "Other\n", "more.py": "x = 1\n"})
    guarded.commit({"more.py": ""})
    assert "[STALE" not in guarded.read(".cm/brief.md")
    guarded.git("cherry-pick", culprit)
    assert "[STALE" in guarded.read(".cm/brief.md")


def test_a_save_passes_on_the_marks_of_inherited_lines(guarded):
    guarded.commit({"orders.py": CODE})
    guarded.cm("save", "--decision", "States come from `OrderStatus`.")
    guarded.git("switch", "-c", "topic")
    guarded.cm("save", "--goal", "Refund orders")
    guarded.git("switch", "main")
    guarded.commit({"orders.py": ""})
    guarded.cm("save", "--progress", "Orders are gone")
    guarded.git("switch", "topic")
    assert "[STALE" in guarded.read(".cm/brief.md")


def test_a_setting_makes_that_stop_the_commit(cited):
    cited.commit({".cm/config.yml": "block_stale: true\n"})
    assert "OrderStatus" in commit(cited, {"orders.py": ""}, code=1)


@pytest.mark.parametrize("how", ["--ff-only", "--no-rebase", "--rebase"])
def test_a_pull_says_what_went_stale_and_the_brief_marks_it(cited, how):
    clone = cited.machine.clone(cited, "clone")
    clone.cm("init")
    clone.cm("save", "--decision", "States come from `OrderStatus`.")
    if how != "--ff-only":
        clone.commit({"mine.txt": "x"})
    culprit = cited.commit({"orders.py": "def total():\n    return 1\n"})
    said = clone.git("pull", "--no-edit", how).stderr
    assert "orders.md:1" in said and "context.md:" in said
    for _ in range(2):
        line = next(x for x in clone.read(".cm/brief.md").splitlines() if "States come" in x)
        assert culprit[:7] in line
        clone.commit({"more.txt": line})
        clone.cm("save", "--progress", line[:5])


def test_the_hot_path_imports_next_to_nothing(cited):
    cited.commit({})
    cited.cm("save", "--goal", "a")
    cited.git("switch", "-c", "b")
    cited.cm("save", "--goal", "b")
    cited.git("switch", "main")
    commit(cited, {"orders.py": CODE.replace("return 1", "return 2")})
    cited.git("switch", "b")
    runner = cited.root / ".git/cm/run"
    runner.write_text(runner.read_text().replace("-I -S", "-I -S -X importtime"))

    said = cited.git("switch", "main").stderr
    said += commit(cited, {"orders.py": CODE.replace("return 1", "return 3")})
    cited.cm("save", "--progress", "No other branch inherits this")
    said += cited.git("switch", "b").stderr + cited.git("switch", "main").stderr

    def modules(log):
        return {line.split("|")[2].strip() for line in log.splitlines() if line.count("|") == 2}

    bare = [sys.executable, "-I", "-S", "-X", "importtime", "-c", "import os, time, fcntl, gc"]
    extra = modules(said) - modules(subprocess.run(bare, capture_output=True, text=True).stderr)
    ours = """
        hook hooks hooks.fast hooks.fast.watch hooks.fast.reach
        hooks.fast.marks hooks.fast.last_part
        contexts contexts.view contexts.state contexts.tips notes notes.names
        git git.quick git.diffs contexts.kept_marks git.standing
        base base.atomic base.cache base.context_link base.layout base.odd_shapes base.words
        base.twins
    """
    assert extra == {"cm_guard", *(f"cm_guard.{name}" for name in ours.split())}

    # This removes a line with a cited word, and so is sifted.
    commit(cited, {"orders.py": CODE + "first = OrderStatus.PAID\n"})
    sifting = modules(commit(cited, {"orders.py": CODE}))
    assert "cm_guard.staleness.watched" in sifting
    assert not sifting & {"dataclasses", "hashlib", "subprocess", "cm_guard.secrets"}

    cited.cm("save", "--decision", "Every branch inherits this")
    cited.git("switch", "b")
    assert "Every branch inherits this" in cited.read(".cm/brief.md")


def test_a_secret_that_skipped_the_commit_hook_is_not_pushed(guarded):
    remote = guarded.machine.folder("code.git")
    remote.git("init", "--bare")
    guarded.git("remote", "add", "origin", remote.root)
    guarded.git("push", "origin", "main")
    guarded.write({"CLAUDE.md": fake_token()})
    guarded.git("add", "-A")
    guarded.git("commit", "--no-verify", "-m", "x")
    guarded.commit({"CLAUDE.md": "clean again"})
    said = guarded.git("push", "origin", "main", code=1).stderr
    assert "CLAUDE.md:1" in said and fake_token() not in said
    guarded.git("push", "--no-verify", "origin", "main")
    guarded.git("push", "origin", "main:copy")
    guarded.git("push", "origin", ":copy")


def test_a_busy_worktree_does_not_let_a_blocked_commit_through(cited):
    cited.commit({".cm/config.yml": "block_stale: true\n"})
    with state.lock(cited.root / ".git", 0):
        assert "OrderStatus" in commit(cited, {"orders.py": ""}, code=1)


@pytest.mark.parametrize("target", ["## Setup\n", "Setup\n-----\n", '<a id="setup"></a>\n'])
def test_a_commit_that_removes_a_links_target_is_warned_of(guarded, target):
    guarded.commit({"guide.md": f"{target}\nText\n", "CLAUDE.md": "See [it](guide.md#setup)\n"})
    assert commit(guarded, {"guide.md": f"{target}\nOther text\n"}) == ""
    assert "guide.md#setup" in commit(guarded, {"guide.md": "Other text\n"})
