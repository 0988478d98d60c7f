"""Which clones are one project."""

import shutil

import pytest

from cm_guard.git import addresses
from tests.world import Machine, Project


@pytest.fixture
def starter(machine):
    return machine.project("starter")


def client(machine, starter, name):
    """Return a project that was cloned from a starter and has an origin of its own."""
    project = machine.clone(starter, name)
    project.git("remote", "set-url", "origin", starter.root.with_name(f"{name}.git"))
    return project


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "git@example.com:Org/shop.git",
            "https://me:pw@EXAMPLE.com/Org/shop/",
            "ssh://git@ssh.example.com:443/Org/shop.git",
            "git://www.example.com/Org/shop",
        ],
        [
            "git@ssh.dev.example.com:v3/org/team/shop",
            "https://org@dev.example.com/org/team/_git/shop",
        ],
        ["desk:code/shop", "ssh://desk/~/code/shop/.git"],
    ],
)
def test_an_origin_is_the_same_in_any_spelling(spellings, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert len(set(map(addresses.canonical, spellings))) == 1


def test_projects_from_one_starter_stay_apart_until_joined(machine, starter):
    first, second = client(machine, starter, "acme"), client(machine, starter, "bakery")
    first.cm("save", "--goal", "acme goal")
    assert "cm init --project acme" in second.cm("init").stderr
    second.cm("save", "--goal", "bakery goal")
    second.write({".cm/context/plan.md": "the plan\n", ".cm/context/sketch.png": b"\x89PNG"})
    early = second.cm("log").stdout.split()[0]
    assert (first.section("goal"), second.section("goal")) == (["acme goal"], ["bakery goal"])

    second.cm("init", "--project", "acme")
    assert first.section("goal") == second.section("goal") == ["acme goal", "bakery goal"]
    assert {"plan.md", "sketch.png"} < {file.name for file in first.context_file.parent.iterdir()}
    assert early in first.cm("log", "main").stdout
    first.cm("restore", early)
    assert second.section("goal") == ["bakery goal"]


def test_a_clone_that_leaves_takes_nothing_along(machine, starter):
    first, second = machine.clone(starter, "acme"), machine.clone(starter, "bakery")
    first.cm("save", "--goal", "acme goal")
    second.cm("init")
    assert second.section("goal") == ["acme goal"]
    assert "acme (here called bakery)" in second.cm("status").stdout
    second.cm("init", "--project", "bakery")
    assert (first.section("goal"), second.section("goal")) == (["acme goal"], [])
    assert "acme goal" not in second.read(".cm/brief.md") + second.cm("log").stdout


def test_a_new_origin_neither_moves_a_clone_nor_draws_the_old_one_in(machine, starter, notes):
    first = machine.clone(starter, "acme")
    first.cm("save", "--goal", "acme goal")
    first.git("remote", "set-url", "origin", machine.home / "acme.git")
    second = machine.clone(starter, "bakery")
    second.cm("save", "--goal", "bakery goal")
    second.git("remote", "set-url", "origin", machine.home / "acme.git")
    second.cm("sync", "--remote", notes.root)
    assert (first.section("goal"), second.section("goal")) == (["acme goal"], ["bakery goal"])


def test_a_copied_folder_is_a_new_clone(guarded):
    guarded.cm("save", "--goal", "app goal")
    copy = shutil.copytree(guarded.root, guarded.root.with_name("copy"), symlinks=True)
    copy = Project(guarded.machine, copy)
    copy.cm("save", "--goal", "copy goal")
    assert (guarded.section("goal"), copy.section("goal")) == (["app goal"], ["copy goal"])


def test_a_project_and_its_branches_are_found_again_after_an_uninstall(guarded):
    guarded.git("switch", "-c", "refunds")
    guarded.cm("save", "--goal", "refunds goal")
    guarded.cm("uninstall")
    for command in ("status", "cat", "list", "log", "brief"):
        guarded.cm(command)
    assert "refunds goal" in guarded.cm("cat").stdout
    assert not (guarded.root / ".cm").exists() and not (guarded.root / ".git/cm").exists()
    assert "cm" not in guarded.read(".git/config")
    guarded.cm("init")
    assert "refunds goal" in guarded.read(".cm/brief.md")


def test_what_is_written_in_a_project_that_has_joined_another_follows_it(guarded, notes):
    laptop, server = (Machine(notes.root.parent.with_name(n)).clone(guarded, "app") for n in "ab")
    guarded.cm("save", "--decision", "desk")
    laptop.cm("save", "--decision", "laptop")
    laptop.cm("sync", "--remote", notes.root)
    server.cm("sync", "--remote", notes.root)
    guarded.cm("sync", "--remote", notes.root)
    server.cm("save", "--decision", "server")
    for project in (server, laptop, guarded):
        assert "deleted" not in project.cm("sync").stderr
        assert sorted(project.section("decisions")) == ["desk", "laptop", "server"]
    assert len(guarded.cm("list", "--all").stdout.splitlines()) == 2


@pytest.mark.parametrize("named_first", [False, True])
def test_a_fork_on_another_machine_is_told_and_joins_by_name(machine, starter, notes, named_first):
    upstream = client(machine, starter, "shop")
    upstream.cm("save", "--goal", "shop goal")
    upstream.cm("sync", "--remote", notes.root)
    fork = client(Machine(machine.home.with_name("laptop")), starter, "fork")
    fork.cm("init", *(["--project", "shop"] if named_first else []))
    said = fork.cm("sync", "--remote", notes.root).stderr
    if not named_first:
        assert "cm init --project shop" in said and fork.section("goal") == []
        fork.cm("init", "--project", "shop")
    assert "shop goal" in fork.read(".cm/brief.md")


def test_a_command_in_the_store_acts_on_the_project_or_refuses(guarded):
    inside = Project(guarded.machine, guarded.root / ".cm/context")
    assert "cm's store" in inside.cm("save", "--goal", "x", code=2).stderr
    inside.cm("save", "--goal", "by the link", env={"PWD": str(inside.root)})
    assert guarded.section("goal") == ["by the link"]
