"""Stores, remotes and clones that the released version left, in use after an upgrade."""

import pytest

from tests.released import Released
from tests.world import Machine, fake_token


def test_two_machines_upgrade_days_apart_each_with_unsynced_saves(project, notes, tmp_path):
    desk, laptop = project, Machine(tmp_path.resolve() / "laptop").clone(project, "app")
    at_desk, on_laptop = (Released(p.machine, tmp_path) for p in (desk, laptop))
    at_desk.cm(desk, "init")
    desk.git("switch", "-c", "wip")
    at_desk.cm(desk, "save", "--goal", "first goal")
    first = at_desk.cm(desk, "log").stdout.split()[0]
    at_desk.cm(desk, "save", "--goal", "second goal")
    at_desk.cm(desk, "sync", "--remote", notes.root)
    laptop.git("fetch")
    on_laptop.cm(laptop, "init")
    on_laptop.cm(laptop, "sync", "--remote", notes.root)
    laptop.git("switch", "wip")
    on_laptop.cm(laptop, "save", "--decision", "pushed by the old laptop")
    on_laptop.cm(laptop, "sync")
    at_desk.cm(desk, "save", "--decision", "unsynced at the desk")
    desk.git("branch", "-m", "pay")
    desk.type_in("- unsaved at the desk\n")

    at_desk.upgrade()
    desk.cm("sync")
    on_laptop.cm(laptop, "save", "--decision", "unsynced on the laptop")
    assert "upgrade cm-guard" in on_laptop.cm(laptop, "sync", code=2).stderr
    on_laptop.upgrade()
    laptop.cm("sync")
    desk.cm("sync")

    for clone in (desk, laptop):
        assert len(clone.section("decisions")) == 3
        assert clone.section("todo") == ["unsaved at the desk"]
        assert first in clone.cm("log", "pay").stdout
        assert len(clone.cm("list", "--all").stdout.splitlines()) == 2
    laptop.cm("restore", first)
    assert laptop.section("goal") == ["first goal"]


def test_projects_that_shared_a_first_commit_each_keep_a_copy(machine, tmp_path):
    starter, released = machine.project("starter"), Released(machine, tmp_path)
    clones = [machine.clone(starter, name) for name in ("upstream", "fork")]
    for clone in clones:
        clone.git("remote", "set-url", "origin", f"{clone.root}-remote.git")
        released.cm(clone, "init")
    released.cm(clones[0], "save", "--goal", "from before")
    before = released.cm(clones[0], "log").stdout.split()[0]
    clones[0].type_in("- unsaved\n")
    released.upgrade()

    for clone in clones:
        clone.cm("save", "--decision", clone.root.name)
    for clone in clones:
        assert (clone.section("goal"), clone.section("todo")) == (["from before"], ["unsaved"])
        assert clone.section("decisions") == [clone.root.name]
        assert before in clone.cm("log").stdout
    clones[1].cm("init", "--project", "upstream")
    assert clones[1].section("decisions") == ["upstream", "fork"]


def test_a_secret_in_an_old_folders_name_never_leaves(project, notes, tmp_path):
    released, token = Released(project.machine, tmp_path), fake_token()
    released.cm(project, "init")
    project.git("switch", "-c", f"unused-{token}")
    project.git("switch", "main")
    project.git("switch", "-c", f"rotate-{token}")
    released.cm(project, "scan", "--fix", code=None)
    released.cm(project, "save", "--goal", "Rotate it")
    released.upgrade()

    assert token not in project.cm("sync", "--remote", notes.root, code=1).stderr
    project.cm("scan", "--history", "--fix")
    project.cm("sync")
    assert token not in notes.git("log", "-p", "--stat").stdout
    assert project.section("goal") == ["Rotate it"]
    store = project.machine.home / ".context-mode"
    for file in (
        *store.glob("db/**/*"),
        *store.glob("contexts/**/*"),
        *project.root.glob(".git/cm/*"),
    ):
        assert token not in file.name
        assert file.is_dir() or token.encode() not in file.read_bytes(), file


def test_a_new_machine_opens_a_remote_that_was_never_upgraded(project, notes, tmp_path):
    released = Released(project.machine, tmp_path)
    project.git("switch", "-c", "pay")
    released.cm(project, "save", "--goal", "from before")
    released.cm(project, "sync", "--remote", notes.root)
    laptop = Machine(tmp_path.resolve() / "laptop").clone(project, "elsewhere")
    laptop.cm("init")
    laptop.cm("sync", "--remote", notes.root)
    assert "from before" in laptop.read(".cm/brief.md")


def of_origin(machine, starter, name, origin, released):
    clone = machine.clone(starter, name)
    clone.git("remote", "set-url", "origin", starter.root.with_name(f"{origin}.git"))
    released.cm(clone, "init")
    return clone


@pytest.mark.parametrize("past", ["apart", "shared", "nothing saved", "cut short"])
def test_two_origins_on_two_machines_are_apart(machine, notes, tmp_path, past):
    starter = machine.project("starter")
    laptop = Machine(tmp_path.resolve() / "laptop")
    at_desk, on_laptop = Released(machine, tmp_path), Released(laptop, tmp_path)
    acme = of_origin(machine, starter, "acme", "acme", at_desk)
    bakery = of_origin(laptop, starter, "bakery", "bakery", on_laptop)
    shared = ["shared"] if past in ("shared", "cut short") else []
    own = [] if past == "nothing saved" else ["bakery"]
    if shared:
        at_desk.cm(acme, "save", "--decision", "shared")
        at_desk.cm(acme, "sync", "--remote", notes.root)
        on_laptop.cm(bakery, "sync", "--remote", notes.root)
    at_desk.cm(acme, "save", "--decision", "acme")
    if own:
        on_laptop.cm(bakery, "save", "--decision", "bakery")
        before = on_laptop.cm(bakery, "log").stdout.split()[0]
    bakery.write({".cm/context/sketch.png": b"PNG"})

    acme.cm("sync", "--remote", notes.root)
    if past == "cut short":
        bakery.cm("save")
        folder = bakery.context_file.parent.parent
        folder.rename(folder.with_name("0123456789ab"))
    assert "cm init --project acme" in bakery.cm("sync", "--remote", notes.root).stderr
    assert "- acme" not in bakery.read(".cm/context/context.md") + bakery.read(".cm/brief.md")
    assert bakery.read(".cm/context/sketch.png") == "PNG"
    bakery.cm("save", "--decision", "later")
    for clone in (bakery, acme):
        assert "deleted" not in clone.cm("sync").stderr
        assert clone.store_git("status", "--porcelain", "-uno").stdout == ""
    assert acme.section("decisions") == [*shared, "acme"]
    assert bakery.section("decisions") == [*shared, *own, "later"]
    if own:
        assert before in bakery.cm("log").stdout and before not in acme.cm("log").stdout
        bakery.cm("restore", before)
        assert bakery.section("decisions") == [*shared, *own]


def test_a_project_with_no_origin_stays_one_on_two_machines(project, notes, tmp_path):
    desk, laptop = project, Machine(tmp_path.resolve() / "laptop").clone(project, "app")
    laptop.git("remote", "remove", "origin")
    released = Released(desk.machine, tmp_path)
    released.cm(desk, "init", "--agent=claude")
    for clone in (desk, laptop):
        released.cm(clone, "sync", "--remote", notes.root)
        released.cm(clone, "save", "--decision", clone.machine.home.name)

    said = desk.cm("sync").stderr
    assert "upgraded the notes" in said and "claude may run these cm commands unasked" in said
    laptop.cm("sync")
    assert desk.cm("sync").stderr == "cm: saves received 1, sent 0\n"
    assert sorted(desk.section("decisions")) == ["home", "laptop"]


def test_an_upgrade_gives_each_origin_one_project_and_each_worktree_its_link(machine, tmp_path):
    starter, released = machine.project("starter"), Released(machine, tmp_path)
    names = ("shop1", "shop2", "fork1", "fork2")
    shop, twin, fork, other = (of_origin(machine, starter, n, n[:-1], released) for n in names)
    released.cm(shop, "save", "--goal", "from before")
    detached = machine.folder("detached")
    shop.git("worktree", "add", "--detach", detached.root)

    shop.cm("save", "--decision", "shop's")
    assert shop.context_file == twin.context_file != fork.context_file == other.context_file
    assert detached.context_file not in (shop.context_file, fork.context_file)
    assert (detached.section("goal"), detached.section("decisions")) == (["from before"], [])
    assert "from before" in fork.read(".cm/brief.md")
    assert "shop's" not in fork.read(".cm/context/context.md")
    listed = shop.cm("list", "--all").stdout
    assert "shop1" in listed and "fork1" in listed
    # Version 0.1 is still installed, and the hooks no longer call it.
    fork.git("switch", "-c", "pay")
    assert fork.shown == "pay"


def test_a_copy_keeps_its_history_when_a_secret_is_taken_out(machine, tmp_path):
    starter, released = machine.project("starter"), Released(machine, tmp_path)
    clones = [of_origin(machine, starter, name, name, released) for name in ("shop", "fork")]
    released.cm(clones[0], "save", "--goal", "from before")
    clones[0].git("switch", "-c", f"rotate-{fake_token()}")
    released.cm(clones[0], "scan", "--fix", code=None)
    released.cm(clones[0], "save", "--goal", "Rotate it")
    for clone in clones:
        clone.cm("save", "--all")
    clones[0].cm("scan", "--history", "--fix")
    for clone in clones:
        assert "main: goal" in clone.cm("log").stdout


def test_an_old_brief_is_not_taken_for_an_edit_in_a_read_only_store(project, tmp_path):
    if project.run("sh", "-c", "unshare -rm true", code=None).returncode:
        pytest.skip("unshare can't make a mount namespace here")
    released = Released(project.machine, tmp_path)
    released.cm(project, "init")
    project.git("switch", "-c", "pay")
    released.cm(project, "save", "--goal", "from before")
    released.upgrade()
    script = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0"; git switch main'
    said = project.run("unshare", "-rm", "sh", "-ec", script, project.machine.store).stderr
    assert "kept" not in said and project.read(".cm/in-use") == "app\nmain\n"
    assert not (project.root / ".cm/context").is_symlink()
    assert "kept" not in project.cm("save", "--goal", "later").stderr and project.shown == "main"


def test_an_idle_worktrees_old_cache_goes_at_the_upgrade(project, tmp_path):
    released, token = Released(project.machine, tmp_path), fake_token()
    released.cm(project, "init")
    idle = project.machine.folder("idle")
    project.git("worktree", "add", "-b", f"rotate-{token}", idle.root)
    released.cm(idle, "cat")
    idle.git("switch", "-c", "quiet")
    released.cm(idle, "save", "--goal", "Wait")
    caches = project.root / ".git/worktrees/idle/cm"
    assert token.encode() in (caches / "state").read_bytes()
    released.upgrade()

    project.cm("cat")
    assert not [file for file in caches.iterdir() if token.encode() in file.read_bytes()]
    assert not idle.cm("cat").stderr
    assert idle.section("goal") == ["Wait"]
