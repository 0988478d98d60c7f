"""cm where no link can be made, as on FAT or some shares. Linux's Landlock does the refusing."""

import ctypes
import json
import os
import re
import struct
import sys
import time

import pytest

from cm_guard.base import context_link
from tests.conftest import needs
from tests.test_install import script, snapshot
from tests.world import fake_token

_CREATE_RULESET, _RESTRICT_SELF, _ADD_RULE, _NO_NEW_PRIVILEGES = 444, 446, 445, 38
_MAKE_SYMLINK, _MOVE_BETWEEN_FOLDERS = 1 << 12, 1 << 13


@pytest.fixture
def app(machine, tmp_path):
    """A project before `cm init`, in which every command and hook is refused symbolic links."""
    if sys.platform != "linux":
        (tmp_path / ".git").mkdir()
        context_link.point(tmp_path, str(machine.home))
        if context_link.target(tmp_path):
            pytest.skip("this system makes links, and has no Landlock to refuse them")
        yield machine.project()
        return
    libc = ctypes.CDLL(None)
    ruled = struct.pack("Q", _MAKE_SYMLINK | _MOVE_BETWEEN_FOLDERS)
    if (rules := libc.syscall(_CREATE_RULESET, ruled, ctypes.c_size_t(8), 0)) < 0:
        pytest.skip("this kernel has no Landlock")
    top = os.open("/", os.O_PATH)
    libc.syscall(_ADD_RULE, rules, 1, struct.pack("=Qi", _MOVE_BETWEEN_FOLDERS, top), 0)

    def restrict():
        libc.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        libc.syscall(_RESTRICT_SELF, rules, 0)

    machine.restrict = restrict
    project = machine.project()
    project.run("ln", "-s", "README.md", "link", code=1)
    yield project
    os.close(top)
    os.close(rules)


def test_contexts_follow_branches_and_typed_lines_are_saved(app):
    app.commit({"orders.py": "def charge_card():\n    pass\n"})
    before = snapshot(app.root)
    app.cm("init", "--agent", "claude")
    app.cm("save", "--goal", "main goal")
    assert "now in context refunds" in app.git("switch", "-c", "refunds").stderr
    app.cm("save", "--goal", "refunds goal")
    app.type_in("- Call `charge_card()` first\n")
    for _ in range(2):
        app.git("switch", "main")
        assert "main goal" in app.read(".cm/brief.md") and app.shown == "main"
        app.git("switch", "refunds")
        assert "charge_card" in app.read(".claude/rules/cm-brief.md")
    assert "charge_card" in app.store_git("log", "-p").stdout
    assert not os.path.lexists(app.root / ".cm/context")
    assert not app.git("status", "--short").stdout

    app.write({"orders.py": ""})
    assert "charge_card" in app.git("commit", "-am", "Remove it").stderr
    app.git("reset", "--hard", "main")
    app.git("switch", "main")
    app.cm("uninstall")
    assert snapshot(app.root).keys() - before.keys() <= {app.root / ".git/ORIG_HEAD"}


def test_a_checkout_keeps_to_the_hot_path(app):
    app.cm("init")
    for words in (["-c", "x"], ["main"], ["x"]):
        app.git("switch", *words)
    runner = app.root / ".git/cm/run"
    runner.write_bytes(runner.read_bytes().replace(b"-I -S", b"-I -S -X importtime"))
    said = app.git("switch", "main").stderr
    assert "now in context main" in said and "cm_guard.hooks.jobs" not in said


def test_the_brief_and_the_status_name_the_file_in_the_store(app):
    app.cm("init")
    app.type_in("## Todo\n" + "".join(f"- Step {n} of the long road\n" for n in range(400)))
    app.cm("save")
    file = app.context_file.as_posix()
    for brief in (app.read(".cm/brief.md"), app.cm("brief").stdout):
        assert f" in `{file}`" in brief and ".cm/context" not in brief
    app.type_in(f"- {fake_token()}\n")
    status = app.cm("status", code=1).stdout
    assert f"{file} (there is no link at .cm/context)" in status
    assert re.search(rf"secrets +{re.escape(file)}:\d+", status)

    if app.machine.restrict:
        app.cm("scan", "--fix", code=None)
        app.machine.restrict = None
        app.git("switch", "main")
        assert " in `.cm/context/context.md`" in app.cm("brief").stdout
        assert " in `.cm/context/context.md`" in app.read(".cm/brief.md")
        assert "no link" not in app.cm("status").stdout


def test_cm_edit_opens_the_file_in_the_store(app):
    app.cm("init")
    append = "import sys; open(sys.argv[2], 'a').write('- ' + sys.argv[1] + chr(10))"
    editor = f'"{sys.executable}" -c "{append}"'
    assert "saved main" in app.cm("edit", env={"EDITOR": f"{editor} typed"}).stderr
    app.cm("edit", env={"EDITOR": f"{editor} {fake_token()}"}, code=1)
    saved = app.store_git("log", "-p").stdout
    assert "- typed" in saved and fake_token() not in saved


def test_a_real_folder_goes_into_the_context_that_was_shown(app):
    app.cm("init")
    for words in (["-c", "x"], ["main"], ["x"]):
        app.git("switch", *words)
    app.write(
        {".cm/context/context.md": "## Todo\n- [ ] Written for x\n", ".cm/context/a.txt": "a"}
    )
    assert "`cm edit`" in app.git("switch", "main").stderr
    assert "Written for x" not in app.cm("cat").stdout
    app.git("switch", "x")
    assert "Written for x" in app.read(".cm/brief.md")
    assert app.context_file.with_name("a.txt").read_bytes() == b"a"
    assert not os.path.lexists(app.root / ".cm/context")


def test_an_agent_hears_of_a_switch_and_not_of_its_own_save(app):
    app.cm("init", "--agent", "claude")

    def hears(event, **fields):
        given = json.dumps({"hook_event_name": event, "session_id": "s", **fields})
        return app.run("sh", ".git/cm/run", "agent-claude", stdin=given).stdout

    hears("SessionStart", source="startup")
    app.cm("save", "--goal", "main goal")
    assert not hears("PostToolUse", tool_input={"command": "cm save --goal 'main goal'"})
    app.git("switch", "-c", "x")
    assert "context has changed" in hears("UserPromptSubmit")


def test_an_earlier_hook_finds_its_helpers_as_they_are_now(app):
    hooks = app.root / ".git/hooks"
    script(hooks / "pre-commit", '. "$(dirname "$0")/lib/say.sh"')
    script(hooks / "lib/say.sh", "echo first")
    app.cm("init")
    assert app.git("commit", "-q", "--allow-empty", "-m", "x").stderr == "first\n"
    script(hooks / "lib/say.sh", "echo second")
    os.utime(hooks / "lib/say.sh", (time.time() + 9,) * 2)
    assert app.git("commit", "-q", "--allow-empty", "-m", "x").stderr == "second\n"
    app.cm("uninstall")
    assert not (app.root / ".git/hooks.before-cm").exists()
    assert app.git("commit", "-q", "--allow-empty", "-m", "x").stderr == "second\n"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has junctions")
def test_without_developer_mode_the_link_is_a_junction(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError("a required privilege is not held")

    monkeypatch.setattr(os, "symlink", refuse)
    root, contexts = tmp_path / "app", [tmp_path / "main", tmp_path / "退款"]
    for folder in (root / ".git", *contexts):
        folder.mkdir(parents=True)
    for folder in contexts:
        context_link.point(root, str(folder))
        assert context_link.target(root) == str(folder)
        (root / ".cm/context/context.md").write_bytes(b"typed")
    context_link.remove(root)
    assert not os.listdir(root / ".cm")
    assert [(folder / "context.md").read_bytes() for folder in contexts] == [b"typed"] * 2


def test_the_prompt_knows_the_context(app):
    app.cm("init")
    app.cm("save", "--goal", "x")
    os.utime(app.context_file, (time.time() + 9,) * 2)
    line = 'eval "$(cm shell-init bash)"; _cm_prompt; echo "$CM_CONTEXT"'
    done = app.run(needs("bash"), "-c", line)
    assert done.stdout == "main\n" and "unsaved edits" in done.stderr
