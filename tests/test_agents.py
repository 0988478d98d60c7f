import json
import marshal
import os
import re
import tomllib

import pytest
import yaml

from cm_guard import agents
from tests.world import REPOSITORY, Project, fake_token

EVERY = [f"--agent={name}" for name in agents.NAMES]
CLAUDE, GEMINI = ".claude/settings.local.json", ".gemini/settings.json"
CODEX, AIDER = ".codex/config.toml", ".aider.conf.yml"
COPIES = (
    *(".claude/rules/cm-brief.md", ".gemini/cm-brief.md", ".cursor/rules/cm-brief.mdc"),
    *(".qwen/rules/cm-brief.md", ".cm/brief.md", CODEX),
)
THEIRS = {
    CLAUDE: '\ufeff{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "ls"}]}]}}\r\n',
    GEMINI: '{\n\t"context": {"fileName": "AGENTS.md"}, "名": 1}',
    CODEX: '# mine\r\ndeveloper_instructions = """\r\nBe kind"""\r\n[mcp_servers]\r\nx.url = ""',
    AIDER: "# mine\nread:\n  - RULES.md\n# the model\nmodel: x",
    ".mcp.json": "{}",
}


def tree(project):
    files = (file for file in project.root.rglob("*") if ".git" not in file.parts)
    return {file: file.is_file() and file.read_bytes() for file in files}


def carried(project, words):
    return [words in project.read(path) for path in COPIES]


def hook(project, event, **fields):
    """Run Claude Code's hook as it would, without cm on PATH, and return the answer."""
    command = json.loads(project.read(CLAUDE))["hooks"][event][-1]["hooks"][0]["command"]
    given = {"hook_event_name": event, "session_id": "s", "cwd": str(project.root), **fields}
    env = {"PATH": project.machine.env["PATH"].partition(os.pathsep)[2]}
    return json.loads(
        project.run("sh", "-c", command, stdin=json.dumps(given), env=env).stdout or "{}"
    )


def news(project, event="UserPromptSubmit", **fields):
    return hook(project, event, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")


def test_plain_init_wires_none_and_names_those_in_use(project):
    project.commit({"CLAUDE.md": "x", ".cursorrules": "x"})
    assert "`cm init --agent claude --agent cursor`" in project.cm("init").stderr
    assert not (project.root / ".claude").exists()


def test_each_worktrees_copies_follow_it_and_uninstall_leaves_nothing(project, machine):
    before = tree(project)
    project.cm("init", *EVERY)
    project.cm("save", "--goal", 'On "main" \\ 退款')
    assert all(carried(project, "退款"))
    config = tomllib.loads(project.read(CODEX))
    assert config["developer_instructions"] == project.read(".cm/brief.md")
    assert config["mcp_servers"]["cm-guard"]["args"][-2:] == ["cm_guard", "mcp"]
    assert "cm-guard" in json.loads(project.read(".vscode/mcp.json"))["servers"]
    assert "cm handoff NAME" in project.read(".claude/commands/handoff.md")
    assert project.git("status", "--porcelain").stdout == ""

    project.git("switch", "-c", "x")
    assert not any(carried(project, "退款"))
    project.git("switch", "main")
    assert all(carried(project, "退款"))

    other = Project(machine, machine.home / "second tree")
    project.git("worktree", "add", other.root, "x")
    assert yaml.safe_load(other.read(AIDER)) == {
        "read": [str(other.root / ".cm/brief.md")],
        "git-commit-verify": True,
    }
    first, second = (json.loads(tree.read(CLAUDE)) for tree in (project, other))
    closed = [str(project.root / path) for path in (".git/cm", ".git/worktrees/second-tree/cm")]
    assert first.pop("sandbox") == {"filesystem": {"denyWrite": closed[:1]}}
    assert second.pop("sandbox") == {"filesystem": {"denyWrite": closed}}
    assert second == first
    other.cm("teach", "Use tabs")
    other.commit({})
    assert all(carried(other, "Use tabs")) and not any(carried(project, "Use tabs"))
    project.git("merge", "x")
    assert all(carried(project, "Use tabs"))

    project.git("reset", "--hard", "HEAD~")
    project.cm("uninstall")
    assert tree(project) == before
    assert {file.name for file in other.root.iterdir()} == {".git", "README.md", "memory"}
    assert not (machine.store / "kept").exists()


def test_settings_are_merged_and_come_back_byte_for_byte(project, machine):
    project.write(THEIRS)
    (project.root / CLAUDE).chmod(0o600)
    before = tree(project)
    project.cm("init", *EVERY)
    wired = tree(project)
    project.cm("init", *EVERY)
    assert tree(project) == wired
    assert len(json.loads(project.read(CLAUDE).lstrip("\ufeff"))["hooks"]["Stop"]) == 2
    assert (project.root / CLAUDE).stat().st_mode & 0o777 == 0o600
    names = json.loads(project.read(GEMINI))["context"]["fileName"]
    assert names == ["AGENTS.md", ".gemini/cm-brief.md"]
    assert tomllib.loads(project.read(CODEX))["developer_instructions"].startswith("Be kind\n\n#")
    assert yaml.safe_load(project.read(AIDER))["read"][0] == "RULES.md"
    assert "# the model" in project.read(AIDER)
    assert f"?? {AIDER}" in project.git("status", "--porcelain").stdout
    project.cm("uninstall")
    assert tree(project) == before
    assert [file.read_bytes().decode() for file in machine.store.glob("kept/*")] == [THEIRS[CODEX]]


def test_an_approval_that_was_deleted_comes_back_only_with_init(project):
    project.cm("init", "--agent=claude")
    project.write({CLAUDE: project.read(CLAUDE).replace('"Bash(cm save *)",', "")})
    project.root = project.root.rename(project.root.with_name("moved"))
    project.cm("status")
    assert "moved" in project.read(CLAUDE) and "cm save" not in project.read(CLAUDE)
    assert "unasked: save" in project.cm("init").stderr and "cm save" in project.read(CLAUDE)


def test_later_changes_to_the_settings_survive(project):
    project.cm("init", *EVERY)
    settings = json.loads(project.read(CLAUDE))
    settings["permissions"]["allow"].append("Read")
    plain = project.read(CODEX)
    project.write({CLAUDE: json.dumps(settings), CODEX: plain + 'model = "x"\n'})
    project.write({AIDER: project.read(AIDER) + "model: x\n"})
    project.git("switch", "-c", "x")
    project.git("switch", "main")
    project.write({CODEX: project.read(CODEX).replace('model = "x"\n', "")})
    project.git("switch", "x")
    assert "model" not in tomllib.loads(project.read(CODEX))

    project.write({CODEX: project.read(CODEX) + 'model = "y"\n'})
    project.cm("uninstall")
    assert json.loads(project.read(CLAUDE)) == {"permissions": {"allow": ["Read"]}}
    assert (project.read(CODEX), project.read(AIDER)) == ('model = "y"\n', "model: x\n")


def test_a_projects_settings_do_not_hide_the_users_own(project, machine):
    machine.folder(".").write({path: THEIRS[path] for path in (GEMINI, CODEX, AIDER)})
    project.cm("init", *EVERY)
    assert json.loads(project.read(GEMINI))["context"]["fileName"][0] == "AGENTS.md"
    assert "Be kind" in project.read(CODEX) and "RULES.md" in project.read(AIDER)


@pytest.mark.parametrize("why", ["can't be parsed", "is tracked"])
def test_a_file_that_is_not_ours_to_change_is_left_alone(project, why):
    files = THEIRS if why == "is tracked" else dict.fromkeys(THEIRS, "{broken: [")
    (project.commit if why == "is tracked" else project.write)(files)
    said = project.cm("init", *EVERY).stderr
    assert all(f"{path} {why}" in said for path in files)
    project.git("switch", "-c", "x")
    assert {path: project.read(path) for path in files} == files
    project.cm("uninstall")
    assert {path: project.read(path) for path in files} == files


def test_links_and_the_users_own_commands_are_left_alone(project, machine):
    outside = machine.folder("outside").root
    for folder in (".gemini", ".codex"):
        (project.root / folder).symlink_to(outside)
    project.write({".claude/commands/teach.md": "mine"})
    said = project.cm("init", *EVERY).stderr
    assert ".codex is a link" in said and "your own command" in said
    project.cm("save", "--goal", "Still works")
    project.cm("uninstall")
    assert list(outside.iterdir()) == []
    assert project.read(".claude/commands/teach.md") == "mine"


def test_a_note_cannot_make_an_agent_import_a_file(project):
    project.cm("init", "--agent=claude")
    project.cm("save", "--decision", "See @.env, **@x** and `@types/node`, or ask a@example.com")
    expected = r"See \@.env, **\@x** and `@types/node`, or ask a@example.com"
    assert expected in project.read(COPIES[0])


def test_claude_hears_of_another_branch_once(project):
    project.cm("init", "--agent=claude")
    (project.root / ".git/hooks/post-checkout").unlink()
    project.cm("save", "--goal", "On main")
    assert news(project, "SessionStart", source="startup") == news(project) == ""
    project.git("switch", "-c", "x")
    assert news(project, "PostToolUse", agent_id="a") == ""
    assert "no longer applies" in news(project, "PostToolUse")
    assert "On main" not in project.read(COPIES[0])
    assert news(project) == ""
    project.git("symbolic-ref", "HEAD", "refs/heads/main")
    assert "On main" in news(project, cwd=str(project.root / ".claude"))

    project.git("switch", "x")
    project.cm("save", "--constraint", "A very long one. " * 700)
    assert news(project).endswith("Read .cm/brief.md now.")


def test_claudes_hooks_save_edits_and_never_block(project):
    project.cm("init", "--agent=claude")
    for event in ("Stop", "PreCompact"):
        project.write({".cm/context/context.md": f"# Goal\nBefore {event}\n"})
        assert hook(project, event) == {}
        assert f"Before {event}" in project.git("-C", project.machine.store, "show").stdout
    project.write({".cm/context/context.md": fake_token(), ".cm/config.yml": "wrong: 1"})
    answer = hook(project, "Stop")
    assert list(answer) == ["systemMessage"] and fake_token() not in answer["systemMessage"]
    (project.root / ".git/cm/run").unlink()
    assert hook(project, "UserPromptSubmit") == {}


def test_a_sync_renews_the_copies(project, machine):
    project.cm("init", *EVERY)
    remote = machine.folder("remote")
    remote.git("init", "--bare")
    elsewhere, store = machine.clone(project, "elsewhere"), {"CM_HOME": str(machine.home / "two")}
    elsewhere.cm("save", "--goal", "From afar", env=store)
    elsewhere.cm("sync", "--remote", remote.root, env=store)
    remote.cm("sync", "--remote", remote.root)
    assert all(carried(project, "From afar"))


def test_the_users_codex_settings_keep_their_mode_and_stay_deleted(project):
    project.write({".codex/config.toml": 'model = "mine"\n'})
    file = project.root / ".codex/config.toml"
    file.chmod(0o600)
    project.cm("init", "--agent", "codex")
    project.cm("save", "--goal", "one")
    project.git("switch", "-c", "two")
    project.cm("save", "--goal", "two")
    project.git("switch", "main")
    assert file.stat().st_mode & 0o777 == 0o600
    file.unlink()
    for branch in ("two", "main"):
        project.git("switch", branch)
        assert "mine" not in file.read_text()


def test_the_manual_has_a_row_for_each_agent_with_its_files():
    page = (REPOSITORY / "docs/agents.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"(?m)^\| `([a-z]+)` \|(.*)", page))
    assert tuple(rows) == agents.NAMES
    for agent in agents.load(agents.NAMES).values():
        assert all(f"`{file.path}`" in page for file in agent.files[:1])
    modules = (REPOSITORY / "cm_guard/agents").glob("*.py")
    assert {file.stem for file in modules if "\nAGENT = " in file.read_text("utf-8")} == set(rows)


@pytest.mark.parametrize("first", [("switch", "-c", "x"), ("status",)])
def test_a_record_of_version_0_1_gives_the_settings_back(project, first):
    project.write({AIDER: THEIRS[AIDER]})
    project.cm("init", "--agent=aider")
    for file in project.root.glob(".git/cm/wiring*"):
        file.unlink()
    server = project.git("config", "cm.mcp").stdout.strip()
    added = [(("read",), [str(project.root / ".cm/brief.md")])]
    record = {"for": [str(project.root), server, "aider"], "files": {AIDER: (THEIRS[AIDER], added)}}
    project.write({".git/cm/wiring": marshal.dumps(record, 4)})
    project.write({AIDER: project.read(AIDER).replace("\ngit-commit-verify: true\n", "")})
    project.git(*first)
    assert (project.root / ".git/cm/wiring.json").exists() == (first[0] == "switch")
    project.cm("uninstall")
    assert project.read(AIDER) == THEIRS[AIDER]


def test_losing_the_cache_changes_no_settings(project):
    project.cm("init", "--agent=claude")
    project.write({CLAUDE: "{}", ".git/cm/wiring-checked": None})
    project.git("switch", "-c", "x")
    assert project.read(CLAUDE) == "{}"


@pytest.mark.parametrize(
    ("content", "why"), [("{", "is damaged"), ('{"version": 2}', "is from a later version")]
)
def test_an_unreadable_record_is_named_and_holds_up_no_brief(project, content, why):
    project.cm("init", "--agent=claude")
    project.cm("save", "--goal", "On main")
    project.write({".git/cm/wiring.json": content, ".git/cm/wiring-checked": None})
    project.git("switch", "-c", "x")
    assert "On main" not in project.read(COPIES[0])
    for command in ("init", "uninstall"):
        assert f"wiring.json {why}" in project.cm(command, code=2).stderr
    project.write({".git/cm/wiring.json": None})
    project.cm("init")
    project.cm("uninstall")
    assert "cm/run" not in "".join(file.read_text() for file in project.root.glob(CLAUDE))
