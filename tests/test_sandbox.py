"""cm where only the worktree can be written, as in an agent's sandbox."""

import shutil

import pytest

from cm_guard.contexts import view
from cm_guard.git.project import Project
from tests.world import fake_token

# The worktree is mounted first, so that it stays writable inside a read-only home.
_MOUNTS = """
mount --bind "$PWD" "$PWD"
for place in "$HOME" "$@"; do
  cd "$PWD"
  mount --rbind "$place" "$place"; mount -o remount,ro,bind "$place"
done
cd "$PWD"
"""
_IN_W = 'cd ../w; mount --bind "$PWD" "$PWD"; mount -o remount,rw,bind "$PWD"; cd "$PWD"'


@pytest.fixture
def app(project):
    if project.run("sh", "-c", "unshare -rm true", code=None).returncode:
        pytest.skip("unshare can't make a mount namespace here")
    project.commit({".gitignore": "!*\n"})
    project.cm("init")
    return project


def boxed(project, script, *, may_commit=False, code=0):
    """Run a script as Codex would, or with `may_commit` as Claude Code would."""
    closed = [".git/config", ".git/cm"] if may_commit else [".git"]
    return project.run("unshare", "-rm", "sh", "-ec", _MOUNTS + script, "sh", *closed, code=code)


def saved(project):
    return project.store_git("log", "--all", "-p").stdout


def waiting(project, name):
    return sorted(project.root.glob(f".cm/waiting/*/*/{name}"))


def test_a_save_is_seen_at_once_and_reaches_its_own_branch(app):
    boxed(app, "cm save --goal '退款 by card' --todo Migrate; cm save --summary 'Half way'")
    for command in ("cat", "brief", "recall card"):
        assert "退款 by card" in boxed(app, f"cm {command}").stdout
    assert "* main" in boxed(app, "cm list").stdout
    assert "for a hook outside: 2" in boxed(app, "cm status").stdout
    assert app.git("status", "--porcelain").stdout == "" and "退款" not in saved(app)

    app.git("switch", "-c", "x")
    assert "Half way" in saved(app) and not (app.root / ".cm/waiting").exists()
    assert app.section("goal") == []
    app.git("switch", "main")
    assert (app.section("goal"), app.section("summary")) == (["退款 by card"], ["Half way"])


def test_it_merges_with_a_save_from_elsewhere_and_is_taken_in_once(app, machine):
    app.cm("save", "--todo", "Migrate", "--decision", "Use Redis")
    boxed(app, "cm save --done Migrate --replace Redis 'In process' --summary Boxed")
    boxed(app, "cm save --drop Redis", code=2)
    shutil.copytree(app.root / ".cm/waiting", machine.home / "copy")
    app.context_file.write_text(app.read(".cm/context/context.md") + "- Typed\n", "utf-8")
    app.cm("status")
    once = app.cm("cat").stdout
    assert all(text in once for text in ("[x] Migrate", "In process", "Boxed", "Typed"))
    assert "Redis" not in once and "Redis" in app.read(".cm/context/archive.md")
    # As if a kill had come between the commit and the removal.
    shutil.copytree(machine.home / "copy", app.root / ".cm/waiting")
    assert app.cm("cat").stdout == once and not waiting(app, "*")


def test_a_branch_made_in_the_sandbox_gets_its_save(app):
    script = "git switch -c pay; cm save --goal Pay; echo >> README.md; "
    script += "git commit -am x; cm cat"
    done = boxed(app, f"{script}; git switch main", may_commit=True)
    assert "Pay" in done.stdout and "put that right" not in done.stderr
    app.write({"AGENTS.md": fake_token()})
    assert (
        "GitHub token"
        in boxed(app, "git add AGENTS.md; git commit -m y", may_commit=True, code=1).stderr
    )
    app.git("rm", "-f", "AGENTS.md")
    assert app.section("goal") == []
    app.git("switch", "pay")
    assert app.section("goal") == ["Pay"]


def test_the_gate_stands_on_both_sides(app):
    boxed(app, f"cm save --decision {fake_token()}", code=1)
    assert not waiting(app, "*")
    boxed(app, "cm save --decision Harmless")
    app.type_in(f"- {fake_token()}\n", *waiting(app, "context.md"))
    said = app.cm("status").stderr
    assert "not taken in, as it holds a secret" in said and fake_token() not in said + saved(app)
    (kept,) = app.machine.store.glob("kept/*")
    assert "Harmless" in kept.read_text() and fake_token() not in kept.read_text()


def test_a_repository_cannot_plant_a_save(app, machine):
    boxed(app, "cm save --constraint Planted")
    shutil.rmtree(*waiting(app, ".git"))
    app.git("add", "--force", ".cm/waiting")
    app.git("-c", "core.hooksPath=/dev/null", "commit", "--no-verify", "-m", "x")
    other = machine.clone(app, "other")
    other.cm("init")
    for clone in (app, other):
        assert "Planted" not in clone.cm("brief").stdout + boxed(clone, "cm cat").stdout
        boxed(clone, f"cm save --decision 'Made in {clone.root.name}'")
        assert f"Made in {clone.root.name}" in clone.section("decisions")
        assert clone.git("status", "--porcelain").stdout == ""
    assert "Planted" not in saved(app)


def test_no_link_is_followed(app):
    (app.root / "elsewhere").mkdir()
    (app.root / ".cm/waiting").symlink_to("../elsewhere")
    assert "behind a link" in boxed(app, "cm save --goal Pay", code=2).stderr
    assert not any((app.root / "elsewhere").iterdir())


def test_a_capture_is_kept_and_keeps_its_handle(app):
    digest = boxed(app, f"cm run -- sh -c 'seq 9000; echo {fake_token()}'").stdout
    (file,) = waiting(app, "*.out")
    assert file.stem in digest and fake_token() not in file.read_text()
    assert f"{file.stem} L8765" in boxed(app, "cm recall 8765").stdout
    assert app.git("status", "--porcelain").stdout == ""
    app.type_in(fake_token(1), file)
    app.git("switch", "-c", "x")
    assert not (app.root / ".cm/waiting").exists()
    assert app.cm("recall", "--raw", file.stem, "--lines", "7:7").stdout == "7\n"
    (kept,) = app.machine.store.rglob(file.name)
    assert fake_token(1) not in kept.read_text()


def test_leftover_folders_leave_the_hot_path_on(guarded, monkeypatch):
    monkeypatch.setenv("HOME", str(guarded.machine.home))
    monkeypatch.chdir(guarded.root)
    own = Project.require().waiting_folder
    own.mkdir(parents=True)
    guarded.write({".cm/waiting/another-clone/1/context.md": "Copied\n"})
    guarded.cm("save", "--goal", "Pay")
    git_dir = str(guarded.root / ".git")
    assert view.up_to_date(str(guarded.root), git_dir, git_dir)
    own.mkdir()
    assert not view.up_to_date(str(guarded.root), git_dir, git_dir)


def test_a_save_that_waits_in_another_worktree_is_seen_and_taken_in(app):
    app.git("worktree", "add", "../w", "-b", "w")
    boxed(app, f"{_IN_W}; cm save --decision Zebra")
    assert "w/.cm/waiting for a hook outside: 1" in boxed(app, "cm status").stdout
    assert "all saved" in app.cm("status").stdout
    app.git("worktree", "remove", "--force", "../w")
    assert "Zebra" in app.cm("cat", "w").stdout and app.section("decisions") == []


@pytest.mark.parametrize("options", ["-fdx", "-fdX"])
def test_git_clean_spares_a_save(app, options):
    app.commit({".gitignore": None})
    boxed(app, f"cm save --decision Zebra; git clean {options}")
    assert app.git("status", "--porcelain").stdout == ""
    assert app.section("decisions") == ["Zebra"] and not (app.root / ".cm/waiting").exists()


def test_git_removes_no_worktree_in_which_a_save_waits(app):
    app.commit({".gitignore": ".cm/\n"})
    tree = app.machine.folder("w")
    app.git("worktree", "add", tree.root)
    for decision in ("Zebra", "Okapi"):
        boxed(app, f"{_IN_W}; cm save --decision {decision}")
        assert "untracked files" in app.git("worktree", "remove", tree.root, code=128).stderr
        if decision == "Zebra":
            tree.commit({"a.py": ""})
            assert tree.git("show", "--name-only", "--format=").stdout == "a.py\n"
    app.cm("status")
    app.git("worktree", "remove", tree.root)
    assert "- Zebra\n- Okapi" in app.cm("cat", "w").stdout


def test_finishing_says_that_the_store_is_read_only(app):
    script = "git switch -c f; cm save --decision D; cm done"
    assert "run `cm done` outside" in boxed(app, script, may_commit=True, code=2).stderr
