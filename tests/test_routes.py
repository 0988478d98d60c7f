"""Every way in which a commit or a push can come about."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.conftest import git_version, needs
from tests.test_guarded_files import commit_unchecked
from tests.test_install import script
from tests.world import BIN, REPOSITORY, fake_token

TOKEN = fake_token()
# What Gemini CLI sets for each shell command.
GEMINI = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": ""}


def add_remote(project, name):
    remote = project.machine.folder(f"{name}.git")
    remote.git("init", "--bare")
    project.git("remote", "add", name, remote.root)
    return remote


def push_is_refused(project, *words, **options):
    done = project.git("push", *words, code=None, **options)
    assert TOKEN not in done.stdout + done.stderr
    return done.returncode == 1 and "GitHub token" in done.stdout + done.stderr


def test_what_one_remote_has_is_checked_for_another(project):
    project.commit({"CLAUDE.md": TOKEN})
    add_remote(project, "origin")
    public = add_remote(project, "public")
    project.git("push", "origin", "main")
    project.cm("init")
    project.git("push", "origin", "main:copy")
    assert push_is_refused(project, "public", "main")
    assert push_is_refused(project, public.root, "main")
    project.git("remote", "set-url", "--push", "origin", public.root)
    assert push_is_refused(project, "origin", "main:other")
    project.git("remote", "set-url", "origin", public.root)
    assert push_is_refused(project, "origin", "main")


def test_a_push_is_judged_by_its_own_settings_links_and_imports(guarded):
    add_remote(guarded, "origin")
    guarded.git("switch", "-c", "work")
    os.symlink("linked.md", guarded.root / "AGENTS.md")
    guarded.commit({".cm/config.yml": "notes: [a.cfg, '!memory/']", "CLAUDE.md": "@b.txt"})
    guarded.commit({"memory/example.md": TOKEN})
    guarded.git("switch", "main")
    guarded.git("push", "origin", "work")
    for path in ("a.cfg", "b.txt", "linked.md"):
        guarded.git("switch", "-C", "leak", "work")
        commit_unchecked(guarded, {path: TOKEN})
        commit_unchecked(guarded, dict.fromkeys([path, "AGENTS.md", "CLAUDE.md", ".cm/config.yml"]))
        guarded.git("switch", "main")
        assert push_is_refused(guarded, "origin", "main", "leak"), path


def test_a_file_that_no_note_imports_any_more_is_code(guarded):
    add_remote(guarded, "origin")
    guarded.commit({"CLAUDE.md": "@README.md"})
    guarded.commit({"CLAUDE.md": "Nothing"})
    guarded.commit({"README.md": TOKEN})
    guarded.git("push", "--dry-run", "origin", "main")
    commit_unchecked(guarded, {"CLAUDE.md": "@README.md"})
    assert push_is_refused(guarded, "origin", "main")


def test_a_bare_clone_pushes_what_is_clean_and_nothing_else(project):
    project.git("switch", "-c", "leak")
    project.commit({"CLAUDE.md": TOKEN})
    bare = project.machine.clone(project, "bare.git", "--bare")
    bare.git("worktree", "add", "../tree", "main")
    project.machine.folder("tree").cm("init")
    add_remote(bare, "public")
    bare.git("push", "public", "main")
    assert push_is_refused(bare, "public", "leak")


@pytest.mark.parametrize("manager", ["pre-commit", "prek"])
def test_the_framework_in_ci_and_at_a_push_of_several_refs(project, manager):
    manifest = (REPOSITORY / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    hooks = manifest.replace("language: python", "language: system").replace("\n", "\n  ")
    project.commit({".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n  {hooks}"})
    add_remote(project, "origin")
    project.git("push", "origin", "main")
    project.git("switch", "-c", "leak")
    project.commit({"CLAUDE.md": TOKEN})
    for words in (["--all-files"], ["--files", "CLAUDE.md"]):
        assert "CLAUDE.md:1" in project.run(needs(manager), "run", *words, code=1).stdout
    project.commit({"CLAUDE.md": "Hidden again"})
    project.run(manager, "run", "--from-ref", "main", "--to-ref", "leak", code=1)

    project.git("switch", "main")
    project.commit({"a.py": ""})
    project.run(manager, "install", "--hook-type", "pre-push")
    assert push_is_refused(project, "origin", "main", "leak")
    assert push_is_refused(project, "--all", "origin")
    project.git("push", "-u", "origin", "main")


def lose_cm(project):
    for git_dir in (project.root / ".git", project.machine.store / ".git"):
        runner = git_dir / "cm/run"
        python = os.fsencode(Path(sys.executable).as_posix())
        runner.write_bytes(runner.read_bytes().replace(python, b"/gone/python"))


def path_without_cm(project):
    folders = project.machine.env["PATH"].split(os.pathsep)
    return os.pathsep.join(f for f in folders if not shutil.which("cm-guard-hook", path=f))


def test_without_cm_another_copy_does_the_work(guarded):
    lose_cm(guarded)
    script(guarded.machine.home / "broken/cm-guard-hook", "cat; exit 127")
    env = {"PATH": f"{guarded.machine.home}/broken{os.pathsep}{guarded.machine.env['PATH']}"}
    assert "now in context x" in guarded.git("switch", "-c", "x", env=env).stderr
    commit_unchecked(guarded, {"CLAUDE.md": TOKEN})
    add_remote(guarded, "origin")
    assert push_is_refused(guarded, "origin", "x", env=env)
    assert "gone" in guarded.cm("status", code=1).stdout


def test_without_any_cm_only_code_gets_through(guarded):
    guarded.cm("save", "--goal", "x")
    guarded.commit({"CLAUDE.md": "@docs/a+b.txt", "docs/a+b.txt": ""})
    remote = add_remote(guarded, "origin")
    guarded.git("push", "origin", "main")
    lose_cm(guarded)
    guarded.machine.env["PATH"] = f".{os.pathsep}{path_without_cm(guarded)}"
    script(guarded.root / "cm-guard-hook", "exit 0")
    guarded.commit({"README.md": "Code"})
    guarded.git("push", "origin", "main", "main:new")
    for path in (".claude/skills/a/SKILL.md", "docs/a+b.txt"):
        guarded.write({path: "Words"})
        guarded.git("add", "-A")
        assert "--no-verify" in guarded.git("commit", "-m", "x", code=1).stderr
        guarded.git("commit", "-m", "x", "--no-verify")
        assert "cm init" in guarded.git("push", "origin", "main", code=1).stderr
        guarded.git("push", "--no-verify", "origin", "main")
    assert "refused" in guarded.store_git("push", remote.root, "main:notes", code=1).stderr
    guarded.run(BIN / "cm", "init")
    guarded.store_git("push", remote.root, "main:notes")


@pytest.mark.parametrize("first", ["git commit --allow-empty -mx", "cm save --goal x"])
def test_an_upgraded_cm_renews_its_scripts(project, first):
    project.cm("init", env={"CM_HOME": str(project.machine.home / "my store")})
    git_dir = project.root / ".git"
    (git_dir / "hooks/post-merge").unlink()
    project.git("config", "--remove-section", "hook.cm-post-merge")
    files = [git_dir / name for name in ("cm/run", "cm/by-config", "hooks/cm-guard.sh", "config")]
    current = [file.read_text() for file in files]
    files[0].write_text(current[0].replace("cm_version=", "cm_version=0"))
    files[1].unlink()
    files[2].write_text(current[2] + "# Older\n")
    project.git("config", "hook.cm-pre-push.command", "sh .git/cm/run pre-push")
    project.run(*first.split(), env={"CM_HOME": str(git_dir / "other")})
    assert [file.read_text() for file in files] == current
    assert not (git_dir / "hooks/post-merge").exists()


def test_lines_around_ours_in_pre_push_all_get_to_check_the_push(guarded):
    hook = guarded.root / ".git/hooks/pre-push"
    hook.write_text(hook.read_text() + "cat > .git/input\n")
    add_remote(guarded, "origin")
    guarded.git("push", "origin", "main", "main:$copy")
    assert guarded.read(".git/input").split()[2::4] == ["refs/heads/main", "refs/heads/$copy"]
    hook.write_text(hook.read_text().replace("\n", "\ncat > /dev/null\n", 1))
    commit_unchecked(guarded, {"CLAUDE.md": TOKEN})
    assert push_is_refused(guarded, "origin", "main")


@pytest.mark.parametrize("linked", ["before", "after"])
def test_hooks_that_are_links_to_one_script_keep_their_names(project, linked):
    hooks = project.root / ".git/hooks"
    script(hooks / "pre-commit", '. "$(dirname "$0")/later.sh"; echo "${0##*/}" >> .git/log')
    if linked == "after":
        project.cm("init")
        (hooks / "post-commit").unlink()
    (hooks / "commit-msg").symlink_to("pre-commit")
    (hooks / "post-commit").symlink_to(hooks / "pre-commit")
    project.cm("init")
    script(hooks / "later.sh", "true")
    project.type_in("- Typed\n")
    for _ in ("with cm", "without"):
        project.write({".git/log": ""})
        project.commit({})
        assert project.read(".git/log").split() == ["pre-commit", "commit-msg", "post-commit"]
        assert "Typed" in project.store_git("log", "-p").stdout
        project.cm("uninstall")
    assert not (project.root / ".git/hooks.before-cm").exists()


def test_with_a_new_git_each_job_runs_once_even_where_hook_files_are_off(new_git, project):
    project.cm("init", env=GEMINI)
    assert (project.root / ".git/hooks/pre-commit").exists()
    project.commit({"a.py": "def pay_now(): pass\n", "CLAUDE.md": "Call `pay_now()`.\n"})
    project.git("worktree", "add", "../second")
    for tree, env in ((project, {}), (project.machine.folder("second"), GEMINI)):
        tree.write({"a.py": ""})
        assert tree.git("commit", "-am", "x", env=env).stderr.count("this removes") == 1
    assert "now in context x" in project.git("switch", "-c", "x", env=GEMINI).stderr
    project.write({"CLAUDE.md": TOKEN})
    project.git("commit", "-am", "x", env=GEMINI, code=1)
    commit_unchecked(project, {})
    add_remote(project, "origin")
    assert push_is_refused(project, "origin", "x", env=GEMINI)
    project.type_in(TOKEN)
    project.store_git("add", "-A")
    project.store_git("commit", "-m", "x", env=GEMINI, code=1)


def ask_gemini_hook(project, event, command=""):
    hook = json.loads(project.read(".gemini/settings.json"))["hooks"][event][0]["hooks"][0]
    given = {"hook_event_name": event, "session_id": "1", "cwd": str(project.root)}
    given |= {"tool_name": "run_shell_command", "tool_input": {"command": command}}
    said = project.run("sh", "-c", hook["command"], stdin=json.dumps(given)).stdout
    assert TOKEN not in said
    return json.loads(said or "{}")


def test_with_an_old_git_gemini_asks_cm_before_each_command(project):
    if git_version(shutil.which("git")) >= (2, 54):
        pytest.skip("git older than 2.54 is not installed")
    project.cm("init", "--agent", "gemini")
    add_remote(project, "origin")

    def denied(command):
        return ask_gemini_hook(project, "BeforeTool", command).get("decision") == "deny"

    assert not denied("git add -A && git commit -m 'a; b' && git push origin main 2>&1")
    assert denied("./write-notes; git commit -am x; git push origin main")
    assert denied("git commit --no-verify -am x && git push origin main")
    assert denied(f"echo {TOKEN} > CLAUDE.md\ngit add . && git commit -m x")
    project.write({"CLAUDE.md": TOKEN})
    assert denied("git add . && git commit -m x")
    assert not denied("git commit -m 'Only what is staged'")
    project.git("add", "-A")
    assert denied('cd . && git -c a.b=c commit -m "x"')
    assert not denied("echo 'git commit' && git log --grep push")
    project.git("commit", "-m", "x", env=GEMINI)
    assert denied('git push origin "$(git branch --show-current)"')
    assert denied("git -C ~/.context-mode push")
    assert denied("bash -e -o pipefail -c 'git push'")
    assert denied("(cd .. && ls); git commit --allow-empty -m x; git push")
    assert denied("(cd .. && git status); git push")
    assert denied("git push") and denied("bash -c 'git push origin HEAD'")

    ask_gemini_hook(project, "SessionStart")
    project.git("switch", "-c", "other", env=GEMINI)
    assert "has changed" in str(ask_gemini_hook(project, "AfterTool"))
    assert project.shown == "other"


def test_a_push_is_read_as_git_sends_it(guarded):
    add_remote(guarded, "origin")
    guarded.write({"CLAUDE.md": TOKEN})
    guarded.git("add", "-A")
    guarded.git("commit", "--no-verify", "-m", "x")
    guarded.git("tag", "files", "HEAD^{tree}")
    assert push_is_refused(guarded, "origin", "files")
    guarded.git("tag", "clean", "HEAD~^{tree}")
    guarded.git("push", "origin", "clean")
    guarded.git("replace", "HEAD", "HEAD~")
    assert push_is_refused(guarded, "origin", "main")


def test_a_scan_finds_the_same_in_a_folder_and_outside_a_sparse_checkout(project):
    leaks = (
        "docs/x.txt",
        "sub/CLAUDE.md",
        "sub/WARP.md",
        ".claude/skills/s/.env",
        ".gemini/.env.local",
    )
    project.commit({"CLAUDE.md": "@docs/x.txt\n"} | dict.fromkeys(leaks, f"KEY={TOKEN}\n"))
    found = [project.cm("scan", ".", code=1)]
    project.git("sparse-checkout", "set", "src")
    found.append(project.cm("scan", code=1))
    for done in found:
        assert all(f"{path}:1" in done.stdout for path in leaks)


def test_a_page_that_is_named_like_the_brief_is_committed(guarded):
    guarded.commit({"docs/cm-brief.md": "How we use the brief\n"})
    assert guarded.git("ls-tree", "HEAD", "docs/cm-brief.md").stdout


def test_a_hook_that_was_turned_off_is_reported_and_stays_off(guarded):
    git_dir = guarded.root / ".git"
    commented, unexecutable = git_dir / "hooks/pre-push", git_dir / "hooks/post-merge"
    commented.write_text(text := commented.read_text().replace("cm_guard()", "# cm_guard()"))
    unexecutable.chmod(0o644)
    for event in ("pre-push", "post-merge", "post-commit"):
        guarded.git("config", "--remove-section", f"hook.cm-{event}")
    runner = git_dir / "cm/run"
    runner.write_text(runner.read_text().replace("cm_version=", "cm_version=0"))
    guarded.cm("save", "--goal", "x")
    assert "cm_version=0" not in runner.read_text()
    assert commented.read_text() == text and not os.access(unexecutable, os.X_OK)
    assert "cm-post-commit" not in guarded.read(".git/config")
    assert "missing: pre-push, post-merge" in guarded.cm("status", code=None).stdout


def test_a_file_that_was_imported_only_in_the_middle_of_a_push_is_guarded(guarded):
    add_remote(guarded, "origin")
    guarded.commit({"setup.txt": TOKEN})
    commit_unchecked(guarded, {"CLAUDE.md": "@setup.txt"})
    guarded.commit({"CLAUDE.md": "Nothing"})
    assert push_is_refused(guarded, "origin", "main")


@pytest.mark.parametrize("failing", ["diff", "rev-list", "diff-tree", "rev-parse"])
def test_without_any_cm_what_git_cannot_list_is_held(guarded, failing):
    lose_cm(guarded)
    tools = guarded.machine.home / "tools"
    real = shlex.quote(shutil.which("git"))
    script(tools / "git", f'[ "$1" != {failing} ] && exec {real} "$@"')
    env = {"PATH": f"{tools}{os.pathsep}{path_without_cm(guarded)}"}
    job = "pre-commit" if failing == "diff" else "pre-push"
    assert "refused" in guarded.run("sh", ".git/cm/run", job, code=1, env=env).stderr
