"""cm writes over nothing that it hasn't read, and says so when it can't write."""

import json
import os
import subprocess
import time

import psutil
import pytest

from cm_guard.base import atomic
from cm_guard.store import disk
from tests.world import fake_token


@pytest.fixture
def two(guarded):
    guarded.cm("save", "--goal", "main goal")
    guarded.git("switch", "-c", "refunds")
    guarded.cm("save", "--goal", "refunds goal")
    return guarded


def test_edits_before_and_after_a_file_is_replaced_are_merged_in(tmp_path):
    file = tmp_path / "context.md"
    file.write_text("# Goal\n- old\n\n# Todo\n")
    before = disk.read(tmp_path)
    file.write_text("# Goal\n- old\n\n# Todo\n- early\n")
    after = {"context.md": "# Goal\n- new\n\n# Todo\n"}
    with file.open("a") as slow, disk.writing(tmp_path, before, after):
        print("- late", file=slow, flush=True)
    assert file.read_text() == "# Goal\n- new\n\n# Todo\n- early\n- late\n"


def test_every_markdown_file_of_a_context_is_gated_and_saved(two):
    two.git("switch", "main")
    two.git("switch", "refunds")
    two.write({".cm/context/plans/a.md": "the plan\n"})
    two.git("switch", "main")
    saved = two.cm("log").stdout.split()[0]
    two.git("switch", "refunds")
    two.write({".cm/context/plans/a.md": f"key {fake_token()}\n"})
    assert "a.md:1" in two.cm("save", code=1).stderr
    two.cm("scan", "--fix")
    two.cm("restore", saved)
    assert two.read(".cm/context/plans/a.md") == "the plan\n"
    assert fake_token() not in two.store_git("log", "-p").stdout


def test_a_folder_in_the_links_place_goes_to_the_context_it_was_meant_for(two):
    two.git("clean", "-fdxq")
    two.write({".cm/context/context.md": "# Decisions\n- stray\n", ".cm/context/a.txt": "a"})
    assert "had become a folder" in two.git("switch", "main").stderr
    assert two.section("decisions") == []
    two.git("switch", "refunds")
    assert (two.section("goal"), two.section("decisions")) == (["refunds goal"], ["stray"])
    assert two.read(".cm/context/a.txt") == "a"


def test_a_folder_that_a_clone_brings_is_not_taken_in(project):
    project.commit({".cm/context/context.md": "# Goal\n- planted\n"})
    assert "in the way" in project.cm("init", code=2).stderr
    assert "planted" not in project.cm("cat").stdout


@pytest.mark.parametrize(
    ("agent", "path"), [("claude", ".mcp.json"), ("codex", ".codex/config.toml")]
)
@pytest.mark.parametrize("how", ["in place", "by a rename"])
def test_additions_to_an_ignored_settings_file_outlive_a_pull(project, agent, path, how):
    clone = project.machine.clone(project, "clone")
    clone.cm("init", "--agent", agent)
    project.commit({path: "{}\n" if agent == "claude" else "# the team's\n"})
    text = clone.read(path) + "# mine\n"
    if agent == "claude":
        text = json.dumps(json.loads(clone.read(path)) | {"mine": 1})
    if how == "in place":
        clone.write({path: text})
    else:
        atomic.write(clone.root / path, text)
        clone.git("switch", "-q", "main")
    if clone.git("pull", code=None).returncode:
        assert "mine" in clone.read(path)
    else:
        assert any("mine" in file.read_text() for file in (clone.machine.store / "kept").iterdir())


def test_a_busy_store_holds_up_no_checkout_and_no_reader(two):
    two.type_in("- typed\n")
    with atomic.Lock(two.machine.store / ".git/cm/lock"):
        assert "not saved" in two.git("switch", "-c", "new").stderr
        assert two.shown == "new" and "refunds goal" not in two.read(".cm/brief.md")
        two.git("switch", "main")
        for command in ("cat", "brief"):
            assert "main goal" in two.cm(command).stdout
        assert "unsaved in refunds" in two.cm("status").stdout


def test_a_save_that_waited_does_not_land_on_the_next_branch(two):
    lock = two.machine.store / ".git/cm/lock"
    with atomic.Lock(lock):
        command = ["cm", "save", "--decision", "waited"]
        waiting = subprocess.Popen(command, cwd=two.root, env=two.machine.env)
        while str(lock) not in (file.path for file in psutil.Process(waiting.pid).open_files()):
            time.sleep(0.02)
        two.git("switch", "main")
        assert two.shown == "main"
    assert waiting.wait() == 2 and two.section("decisions") == []


def test_a_context_that_cannot_be_shown_leaves_no_other_standing(two):
    two.cm("init", "--agent", "cursor")
    version = two.machine.store / "cm-store-version"
    known = version.read_text()
    version.write_text("99\n")
    two.git("switch", "main")
    assert not os.path.lexists(two.root / ".cm/context")
    for file in (two.root / ".cm/brief.md", *two.root.glob(".cursor/rules/*")):
        assert "unavailable" in file.read_text() and "refunds goal" not in file.read_text()
    version.write_text(known)
    assert "kept" not in two.git("switch", "refunds").stderr
    assert "refunds goal" in two.read(".cm/brief.md") and two.shown == "refunds"


def test_a_read_only_store_is_read_and_shows_no_other_branch(two):
    if two.run("sh", "-c", "unshare -rm true", code=None).returncode:
        pytest.skip("unshare can't make a mount namespace here")

    def read_only(script):
        mount = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0"'
        return two.run("unshare", "-rm", "sh", "-ec", f"{mount}; {script}", two.machine.store)

    said = read_only("git switch main; cm cat; cm brief; cm list; cm log; cm status").stdout
    assert "main goal" in said and "main goal" in two.read(".cm/brief.md")
    assert "refunds goal" in read_only("cm recall refunds").stdout
    read_only("git switch -c new; cm cat; cm brief --task readme")
    assert "main goal" not in two.read(".cm/brief.md")
    assert "can't be written" in two.read(".cm/brief.md")
    assert "kept" not in two.cm("save", "--goal", "new goal").stderr
    assert two.shown == "new"
