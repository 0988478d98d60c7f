"""Settings and versions of git, and locales, that must change nothing or be named."""

import shutil

import pytest

from tests.test_install import script


@pytest.mark.parametrize(
    "env",
    [
        {"GIT_GLOB_PATHSPECS": "1", "GIT_ICASE_PATHSPECS": "1"},
        {"LC_ALL": "C", "PYTHONUTF8": "0"},
    ],
)
def test_unusual_settings_change_nothing(project, notes, env):
    settings = {"color.ui": "always", "grep.patternType": "fixed", "push.gpgSign": "true"}
    settings |= {"i18n.logOutputEncoding": "GBK", "i18n.commitEncoding": "latin1"}
    for key, value in settings.items():
        project.git("config", "--global", key, value)
    project.machine.env |= env
    project.cm("init")
    project.git("switch", "-c", "退款")
    project.cm("save", "--goal", "支持退款")
    project.cm("sync", "--remote", notes.root)
    assert "退款: goal" in project.cm("log").stdout
    project.type_in("<<<<<<< ours\n")
    assert "conflict marker" in project.store_git("commit", "-am", "x", code=1).stderr


def test_a_sha256_remote_is_named(guarded):
    remote = guarded.machine.folder("long.git")
    remote.git("init", "-q", "--bare", "--object-format=sha256")
    assert "SHA-256" in guarded.cm("sync", "--remote", remote.root, code=2).stderr


def test_an_old_git_is_named(project):
    folder = project.machine.folder("old").root
    real = shutil.which("git")
    script(
        folder / "git", f'case "$*" in *version) echo git version 2.34.1;; *) {real} "$@";; esac'
    )
    env = {"PATH": f"{folder}:{project.machine.env['PATH']}"}
    for command in (["init"], ["save", "--goal", "x"]):
        assert "git 2.34 is too old" in project.cm(*command, code=2, env=env).stderr


def test_a_hook_that_is_switched_off_in_any_spelling_is_missing(project, new_git):
    project.git("config", "core.hooksPath", ".husky")
    project.cm("init")
    project.git("config", "hook.cm-pre-push.enabled", "no")
    assert "missing: pre-push" in project.cm("status").stdout
