"""Which branches are one piece of work, in one clone and across machines."""

import time

import pytest

from cm_guard.git import standing
from tests import model
from tests.world import Machine, Project, fake_token


@pytest.fixture
def desk(machine):
    origin = machine.clone(machine.project("start"), "origin.git", "--bare")
    machine.folder("notes.git").git("init", "-q", "--bare")
    project = machine.clone(origin, "app")
    project.cm("init")
    project.cm("sync", "--remote", machine.home / "notes.git")
    return project


def elsewhere(desk, name="laptop", *options):
    home = desk.machine.home
    origin = Project(desk.machine, home / "origin.git")
    project = Machine(home.with_name(name)).clone(origin, "app", *options)
    project.cm("init")
    project.cm("sync", "--remote", home / "notes.git")
    return project


def work(project, branch, goal):
    project.git("switch", "-c", branch, "main")
    project.commit({f"{goal}.py": ""}, goal)
    project.cm("save", "--goal", goal)


def goal_on(project, branch):
    project.git("switch", branch)
    return project.section("goal")


def test_a_forced_rename_and_a_forced_copy_replace_the_context(desk):
    for name in ("a", "b", "c", "d"):
        work(desk, name, f"{name} goal")
    desk.git("switch", "main")
    desk.git("branch", "-M", "a", "b")
    desk.git("branch", "-C", "b", "c")
    desk.git("branch", "never-visited", "d")
    desk.git("branch", "-M", "never-visited", "d")
    assert [goal_on(desk, name) for name in "cbd"] == [[], ["a goal"], []]
    # The first `b`, beside the one that was `a`.
    assert desk.cm("list", "--done").stdout.count("+") == 1


def test_a_branch_gets_its_context_back_from_its_remote_but_not_by_its_name(desk):
    work(desk, "fix", "old bug")
    desk.git("push", "origin", "fix")
    desk.git("switch", "main")
    desk.git("branch", "-D", "fix")
    desk.git("switch", "-c", "fix")
    assert desk.section("goal") == []
    desk.git("switch", "main")
    desk.git("branch", "-D", "fix")
    assert goal_on(desk, "fix") == ["old bug"]


@pytest.mark.parametrize("by_a_colleague", [False, True])
def test_a_name_that_is_used_again_on_the_remote_starts_fresh(desk, by_a_colleague):
    work(desk, "fix", "old bug")
    desk.git("push", "origin", "fix")
    desk.git("switch", "main")
    desk.git("merge", "--no-ff", "fix", "-m", "Merge")
    desk.git("push", "origin", "main", ":fix")
    desk.git("branch", "-d", "fix")
    quiet = ("-c", "core.hooksPath=/dev/null") if by_a_colleague else ()
    desk.git(*quiet, "switch", "-c", "fix")
    if by_a_colleague:
        desk.git(*quiet, "commit", "--allow-empty", "-m", "Another bug")
    desk.git("push", "origin", "fix")
    desk.git(*quiet, "switch", "main")
    desk.cm("sync")
    assert goal_on(elsewhere(desk), "fix") == []


def test_a_pushed_branch_is_one_work_whoever_writes_first(desk):
    laptop = elsewhere(desk)
    work(desk, "pay", "desk")
    desk.git("push", "-u", "origin", "pay")
    laptop.git("fetch")
    laptop.git("switch", "pay")
    laptop.cm("save", "--decision", "laptop")
    work(desk, "wip", "desk wip")
    work(laptop, "wip", "laptop wip")
    desk.git("branch", "-m", "pay", "payments")
    for project in (laptop, desk, laptop):
        project.cm("sync")
    assert (goal_on(desk, "wip"), goal_on(laptop, "wip")) == (["desk wip"], ["laptop wip"])
    assert goal_on(desk, "payments") == goal_on(laptop, "pay") == ["desk"]
    assert desk.section("decisions") == ["laptop"]


def test_a_renamed_default_branch_keeps_its_context_and_its_rules(desk):
    desk.cm("save", "--constraint", "Never drop tables")
    desk.cm("sync")
    desk.git("-C", "../origin.git", "branch", "-m", "main", "production")
    laptop = elsewhere(desk)
    assert laptop.section("constraints") == ["Never drop tables"]
    desk.git("branch", "-m", "main", "production")
    for project in (desk, laptop):
        project.git("switch", "-c", "feature")
        assert "Never drop tables" in project.read(".cm/brief.md")


def test_notes_from_before_the_first_commit_follow_the_first_branch(machine):
    project = machine.folder("app")
    project.git("init", "-q")
    project.cm("init")
    project.cm("save", "--goal", "early")
    project.git("checkout", "-b", "trunk")
    project.commit({})
    assert "early" in project.read(".cm/brief.md")


def test_without_a_reflog_a_rename_keeps_and_a_new_branch_starts_fresh(desk):
    desk.git("config", "core.logAllRefUpdates", "false")
    work(desk, "a", "a goal")
    desk.git("branch", "-m", "b")
    desk.git("branch", "-c", "c")
    desk.git("branch", "a")
    assert [goal_on(desk, name) for name in "cab"] == [[], [], ["a goal"]]


def test_a_branch_that_plumbing_deleted_and_made_again_starts_fresh(desk):
    work(desk, "fix", "old bug")
    desk.git("switch", "main")
    desk.git("update-ref", "-d", "refs/heads/fix")
    desk.git("update-ref", "refs/heads/fix", "HEAD")
    assert goal_on(desk, "fix") == []


def test_a_name_that_a_detached_head_left_is_free_for_new_work(desk):
    work(desk, "wip", "old work")
    desk.git("branch", "-m", "pay")
    desk.git("switch", "--detach")
    desk.git("switch", "-c", "wip")
    # The branch has the commit of that name, and not the goal.
    assert "old work" not in standing.settled(desk.read(".cm/brief.md"))


def test_a_branch_that_is_started_over_is_new_work(desk):
    work(desk, "fix", "old bug")
    desk.git("switch", "--detach")
    desk.commit({})
    desk.git("switch", "-C", "fix")
    assert desk.section("goal") == ["old bug"]
    desk.git("switch", "-C", "fix", "main")
    assert "old bug" not in desk.read(".cm/brief.md")


def test_a_new_history_for_the_default_branch_keeps_its_context(desk):
    desk.cm("save", "--goal", "main goal")
    desk.git("checkout", "--orphan", "fresh")
    desk.commit({})
    desk.git("branch", "-M", "main")
    assert desk.section("goal") == ["main goal"]


def test_a_rebase_by_patches_ends_in_the_branchs_context(desk):
    work(desk, "pay", "pay goal")
    desk.git("switch", "main")
    desk.commit({})
    desk.git("rebase", "--apply", "main", "pay")
    assert desk.shown == "pay"


def test_reftable_keeps_an_overwritten_branchs_reflog_to_no_effect(machine, new_git):
    project = machine.project("app", "--ref-format=reftable")
    project.cm("init")
    # In one second, the two branches' creations can't be told apart.
    machine.env["GIT_COMMITTER_DATE"] = f"@{int(time.time())} +0000"
    work(project, "a", "a goal")
    project.git("branch", "-c", "b")
    project.git("branch", "-M", "b")
    project.git("branch", "c", "main")
    project.git("branch", "-M", "c")
    assert project.section("goal") == ["a goal"]


@pytest.mark.parametrize("last_name", ["pay", "wip"])
def test_a_name_that_was_only_held_for_a_push_leads_back(desk, last_name):
    work(desk, "wip", "the goal")
    desk.git("switch", "main")
    desk.git("switch", "wip")
    desk.git("branch", "-m", "pay")
    desk.git("push", "origin", "pay")
    desk.git("branch", "-M", last_name)
    desk.git("switch", "main")
    desk.git("branch", "-D", last_name)
    assert goal_on(desk, "pay") == ["the goal"]


@pytest.mark.parametrize(("age", "goal"), [(0, ["kept"]), (5, ["kept"]), (5, [])])
def test_a_branch_that_takes_its_old_name_back_by_force_keeps_its_context(desk, age, goal):
    now = int(time.time())
    desk.machine.env["GIT_COMMITTER_DATE"] = f"@{now - age} +0000"
    if goal:
        work(desk, "wip", *goal)
    else:
        desk.git("branch", "wip")
    # In one second, the reflog doesn't say that the second wip came after the rename.
    desk.machine.env["GIT_COMMITTER_DATE"] = f"@{now} +0000"
    desk.git("branch", "-m", "wip", "pay")
    work(desk, "wip", "overwritten")
    desk.git("switch", "main")
    desk.git("branch", "-M", "pay", "wip")
    assert goal_on(desk, "wip") == goal


def test_a_copy_does_not_claim_its_originals_push(desk):
    work(desk, "pay", "the goal")
    desk.git("push", "-u", "origin", "pay")
    desk.git("branch", "-c", "trial")
    desk.git("switch", "trial")
    desk.cm("save", "--goal", "a trial")
    desk.cm("sync")
    assert "\tpay\t" not in desk.read(".cm/context/record.tsv")
    assert goal_on(elsewhere(desk), "pay") == ["the goal"]


def test_a_note_without_front_matter_keeps_its_branch(desk):
    desk.git("switch", "-c", "a")
    desk.context_file.write_text("# Goal\n- plain\n")
    desk.git("branch", "-m", "b")
    desk.git("switch", "-c", "a")
    assert (desk.section("goal"), goal_on(desk, "b")) == ([], ["plain"])
    assert desk.context_file.read_text() == "# Goal\n- plain\n"


def test_a_detached_worktree_has_its_own_context_until_it_makes_a_branch(desk):
    desk.cm("save", "--goal", "main goal")
    desk.git("branch", "older")
    trees = [Project(desk.machine, desk.root.with_name(name)) for name in ("one", "two")]
    for tree in trees:
        desk.git("worktree", "add", "--detach", tree.root)
        tree.cm("save", "--goal", tree.root.name)
        tree.commit({})
    trees[0].git("switch", "-c", "task")
    assert (trees[0].shown, trees[0].section("goal")) == ("task", ["one"])
    trees[0].git("switch", "-c", "next")
    assert (trees[0].section("goal"), trees[1].section("goal")) == ([], ["two"])
    assert (goal_on(trees[1], "older"), desk.section("goal")) == ([], ["main goal"])


def test_a_secret_in_a_name_is_written_nowhere_and_a_cue_is_no_secret(desk):
    token, said = fake_token(), ""
    for change in (["switch", "-qc", f"rotate-{token}"], ["branch", "-m", f"again/{token}"]):
        said += desk.git(*change).stderr
        for command in (["save", "--decision", change[0]], ["sync"], ["list"], ["status"], ["log"]):
            done = desk.cm(*command)
            said += done.stdout + done.stderr
    assert desk.section("decisions") == ["switch", "branch"]
    said += desk.store_git("log", "-p", "--stat").stdout
    for top in (desk.machine.store, desk.root / ".git/cm", desk.root / ".cm"):
        for file in top.rglob("*"):
            said += str(file) + (file.read_text("latin-1") if file.is_file() else "")
    assert token[4:20] not in said

    for name in ("password", "api-key", "fix/token", "secret_key", "auth"):
        desk.git("switch", "-c", name)
        assert "REDACTED" not in desk.cm("save", "--goal", "x").stderr
    desk.cm("sync")


def test_random_operations_lose_and_misplace_nothing(tmp_path):
    assert model.play(tmp_path.resolve(), seed=1, count=80) > 10
