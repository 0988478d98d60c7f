"""Living beside other hooks and hook managers, and leaving no trace."""

import os
import re

import pytest

from tests.conftest import git_version, needs
from tests.world import fake_token

FRAMEWORK_CONFIG = """\
repos:
- repo: local
  hooks:
  - {id: theirs, name: theirs, entry: touch .git/theirs, language: system, pass_filenames: false}
"""
LEFTHOOK_CONFIG = "pre-commit:\n  commands:\n    theirs:\n      run: touch .git/theirs\n"


def script(file, body):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(f"#!/bin/sh\n{body}\n".encode())
    file.chmod(0o755)


def snapshot(root):
    """Return every file, link and folder of a project, git's objects and logs aside."""
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in ("objects", "logs", "refs")]
        for file in (root / folder / name for name in (*folders, *names)):
            if file.name not in ("index", "state"):
                content = file.is_file() and (file.read_bytes(), file.stat().st_mode)
                found[file] = os.readlink(file) if file.is_symlink() else content
    return found


def assert_both_run(project):
    """The other manager's hook leaves its mark, and cm follows the branch and stops a secret."""
    project.commit({"a.txt": "a"})
    assert (project.root / ".git/theirs").exists()
    project.git("switch", "-c", "next")
    assert project.shown == "next"
    assert re.search(r"hooks +installed", project.cm("status").stdout)
    project.write({"CLAUDE.md": fake_token()})
    project.git("add", "CLAUDE.md")
    assert "secret" in project.git("commit", "-m", "x", code=1).stderr


def add_printed_lines(project, said):
    for file, line in re.findall(r"^cm: +(\S+/p[a-z-]+): (cm=.*)$", said, re.MULTILINE):
        file = project.root / file
        script(file, (file.read_text() if file.exists() else "") + line)


def test_existing_hooks_keep_their_name_arguments_input_and_exit_code(project):
    hooks = project.root / ".git/hooks"
    script(hooks / "shared.sh", 'log() { echo "${0##*/} $*" >> .git/log; }')
    script(hooks / "post-checkout", '. "$(dirname "$0")/shared.sh"; log "$3"; exit 1')
    script(hooks / "post-rewrite", '. "$(dirname "$0")/shared.sh"; log "$1" $(wc -w)')
    script(project.root / "tools/check", "test ! -e veto")
    (hooks / "pre-commit").symlink_to("../../tools/check")
    project.cm("init")

    project.git("switch", "-c", "x", code=1)
    assert project.shown == "x"
    project.git("commit", "--amend", "-m", "again")
    assert project.read(".git/log") == "post-checkout 1\npost-rewrite amend 2\n"
    project.write({"veto": ""})
    project.git("commit", "--allow-empty", "-m", "x", code=1)


def test_init_twice_changes_nothing_and_uninstall_leaves_no_trace(project):
    script(project.root / ".git/hooks/pre-commit", "true")
    script(project.root / ".git/hooks/helper.sh", "true")
    project.git("worktree", "add", "../second")
    before = snapshot(project.root)
    project.cm("init")
    project.cm("save", "--goal", "kept")
    project.git("-C", "../second", "switch", "second")
    installed = snapshot(project.root)
    project.cm("init")
    assert snapshot(project.root) == installed
    project.cm("uninstall")
    assert snapshot(project.root) == before
    assert not (project.root.parent / "second/.cm").exists()
    assert project.section("goal") == ["kept"]


@pytest.mark.parametrize("manager", ["pre-commit", "prek"])
@pytest.mark.parametrize("order", ["manager cm manager", "cm manager cm"])
def test_beside_pre_commit_and_prek(project, manager, order):
    script(project.root / ".git/hooks/pre-commit", "touch .git/oldest")
    project.commit({".pre-commit-config.yaml": FRAMEWORK_CONFIG})
    for step in order.split():
        project.run(*(("cm", "init") if step == "cm" else (needs(manager), "install")))
    assert_both_run(project)
    project.cm("uninstall")
    project.write({".git/theirs": None, ".git/oldest": None})
    project.git("commit", "-m", "x")
    assert (project.root / ".git/theirs").exists() and (project.root / ".git/oldest").exists()


def test_beside_lefthook(project):
    project.commit({"lefthook.yml": LEFTHOOK_CONFIG})
    project.run(needs("lefthook"), "install")
    lines = re.findall(r"^cm: +(p[a-z-]+: \{.*)$", project.cm("init").stderr, re.MULTILINE)
    if lines:
        project.write({"lefthook-local.yml": "\n".join(lines)})
    project.run("lefthook", "install")
    assert_both_run(project)


@pytest.mark.parametrize("git", ["installed", "new"])
@pytest.mark.parametrize("manager", ["husky", "global"])
def test_beside_a_hooks_folder_that_is_not_ours(project, manager, git, request):
    if git == "new":
        request.getfixturevalue("new_git")
    folder = project.root / ".husky" if manager == "husky" else project.machine.home / "hooks"
    script(folder / "pre-commit", "touch .git/theirs")
    if manager == "husky":
        project.run(needs("husky"))
    else:
        project.git("config", "--global", "core.hooksPath", str(folder))
    before = snapshot(folder), project.machine.home.joinpath(".gitconfig").read_text()
    said = project.cm("init").stderr
    assert (snapshot(folder), project.machine.home.joinpath(".gitconfig").read_text()) == before
    if git == "installed" and git_version() < (2, 54):
        assert re.search(r"hooks +missing", project.cm("status").stdout)
        add_printed_lines(project, said)
    project.cm("save", "--goal", "x")
    assert_both_run(project)


def test_status_says_when_hooks_are_silenced_or_saves_wait(guarded):
    remote = guarded.machine.folder("remote.git")
    remote.git("init", "--bare")
    guarded.cm("sync", "--remote", remote.root)
    guarded.cm("save", "--goal", "x")
    guarded.type_in("- unsaved\n")
    guarded.git("config", "core.hooksPath", "elsewhere")
    said = " ".join(guarded.cm("status").stdout.split())
    assert "unsaved in main -> cm save --all" in said
    assert "unpushed saves: 1 -> cm sync" in said
    assert "silenced by core.hooksPath -> cm init" in said


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_shell_init(guarded, shell):
    guarded.git("switch", "-c", "a$(id)")
    guarded.cm("save", "--goal", "x")
    session = f"""
        eval "$(cm shell-init {shell})"
        {"complete -p cm" if shell == "bash" else "echo $_comps[cm]"}
        sleep 0.05; echo '- typed' >> .cm/context/context.md; echo "<$CM_PROJECT $CM_CONTEXT>"
        cm save
        mkdir deep; cd deep; PATH=/nowhere; sleep=
        echo '- again' >> ../.cm/context/context.md
        exit
    """.replace("sleep=", "/bin/sleep 0.05")
    options = ["--norc"] if shell == "bash" else ["-f"]
    done = guarded.run(needs(shell), *options, "-i", stdin=session, code=None)
    assert "<app a$(id)>" in done.stdout and "_cm_completion" in done.stdout
    assert done.stderr.count("unsaved edits") == 2
    assert "not found" not in done.stderr
    words = {"_CM_COMPLETE": f"{shell}_complete", "COMP_WORDS": "cm sw", "COMP_CWORD": "1"}
    assert "switch" in guarded.cm(env=words).stdout


@pytest.mark.parametrize("earlier", [False, True])
def test_lines_added_to_our_hook_run_and_are_kept(project, earlier):
    hook = project.root / ".git/hooks/pre-commit"
    if earlier:
        script(hook, "echo earlier")
    project.cm("init")
    hook.write_text(hook.read_text().replace("\n", "\nset -eu; echo above\n", 1) + "echo below\n")
    for command in ("status", "init", "uninstall"):
        project.cm(command)
        said = project.git("commit", "-q", "--allow-empty", "-m", "x").stderr
        assert said.split() == ["above", *["earlier"] * earlier, "below"]


def test_an_earlier_pre_push_hook_gets_its_input(project):
    script(project.root / ".git/hooks/pre-push", "cat > .git/input; test ! -e veto")
    project.cm("init")
    remote = project.machine.folder("code.git")
    remote.git("init", "--bare")
    project.git("push", remote.root, "main")
    assert re.fullmatch(r"refs/heads/main \w+ refs/heads/main 0+\n", project.read(".git/input"))
    project.write({"veto": ""})
    project.git("push", remote.root, "main:other", code=1)


def test_a_shell_without_cm_home_uses_the_store_of_the_hooks(project):
    project.cm("init", env={"CM_HOME": str(project.machine.home / "my store")})
    project.cm("save", "--goal", "here")
    project.git("switch", "-c", "x")
    project.git("switch", "main")
    assert project.section("goal") == ["here"] and not project.machine.store.exists()


def test_cms_files_are_known_after_an_editor_gave_them_crlf(project):
    files = [project.root / ".git/info/exclude", project.root / ".git/hooks/pre-commit"]
    project.cm("init")
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    project.cm("uninstall")
    assert b"cm-guard" not in files[0].read_bytes() and not files[1].exists()
