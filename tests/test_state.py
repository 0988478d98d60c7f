"""Caches can be deleted or damaged, and an install can be upgraded in place."""

import shutil

import pytest

from cm_guard.base import cache
from tests.released import Released
from tests.world import Project, fake_token

AGENTS = ("--agent", "claude", "--agent", "cursor")


def set_up(project, cm):
    """Give main and `refunds` a goal each, choose `spike` by hand, and add a second worktree."""
    cm("init", *AGENTS)
    cm("save", "--goal", "main goal")
    project.git("switch", "-c", "refunds")
    cm("save", "--goal", "refunds goal")
    cm("new", "spike")
    cm("save", "--goal", "spike goal")
    project.git("worktree", "add", "../second", "main")
    return Project(project.machine, project.root.with_name("second"))


def delete_caches(project):
    shutil.rmtree(project.machine.store / "db", ignore_errors=True)
    for name in ("state", "conversations"):
        for file in project.root.glob(f".git/**/cm/{name}"):
            file.unlink()


def assert_uninstalls_cleanly(project, second):
    assert "kept as" not in project.cm("uninstall").stderr
    for tree in (project, second):
        assert tree.git("status", "--porcelain", "--ignored").stdout == ""


def sync_a_decision_into_main(project):
    """Sync from outside any project, so that only the register leads to the worktrees."""
    remote = project.machine.folder("notes.git")
    remote.git("init", "--bare")
    project.type_in("- typed elsewhere\n", next(project.machine.store.glob("*/*/main*/context.md")))
    return project.machine.folder(".").cm("sync", "--remote", remote.root).stderr


def test_nothing_that_must_last_is_in_a_cache(project):
    second = set_up(project, project.cm)
    delete_caches(project)
    assert "spike (chosen by hand)" in project.cm("status").stdout

    project.cm("switch", "--auto")
    delete_caches(project)
    assert "now in" not in project.git("switch", "--detach").stderr
    delete_caches(project)
    assert project.section("goal") == ["refunds goal"]

    delete_caches(project)
    sync_a_decision_into_main(project)
    assert "typed elsewhere" in second.read(".cm/brief.md")

    delete_caches(project)
    assert_uninstalls_cleanly(project, second)


def test_a_hand_edit_describes_the_commit_that_was_left_even_without_caches(guarded):
    left = guarded.commit({})
    guarded.type_in("- typed before the commit\n")
    delete_caches(guarded)
    made = guarded.commit({})
    origins = guarded.read(".cm/context/origins.tsv")
    assert left[:12] in origins and made[:12] not in origins


def damaged(value):
    """Yield copies of a cached value, each with one key missing or one value of a wrong type."""
    yield 7
    if isinstance(value, dict):
        for key in value:
            yield {other: item for other, item in value.items() if other != key}
            yield from (value | {key: item} for item in damaged(value[key]))
    elif isinstance(value, list | tuple) and value:
        yield value[:-1]
        yield from (type(value)([*value[:-1], item]) for item in damaged(value[-1]))


@pytest.fixture
def state_file(guarded):
    """A state in which every field holds something."""
    guarded.commit({"a.py": "class Order:\n    n = 1\n", "memory/a.md": "Use `Order`.\n"})
    guarded.git("branch", "other")
    guarded.cm("save", "--goal", "main goal")
    guarded.commit({"a.py": "class Order:\n    n = 2\n"})
    return guarded.root / ".git/cm/state"


def test_any_damaged_field_is_loaded_as_empty(guarded, state_file):
    from cm_guard.contexts.state import State, View

    whole = State(guarded.root / ".git")
    assert whole.shown and whole.views and whole.marks and whole.guarded
    for value in damaged(cache.load(state_file)):
        cache.dump(state_file, value if isinstance(value, dict) else {})
        state = State(guarded.root / ".git")
        assert isinstance(state.harmless, str)
        for view in filter(None, [state.shown, *map(View.restored, state.views.values())]):
            assert vars(view).keys() == vars(whole.shown).keys()
            assert all(isinstance(data, bytes) for data in view.files.values())


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state["shown"].pop("branch"),
        lambda state: state["shown"].update(files=["x"]),
        lambda state: state.update(version=99, shown="x"),
        lambda state: state.update(views={"other": 7}, reach=(1, 2), harmless=None),
        lambda state: state.update(marks={commit: {"a": (1,)} for commit in state["marks"]}),
    ],
    ids=["missing key", "wrong type", "another version", "other fields", "marks"],
)
def test_a_damaged_state_stops_no_command_or_hook(guarded, state_file, damage):
    state = cache.load(state_file)
    damage(state)
    guarded.write({"a.py": "class Order:\n    n = 3\n"})
    for command in (
        ["cm", "status"],
        ["cm", "save", "--decision", "x"],
        ["cm", "init"],
        ["git", "commit", "-qam", "x"],
        ["git", "switch", "-q", "other"],
    ):
        cache.dump(state_file, state)
        assert "failed" not in guarded.run(*command).stderr
    assert guarded.shown == "other"


@pytest.mark.parametrize(
    "damage", [lambda data: data.replace(b"main goal", b"evil goal"), lambda _: b"(garbage"]
)
def test_a_state_with_changed_bytes_is_not_believed(guarded, state_file, damage):
    guarded.git("switch", "other")
    state_file.write_bytes(damage(state_file.read_bytes()))
    guarded.git("switch", "main")
    assert "main goal" in guarded.read(".cm/brief.md")


@pytest.fixture
def upgraded(project, tmp_path):
    """Set a project up with the released version, then put this one in its place."""
    released = Released(project.machine, tmp_path)
    second = set_up(project, lambda *args: released.cm(project, *args))
    assert str(released.library) in project.read(".git/cm/run")
    assert not (project.root / ".git/cm/worktree").exists()
    released.upgrade()
    return project, second


def test_an_upgraded_install_keeps_switching_and_refusing(upgraded):
    project, second = upgraded
    project.write({"README.md": "changed\n"})
    said = project.git("commit", "-qam", "x").stderr
    assert said.startswith("cm: upgraded") and "kept" not in said
    assert project.git("commit", "-qm", "y", "--allow-empty").stderr == ""
    assert "spike goal" in project.read(".cm/brief.md")
    assert project.git("switch", "-qc", "third").stderr == "cm: now in context third\n"
    assert project.git("switch", "-q", "refunds").stderr == "cm: now in context refunds\n"
    assert "refunds goal" in project.read(".cm/brief.md")

    project.write({"AGENTS.md": fake_token()})
    project.git("add", "AGENTS.md")
    assert "AGENTS.md:1" in project.git("commit", "-m", "x", code=1).stderr
    project.git("rm", "-qf", "AGENTS.md")

    assert_uninstalls_cleanly(project, second)
    assert not (project.machine.store / "kept").exists()
    assert not (project.root / ".git/hooks/post-checkout").exists()


def test_an_upgrade_loses_no_hand_edit_and_no_worktree(upgraded):
    project, second = upgraded
    project.type_in("my words\n", project.root / ".cm/brief.md")
    assert sync_a_decision_into_main(project).count("kept as") == 1
    assert "typed elsewhere" in second.read(".cm/brief.md")
    (kept,) = (project.machine.store / "kept").iterdir()
    assert "my words" in kept.read_text()


def test_only_sync_and_history_load_gitpython(guarded):
    def loads_it(*args):
        said = guarded.cm(*args, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        return "git.cmd" in said

    assert not any(map(loads_it, ["save", "cat", "list", "status"]))
    assert loads_it("log")


def test_a_hooks_variables_do_not_reach_the_store_through_gitpython(guarded):
    guarded.cm("save", "--goal", "x")
    remote, git_dir = guarded.machine.folder("notes.git"), guarded.root / ".git"
    remote.git("init", "--bare")
    hook = {"GIT_DIR": git_dir, "GIT_COMMON_DIR": git_dir, "GIT_INDEX_FILE": git_dir / "index"}
    hook |= {"GIT_WORK_TREE": guarded.root, "GIT_OBJECT_DIRECTORY": git_dir / "objects"}
    guarded.cm("sync", "--remote", remote.root, env=hook)
    revision = guarded.cm("log", env=hook).stdout.split()[0]
    guarded.cm("restore", revision, env=hook)
    assert "main: goal" in remote.git("log", "--format=%s").stdout
    assert guarded.git("remote").stdout + guarded.git("status", "--porcelain").stdout == ""
