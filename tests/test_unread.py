"""cm writes over nothing that it hasn't read, and says so when it can't write."""

import json
import os
import subprocess
import threading
import time

import psutil
import pytest

from cm_guard.base import atomic, cache
from cm_guard.contexts import generated
from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.install import config_hooks
from cm_guard.store import disk
from tests.world import fake_token


def test_edits_before_and_after_a_file_is_replaced_are_merged_in(tmp_path):
    file = tmp_path / "context.md"
    file.write_text("# Goal\n- old\n\n# Todo\n")
    before = disk.read(tmp_path)
    file.write_text("# Goal\n- old\n\n# Todo\n- early\n")
    after = {"context.md": "# Goal\n- new\n\n# Todo\n"}
    with file.open("a") as slow, disk.writing(tmp_path, before, after):
        print("- late", file=slow, flush=True)
    assert file.read_text() == "# Goal\n- new\n\n# Todo\n- early\n- late\n"


@pytest.mark.parametrize("before", [{"a.md": "- old\n"}, {}])
@pytest.mark.parametrize("after", [{"a.md": "- old\n- saved\n"}, {}])
def test_an_editors_rename_after_the_last_look_is_merged_in(tmp_path, monkeypatch, before, after):
    disk.write(tmp_path, {}, before)
    displace = disk._displace

    def at_the_last_moment(*args, **options):
        monkeypatch.undo()
        atomic.write(tmp_path / "a.md", before.get("a.md", "") + "- typed\n")
        return displace(*args, **options)

    monkeypatch.setattr(disk, "_displace", at_the_last_moment)
    disk.write(tmp_path, before, after)
    text = disk.read(tmp_path).get("a.md", "")
    assert ("typed" in text, "saved" in text) == (before != after, bool(after and before != after))
    assert not list(tmp_path.glob(".*"))


def test_status_and_check_agree_on_what_a_conflict_is(guarded):
    guarded.cm("save", "--decision", "Keep one of each `[sync conflict` pair")
    assert "conflict" not in guarded.cm("status").stdout
    guarded.type_in("- [sync conflict 1/2] one\n")
    assert "conflict in main" in guarded.cm("status", code=1).stdout
    assert "sync-conflict" in [finding["rule"] for finding in guarded.findings("check")]


def test_hooks_are_configured_once_another_git_lets_go(project):
    lock = project.root / ".git/config.lock"
    lock.touch()
    threading.Timer(0.2, lock.unlink).start()
    config_hooks.add(Git(project.root), {"pre-push": "pre-push"})
    assert config_hooks.installed(Git(project.root)) == {"pre-push": "pre-push"}


def test_a_command_that_reads_changes_no_file_and_misses_no_change(two):
    state = two.root / ".git/cm/state"
    before = cache.stamp(state)
    for command in ("cat", "list"):
        two.cm(command)
    assert cache.stamp(state) == before
    two.git("-c", "core.hooksPath=none", "switch", "main")
    assert "main goal" in two.cm("cat").stdout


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
    assert not os.path.lexists(two.root / ".cm/context")
    assert "kept" not in two.cm("save", "--goal", "new goal").stderr
    assert two.shown == "new"


@pytest.mark.parametrize("saved", [False, True])
def test_a_text_saved_over_another_context_keeps_its_owners_later_lines(guarded, saved):
    if saved:
        guarded.cm("save", "--goal", "main goal")
    opened = guarded.read(".cm/context/context.md")
    guarded.type_in("- the agent's\n")
    guarded.git("switch", "-c", "refunds")
    guarded.context_file.write_text(f"{opened}- the editor's\n", encoding="utf-8")
    guarded.cm("save")
    guarded.git("switch", "main")
    assert sorted(guarded.section("todo")) == ["the agent's", "the editor's"]


def test_words_typed_above_the_notice_are_kept(two):
    generated.withdraw(Project.require(two.root), "a test")
    two.write({".cm/brief.md": "my words\n" + two.read(".cm/brief.md")})
    assert "is kept" in two.cm("save").stderr
    assert any("my words" in file.read_text() for file in (two.machine.store / "kept").iterdir())


def test_a_sync_leaves_alone_a_worktree_that_has_gone_on_to_another_store(two):
    notes, other = two.machine.folder("notes.git"), two.machine.home / "other"
    notes.git("init", "-q", "--bare")
    two.cm("init", env={"CM_HOME": str(other)})
    two.machine.project("unrelated").cm("sync", "--remote", notes.root)
    assert two.context_file.is_relative_to(other)


def test_a_mistyped_remote_leaves_pushed_saves_pushed(two):
    notes = two.machine.folder("notes.git")
    notes.git("init", "-q", "--bare")
    two.cm("sync", "--remote", notes.root)
    two.cm("sync", "--remote", two.machine.home / "typo.git", code=2)
    assert two.store_git("rev-list", "HEAD", "--not", "--remotes").stdout == ""


def test_a_revision_is_no_branch(two):
    two.commit({"a.py": ""})
    assert "there is no context" in two.cm("switch", "refunds~1", code=2).stderr
