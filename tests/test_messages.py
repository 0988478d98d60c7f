"""What cm says where a new user would otherwise have to guess."""

import os

import pytest

from cm_guard.base import config
from cm_guard.base.errors import CmError
from tests.world import fake_token


def test_a_mistyped_command_names_the_one_that_was_meant(project):
    for typed, meant in (("stauts", "status"), ("undo", "restore")):
        assert f"did you mean `cm {meant}`?" in project.cm(typed, code=2).stderr


def test_a_refusal_says_what_was_refused_and_names_a_short_path(guarded):
    guarded.write({"AGENTS.md": f"Use {fake_token()}\n", "src/a.py": ""})
    guarded.git("add", "-A")
    assert "the commit is refused" in guarded.git("commit", "-m", "x", code=1).stderr

    guarded.type_in(f"- {fake_token()}\n")
    below = guarded.machine.folder(guarded.root / "src")
    assert below.cm("save", code=1).stderr.startswith(".cm/context/context.md:")
    assert str(guarded.context_file) in [found["path"] for found in guarded.findings("scan")]
    if os.name != "nt":
        assert " ~/.context-mode/" in guarded.cm("teach", "--scope=user", "Be brief").stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [("notes: a.md\nnotes: b.md\n", "twice"), ("notes:\n  - a.md\n  - !b.md\n", "quotes")],
)
def test_a_setting_that_yaml_would_pass_over_is_refused(text, cause):
    with pytest.raises(CmError, match=cause):
        config.parse(text)


def test_only_the_first_save_without_init_mentions_it(project):
    assert "`cm init`" in project.cm("save", "--goal=A").stderr
    assert project.cm("save", "--todo=B").stderr == "cm: saved main\n"


def test_uninstall_says_whether_there_was_anything_to_remove(guarded):
    assert "removed from this project" in guarded.cm("uninstall").stderr
    assert "there was nothing" in guarded.cm("uninstall").stderr
