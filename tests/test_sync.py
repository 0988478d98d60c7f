"""Several machines, one bare remote."""

import random
import shutil
import socket

import pytest

from tests.test_install import script
from tests.world import Machine, fake_token


def another_machine(project, name):
    clone = Machine(project.machine.home.with_name(name)).clone(project, "app")
    clone.cm("init")
    return clone


@pytest.fixture
def pair(guarded, notes):
    """Two machines that hold the same context."""
    guarded.cm("save", "--goal", "Refund orders", "--todo", "Migrate", "--summary", "Day one")
    guarded.cm("sync", "--remote", notes.root)
    laptop = another_machine(guarded, "laptop")
    laptop.cm("sync", "--remote", notes.root)
    return guarded, laptop


def test_two_stores_that_began_apart_are_joined(guarded, notes):
    laptop = another_machine(guarded, "laptop")
    guarded.cm("save", "--decision", "from the desk")
    laptop.cm("save", "--decision", "from the train")
    guarded.cm("sync", "--remote", "../notes.git")
    laptop.machine.folder("anywhere").cm("sync", "--remote", notes.root)
    assert "from the desk" in laptop.read(".cm/brief.md")
    guarded.cm("sync")
    assert guarded.section("decisions") == ["from the desk", "from the train"]
    assert guarded.store_git("status", "--porcelain").stdout == ""


def test_ticks_and_archives_hold(pair):
    desk, laptop = pair
    desk.context_file.write_text(
        desk.context_file.read_text().replace("[ ] Migrate", "[x] Migrate")
    )
    desk.cm("clear")
    laptop.cm("save", "--todo", "Test", "--summary", "Day two")
    for project in (desk, laptop, desk):
        project.cm("sync")
    assert desk.section("todo") == ["[x] Migrate", "[ ] Test"]
    assert desk.section("summary") == ["Day two"]
    assert "Day one" in laptop.read(".cm/context/archive.md")


def test_a_conflict_keeps_both_until_someone_picks(pair, notes):
    desk, laptop = pair
    desk.cm("save", "--goal", "Ship v2")
    laptop.cm("save", "--goal", "Fix the build")
    desk.cm("sync")
    assert "both sides changed" in laptop.cm("sync", code=1).stderr
    desk.cm("sync")
    assert desk.section("goal") == [
        "[sync conflict 1/2] Fix the build",
        "[sync conflict 2/2] Ship v2",
    ]
    assert [finding["check"] for finding in desk.findings("check")] == ["lint", "lint"]
    assert "<<<<<<<" not in notes.git("log", "-p", "-m").stdout
    desk.cm("save", "--drop", "Fix the build")
    assert desk.section("goal") == ["Ship v2"]
    desk.cm("check")


def test_a_lost_race_is_retried_and_an_edit_made_meanwhile_survives(pair, notes):
    desk, laptop = pair
    desk.cm("save", "--decision", "desk")
    laptop.cm("save", "--decision", "laptop")
    receive = desk.machine.home / "receive"
    once, file = f"{receive.as_posix()}.done", desk.context_file.as_posix()
    rival = f"git -C {laptop.machine.store.as_posix()} push -q --no-verify origin HEAD:main"
    script(
        receive,
        f"[ -e {once} ] || {{ touch {once}; echo '- typed' >> {file}; {rival}; }}\n"
        'exec git receive-pack "$@"',
    )
    desk.store_git("config", "remote.origin.receivepack", receive.as_posix())
    desk.cm("sync")
    assert desk.section("decisions") == ["desk", "laptop"]
    assert desk.section("todo") == ["[ ] Migrate", "typed"]


def test_offline_and_silent_remotes_lose_nothing(guarded):
    guarded.cm("save", "--goal", "kept")
    assert "can't be reached" in guarded.cm("sync", "--remote", "/no/such.git", code=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"git://127.0.0.1:{silent.getsockname()[1]}/notes"
        said = guarded.cm("sync", "--remote", url, "--timeout", "1", code=2).stderr
    assert "no answer in 1 s" in said
    assert guarded.section("goal") == ["kept"]


def test_notes_are_never_pushed_into_some_other_repository(guarded, machine):
    guarded.cm("save", "--goal", "private")
    code = machine.project("code")
    code.commit({"main.py": ""})
    for project in (code, guarded):
        assert "nothing was sent" in guarded.cm("sync", "--remote", project.root, code=2).stderr
    fresh = machine.clone(machine.project("notes"), "fresh.git", "--bare")
    guarded.cm("sync", "--remote", fresh.root)
    assert "private" in fresh.git("log", "-p").stdout
    assert guarded.store_git("status", "--porcelain").stdout == ""


@pytest.mark.parametrize("where", ["note", "message"])
def test_a_secret_in_any_unpushed_commit_is_held_back_and_can_be_cleaned(pair, notes, where):
    desk, _ = pair
    token = fake_token()
    desk.type_in(f"- kept words {token if where == 'note' else ''}\n")
    if where == "note":
        assert "secret" in desk.store_git("commit", "-am", "x", code=1).stderr
    desk.store_git("commit", "--no-verify", "-am", token if where == "message" else "x")
    desk.context_file.write_text(desk.context_file.read_text().replace(token, "gone"))
    pushed = notes.git("rev-parse", "main").stdout.strip()

    assert "cm scan --history --fix" in desk.cm("sync", code=1).stderr
    desk.store_git("push", "origin", "main", code=1)
    assert notes.git("rev-parse", "main").stdout.strip() == pushed

    desk.cm("scan", "--history", "--fix")
    desk.cm("sync")
    history = notes.git("log", "-p").stdout
    assert "kept words" in history and pushed in history and token not in history
    assert token not in desk.store_git("cat-file", "--batch-all-objects", "--batch").stdout
    assert token in (desk.machine.store / "secrets.md").read_text()


def test_conflict_markers_are_never_committed(guarded):
    guarded.cm("save", "--goal", "x")
    guarded.type_in("<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    assert "conflict marker" in guarded.cm("save", code=2).stderr
    assert "conflict marker" in guarded.store_git("commit", "-am", "x", code=1).stderr


def test_a_remote_of_a_newer_format_is_left_alone(pair):
    desk, laptop = pair
    (laptop.machine.store / "cm-store-version").write_text("3\n")
    laptop.store_git("commit", "-am", "x")
    laptop.store_git("push", "origin", "main")
    assert "upgrade cm-guard" in desk.cm("sync", code=2).stderr
    assert desk.section("goal") == ["Refund orders"]


@pytest.mark.parametrize("seed", [1, 2])
def test_three_machines_converge(guarded, notes, seed):
    chance = random.Random(seed)
    projects = [guarded, another_machine(guarded, "b"), another_machine(guarded, "c")]
    written = []
    for step in range(24):
        project, action = chance.choice(projects), chance.random()
        if action < 0.35:
            project.cm("sync", "--remote", notes.root)
        elif action < 0.45:
            project.cm("clear")
        else:
            written.append(f"<line {step}>")
            if action < 0.6:
                project.type_in(f"- {written[-1]}\n")
            else:
                project.cm("save", chance.choice(["--summary", "--decision"]), written[-1])
    for project in projects * 2:
        project.cm("sync", "--remote", notes.root)
    folders = [project.context_file.parent for project in projects]
    texts = {"".join(f.read_text() for f in sorted(folder.glob("*.md"))) for folder in folders}
    assert len(texts) == 1
    assert all(line in text for text in texts for line in written)


def test_a_mistyped_remote_does_not_replace_the_one_that_works(pair):
    desk, laptop = pair
    desk.cm("sync", "--remote", "/no/such.git", code=2)
    shutil.rmtree(desk.context_file.parent)
    desk.cm("sync")
    assert "another machine deleted main" in laptop.cm("sync").stderr
