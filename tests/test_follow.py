"""The context follows the branch, through real hooks."""

import os
import shutil

from tests.world import Project, fake_token


def test_a_checkout_changes_the_context_and_says_so_once(two):
    for branch, other in [("main", "refunds"), ("refunds", "main")] * 2:
        assert two.git("switch", "-q", branch).stderr == f"cm: now in context {branch}\n"
        for brief in (two.read(".cm/brief.md"), (two.machine.store / "current.md").read_text()):
            assert f"{branch} goal" in brief and f"{other} goal" not in brief
    assert two.git("switch", "-q", "refunds").stderr == ""
    assert two.git("checkout", "-q", "--", "README.md").stderr == ""


def test_branches_never_share_a_context_by_accident(guarded):
    branches = ["feature/pay", "feature-pay", "fix/pay", "pay", "a$(id)", "退款"]
    # A branch is a file, so the file system has a say in its name.
    if not (guarded.root / "readme.MD").exists():
        branches.append("Pay")
    if os.name != "nt":
        branches.append("x" * 245)
    for branch in branches:
        guarded.git("switch", "-c", branch)
        guarded.cm("save", "--decision", branch)
    for branch in branches:
        guarded.git("switch", branch)
        assert guarded.section("decisions") == [branch]


def test_an_untouched_context_is_neither_committed_nor_listed(two):
    two.git("switch", "-c", "glance")
    two.cm("save", "--all")
    two.commit({"a": "a"})
    assert "glance" not in two.cm("list").stdout + two.store_git("ls-files").stdout


def test_the_first_matching_branch_adopts_a_new_context(guarded):
    guarded.cm("new", "priv-role")
    guarded.cm("save", "--goal", "roles")
    guarded.git("switch", "-c", "feature/priv-role")
    assert guarded.shown == "priv-role"
    guarded.git("switch", "-c", "fix/priv-role")
    assert guarded.section("goal") == []


def test_a_switch_by_hand_lasts_until_the_branch_changes(two):
    two.cm("switch", "main")
    two.commit({"a": "a"})
    two.git("switch", "--detach")
    two.git("switch", "refunds")
    assert two.shown == "main"
    two.git("switch", "main")
    two.git("switch", "refunds")
    assert two.shown == "refunds"


def test_a_rename_keeps_the_context_and_a_copy_does_not_take_it(two):
    two.git("branch", "-m", "returns")
    two.git("switch", "-c", "refunds")
    assert two.section("goal") == []
    two.git("switch", "returns")
    assert two.section("goal") == ["refunds goal"]
    assert "branch: returns" in two.cm("cat").stdout
    two.git("branch", "--copy", "copy")
    two.git("switch", "copy")
    assert two.section("goal") == []


def test_detaching_and_rebasing_keep_the_context(two):
    two.commit({"a": "a"})
    two.git("switch", "main")
    two.commit({"b": "b"})
    two.git("switch", "--detach", "refunds")
    assert two.shown == "main"
    two.git("rebase", "main", "refunds")
    assert two.shown == "refunds"


def test_a_change_that_git_does_not_report_is_noticed(two):
    two.git("symbolic-ref", "HEAD", "refs/heads/main")
    assert two.section("goal") == ["main goal"]
    assert two.shown == "main"


def test_each_worktree_has_its_own_and_no_note_lands_in_the_project(two):
    two.git("worktree", "add", "../second", "main")
    second = Project(two.machine, two.root.parent / "second")
    assert (two.shown, second.shown) == ("refunds", "main")

    second.type_in("- by hand\n")
    second.write({"README.md": "changed\n"})
    second.git("commit", "-am", "x", "--author", "Other <o@example.com>", "--date", "2020-01-01")
    assert second.git("ls-tree", "-r", "--name-only", "HEAD").stdout == "README.md\n"
    assert second.git("status", "--porcelain").stdout == ""
    saved = two.store_git("log", "-1", "-p").stdout
    assert "by hand" in saved and "Other" not in saved and " 2020 " not in saved
    assert "refunds goal" in two.read(".cm/brief.md")


def test_a_hand_edit_is_saved_at_a_checkout_unless_it_holds_a_secret(two):
    refunds = two.context_file
    two.git("switch", "main")
    two.type_in("- late thought\n", refunds)
    two.type_in(f"- {fake_token()}\n")
    assert "secret" in two.git("switch", "refunds").stderr
    history = two.store_git("log", "-p").stdout
    assert "late thought" in history and fake_token() not in history
    assert "late thought" in two.read(".cm/brief.md")


def test_an_editor_left_open_overwrites_no_other_context(two):
    buffer = two.read(".cm/context/context.md")
    two.git("switch", "main")
    for line in ("- typed late\n", "- typed later\n"):
        buffer += line
        two.write({".cm/context/context.md": buffer})
        assert "refunds goal" not in two.cm("cat").stdout
    assert (two.section("goal"), two.section("todo")) == (["main goal"], [])
    two.git("switch", "refunds")
    assert two.read(".cm/context/context.md") == buffer


def test_an_edit_of_a_generated_file_is_kept(two):
    two.git("switch", "main")
    two.type_in("my words\n", two.root / ".cm/brief.md")
    assert "kept" in two.git("switch", "refunds").stderr
    assert "refunds goal" in two.read(".cm/brief.md")
    assert ["my words" in f.read_text() for f in (two.machine.store / "kept").iterdir()] == [True]


def test_caches_and_generated_files_can_be_deleted(two):
    shutil.rmtree(two.machine.store / "db")
    os.remove(two.root / ".git/cm/state")
    two.git("clean", "-fdxq")
    assert two.git("switch", "-q", "main").stderr == "cm: now in context main\n"
    assert "main goal" in two.read(".cm/brief.md")
    assert len(two.cm("log").stdout.splitlines()) == 2


def test_the_key_is_the_same_in_clones_and_differs_between_namesakes(two):
    clone = two.machine.clone(two, "copy")
    clone.git("switch", "main")
    clone.cm("init")
    assert "main goal" in clone.read(".cm/brief.md")
    namesake = two.machine.project("elsewhere/app")
    assert namesake.section("goal") == []
    moved = Project(two.machine, two.root.rename(two.root.with_name("moved 目录")))
    moved.git("switch", "main")
    assert "main goal" in moved.read(".cm/brief.md")


def test_an_empty_and_a_shallow_clone_keep_their_project(machine):
    empty = machine.folder("empty")
    empty.git("init", "-q")
    empty.cm("init")
    empty.cm("save", "--goal", "early")
    early = empty.context_file
    empty.commit({"a": "a"})
    assert empty.context_file == early
    empty.commit({"b": "b"})

    shallow = machine.clone(empty, "shallow", "--depth=1")
    shallow.cm("save", "--decision", "from afar")
    shallow.git("fetch", "--unshallow")
    assert (shallow.section("goal"), shallow.section("decisions")) == (["early"], ["from afar"])


def test_sha256_and_submodules(machine):
    inner = machine.project("inner", "--object-format=sha256")
    outer = machine.project("outer", "--object-format=sha256")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", inner.root, "sub")
    sub = Project(machine, outer.root / "sub")
    for project in (outer, sub):
        project.cm("init")
        project.cm("save", "--goal", project.root.name)
        for step in (["-c", "x"], ["main"], ["x"], ["main"]):
            project.git("switch", *step)
        project.commit({"a": "a"})
    assert (outer.section("goal"), sub.section("goal")) == (["outer"], ["sub"])


def test_reftable(machine, new_git):
    project = machine.project("app", "--ref-format=reftable")
    project.cm("init")
    project.cm("save", "--goal", "main goal")
    for branch in (["-c", "x"], ["main"], ["x"], ["main"]):
        project.git("switch", *branch)
        assert project.shown == branch[-1]
    project.write({"CLAUDE.md": fake_token()})
    project.git("add", "-A")
    project.git("commit", "-m", "x", code=1)


def test_an_editor_left_open_in_one_project_spares_the_namesake_in_another(two):
    other = two.machine.project("portal")
    other.cm("save", "--goal", "portal goal")
    buffer = other.read(".cm/context/context.md") + "- typed late\n"
    other.cm("switch", "app/main")
    other.write({".cm/context/context.md": buffer})
    assert other.section("goal") == ["main goal"]
    other.cm("switch", "--auto")
    assert other.section("todo") == ["typed late"]


def test_a_stopped_rebase_shows_the_branch_being_rebased(two):
    two.commit({"README.md": "a\n"})
    two.git("switch", "main")
    two.commit({"README.md": "b\n"})
    two.git("rebase", "main", "refunds", code=1)
    assert two.shown == "refunds" and two.section("goal") == ["refunds goal"]


def test_a_branch_renamed_from_afar_keeps_its_context_in_every_clone(two):
    clone = two.machine.clone(two, "clone")
    assert clone.section("goal") == ["refunds goal"]
    two.git("switch", "main")
    two.git("branch", "-m", "refunds", "returns")
    assert "goal" in two.cm("log", "returns").stdout
    two.cm("list")
    clone.git("fetch", "--prune")
    clone.git("switch", "returns")
    assert clone.section("goal") == ["refunds goal"]


def test_amending_the_root_commit_takes_the_contexts_along(guarded):
    guarded.cm("save", "--goal", "kept")
    guarded.git("commit", "--amend", "-m", "Another start")
    assert guarded.machine.clone(guarded, "clone").section("goal") == ["kept"]
