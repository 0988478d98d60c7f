"""Branches and copies that share a name or a past, and whose lines each ends up with."""

import os
import shutil
import time

import pytest

from cm_guard.base import rows
from cm_guard.store import joining
from tests import warm
from tests.released import Released
from tests.test_upgrade import of_origin
from tests.world import Machine


def text(project):
    return project.read(".cm/context/context.md")


@pytest.fixture
def remotes(machine, notes):
    return machine.clone(machine.project("start"), "origin.git", "--bare"), notes.root


def clone_on(name, remotes, folder="app"):
    origin, _ = remotes
    home = origin.machine.home.with_name(name)
    machine = origin.machine if home == origin.machine.home else Machine(home)
    return machine.clone(origin, folder)


def sync(remotes, *projects):
    return "".join(warm.cm(project, "sync", "--remote", remotes[1]) for project in projects)


@pytest.mark.parametrize(
    ("where", "has_commits"),
    [
        ("this clone", True),
        ("this machine", True),
        ("another machine", True),
        ("another machine", False),
    ],
)
def test_a_colleagues_branch_does_not_get_an_unpushed_namesakes_context(
    remotes, where, has_commits
):
    desk, colleague = clone_on("home", remotes), clone_on("colleague", remotes)
    warm.cm(desk, "init")
    desk.git("switch", "-c", "fix")
    warm.cm(desk, "save", "--goal", "private")
    desk.git("switch", "main")
    desk.git("branch", "-D", "fix")
    sync(remotes, desk)
    if where == "another machine":
        colleague.git("config", "user.name", "Colleague")
        colleague.git("config", "user.email", "colleague@example.com")
    if has_commits:
        colleague.commit({"fix.py": ""})
    colleague.git("push", "origin", "HEAD:fix")

    here = desk
    if where != "this clone":
        here = clone_on("home" if where == "this machine" else "laptop", remotes, "second")
        warm.cm(here, "init")
        sync(remotes, here)
    here.git("fetch")
    here.git("switch", "fix")
    warm.cm(here, "save", "--decision", "theirs")
    sync(remotes, here)
    assert "private" not in text(here) and "theirs" in text(here)


@pytest.mark.parametrize("writes_first", [False, True])
def test_a_branch_that_was_pushed_after_the_last_sync_brings_its_context(remotes, writes_first):
    desk, laptop = clone_on("home", remotes), clone_on("laptop", remotes)
    desk.git("switch", "-c", "pay")
    warm.cm(desk, "save", "--goal", "at the desk")
    sync(remotes, desk)
    desk.commit({"pay.py": ""})
    desk.git("push", "origin", "pay")
    laptop.git("fetch")
    laptop.git("switch", "pay")
    warm.cm(laptop, *(["save", "--decision", "laptop"] if writes_first else ["init"]))
    sync(remotes, laptop)
    assert "at the desk" in text(laptop) and ("- laptop" in text(laptop)) == writes_first


def test_a_branch_with_no_commits_gets_its_context_once_its_push_is_synced(remotes):
    desk, laptop = clone_on("home", remotes), clone_on("laptop", remotes)
    desk.git("switch", "-c", "pay")
    warm.cm(desk, "save", "--decision", "desk")
    sync(remotes, desk)
    desk.git("push", "origin", "pay")
    laptop.git("fetch")
    laptop.git("switch", "pay")
    warm.cm(laptop, "save", "--decision", "laptop")
    sync(remotes, laptop, desk, laptop)
    assert sorted(laptop.section("decisions")) == ["desk", "laptop"]


def test_what_version_0_1_wrote_in_a_dead_branchs_context_follows_the_live_one(remotes, tmp_path):
    desk, laptop = clone_on("home", remotes), clone_on("laptop", remotes)
    old = Released(laptop.machine, tmp_path)
    desk.git("switch", "-c", "fix")
    desk.commit({"old.py": ""}, "The old bug")
    old.cm(desk, "save", "--decision", "dead")
    for project in (desk, laptop):
        old.cm(project, "sync", "--remote", remotes[1])
    desk.git("switch", "main")
    desk.git("branch", "-D", "fix")
    warm.cm(desk, "init")
    desk.git("switch", "-c", "fix")
    desk.commit({"new.py": ""}, "The new bug")
    warm.cm(desk, "save", "--decision", "live")
    desk.git("push", "origin", "fix")
    laptop.git("fetch")
    laptop.git("switch", "fix")
    old.cm(laptop, "save", "--decision", "laptop")

    assert "context of an earlier branch" in sync(remotes, desk, laptop)
    sync(remotes, laptop, desk)
    for project in (desk, laptop):
        assert project.section("decisions") == ["live", "laptop"]
    (dead,) = [word for word in warm.cm(desk, "list").split() if word.startswith("fix+")]
    assert dead != "fix+"
    warm.cm(desk, "switch", dead)
    assert desk.section("decisions") == ["dead"] and dead in warm.cm(desk, "status")


def test_copies_hold_only_their_own_lines_and_join_without_deleted_ones(machine, tmp_path):
    starter, old = machine.project("starter"), Released(machine, tmp_path)
    starter.git("branch", "-m", "develop")
    shop, fork = (of_origin(machine, starter, name, name, old) for name in ("shop", "fork"))
    old.cm(shop, "save", "--decision", "kept", "--decision", "wrong", "--decision", "outdated")
    fork.type_in("- unsaved\n- stale\n")
    fork.write({".cm/context/x.txt": "beside"})
    fork.root = shutil.move(fork.root, fork.root.with_name("moved"))

    warm.cm(shop, "save", "--decision", "shop's")
    shop.git("switch", "-c", "pay")
    warm.cm(shop, "save", "--decision", "pay's")
    shop.git("switch", "develop")
    fork.type_in("- late\n")
    assert "as they were at the upgrade" in warm.cm(fork, "save", "--decision", "fork's")
    assert "shop's" not in text(fork) and "unsaved" in text(fork)
    assert "- late" in text(fork) and "- late" not in text(shop)
    assert "pay" not in warm.cm(fork, "list") + warm.cm(fork, "log")
    assert "\ndefault\n" in shop.read(".cm/context/record.tsv")

    for project, line in ((shop, "- wrong\n"), (fork, "- outdated\n"), (fork, "- stale\n")):
        project.context_file.write_text(text(project).replace(line, ""))
    warm.cm(fork, "init", "--project", "shop")
    assert sorted(fork.section("decisions")) == ["fork's", "kept", "shop's"]
    assert fork.section("todo") == ["unsaved", "late"]
    assert [file.name for file in fork.context_file.parent.glob("x.*")] == ["x.txt"]


def test_a_late_edit_of_a_joined_context_brings_back_no_deleted_line(remotes):
    desk, laptop, server = (clone_on(name, remotes) for name in ("home", "laptop", "server"))
    warm.cm(desk, "save", "--decision", "desk")
    warm.cm(laptop, "save", "--decision", "wrong")
    warm.cm(server, "init")
    sync(remotes, laptop, server, desk)
    desk.context_file.write_text(text(desk).replace("- wrong\n", ""))
    warm.cm(server, "save", "--decision", "server")
    sync(remotes, desk, server)
    assert sorted(server.section("decisions")) == ["desk", "server"]


def test_a_line_typed_while_two_projects_part_stays_in_its_own(
    machine, notes, tmp_path, monkeypatch
):
    starter = machine.project("starter")
    old = Released(machine, tmp_path)
    acme = of_origin(machine, starter, "acme", "acme", old)
    bakery = of_origin(Machine(machine.home.with_name("laptop")), starter, "bakery", "bakery", old)
    for project in (acme, bakery):
        old.cm(project, "save", "--decision", project.root.name)
    warm.cm(acme, "sync", "--remote", notes.root)

    join = joining.join_all_due

    def typing(store):
        bakery.type_in("- typed\n")
        assert "acme" not in bakery.cm("cat").stdout
        join(store)

    monkeypatch.setattr(joining, "join_all_due", typing)
    warm.cm(bakery, "sync", "--remote", notes.root)
    monkeypatch.undo()
    for project in (bakery, acme):
        warm.cm(project, "sync")
    assert "typed" in text(bakery) and "typed" not in text(acme)


def test_a_branch_comes_back_from_its_remote_however_it_was_pushed(remotes):
    desk = clone_on("home", remotes)
    warm.cm(desk, "init")
    for branch, pushed_as in (("pay", "pay"), ("wip", "refunds")):
        desk.git("switch", "-c", branch)
        warm.cm(desk, "save", "--goal", f"{branch} goal")
        desk.commit({branch: ""}, branch)
        desk.git("push", *(["-u"] if branch != pushed_as else []), "origin", f"HEAD:{pushed_as}")
        desk.git("switch", "main")
        desk.git("branch", "-D", branch)
        desk.git("branch", "-dr", f"origin/{pushed_as}")
        desk.git("fetch")
        desk.git("switch", pushed_as)
        assert f"{branch} goal" in text(desk)
        desk.git("switch", "main")


def test_a_push_in_the_second_of_a_rename_counts(remotes, monkeypatch):
    desk, second = clone_on("home", remotes), int(time.time()) + 5
    warm.cm(desk, "init")
    desk.git("switch", "-c", "wip")
    desk.machine.env["GIT_COMMITTER_DATE"] = f"@{second} +0000"
    desk.git("branch", "-m", "pay")
    desk.git("push", "origin", "pay")
    os.utime(desk.root / ".git/logs/refs/remotes/origin/pay", (second + 0.2, second + 0.2))
    desk.git("-c", "core.hooksPath=none", "commit", "--allow-empty", "-m", "Later")
    monkeypatch.setattr(rows, "moment", lambda: second * 1000 + 500)
    sync(remotes, desk)
    assert "claim\tpay\tpushed" in desk.read(".cm/context/record.tsv")
