"""What its hooks tell a running agent."""

import json

import pytest

from tests.conftest import needs
from tests.world import fake_token

# For each agent: its settings, and its events for a prompt, a finished command and a stop.
AGENTS = {
    "claude": (".claude/settings.local.json", "UserPromptSubmit", "PostToolUseFailure", "Stop"),
    "codex": (".codex/hooks.json", "UserPromptSubmit", "PostToolUse", "Stop"),
    "gemini": (".gemini/settings.json", "BeforeAgent", "AfterTool", "AfterAgent"),
    "copilot": (".github/hooks/cm-guard.json", "UserPromptSubmit", "PostToolUse", "Stop"),
    "qwen": (".qwen/settings.json", "UserPromptSubmit", "PostToolUse", "Stop"),
}


class Agent:
    def __init__(self, project, name):
        project.cm("init", "--agent", name)
        self.project = project
        self.file, self.prompt, self.tool, self.stop = AGENTS[name]
        assert self.hook("SessionStart", source="startup") == {}

    def hook(self, event, **fields):
        (entry,) = json.loads(self.project.read(self.file))["hooks"][event]
        given = json.dumps({"hook_event_name": event, "session_id": "s", **fields})
        command = entry.get("bash") or entry.get("powershell") or entry["hooks"][0]["command"]
        done = self.project.run("sh", "-c", command, stdin=given)
        assert not done.stderr
        return json.loads(done.stdout or "{}")

    def hears(self, event, **fields):
        answer = self.hook(event, **fields)
        return answer.get("hookSpecificOutput", answer).get("additionalContext") or answer.get(
            "reason"
        )

    def runs(self, command):
        self.project.run("sh", "-c", command)
        return self.hears(self.tool, tool_input={"command": command})


COMMIT = "echo 1 >> a.py; git add a.py; git commit -qm Work"


@pytest.mark.parametrize("name", AGENTS)
def test_it_is_asked_once_after_a_commit_and_hears_of_a_switch(project, name):
    agent = Agent(project, name)
    assert not agent.hears(agent.prompt) and not agent.runs(COMMIT)
    if name == "qwen":
        assert not agent.hears(agent.prompt, prompt="")
    answer = agent.hook(agent.stop, stop_hook_active=name == "qwen")
    assert "cm save" in str(answer)
    assert answer.get("decision") == {"claude": None, "gemini": "deny"}.get(name, "block")
    agent.runs(COMMIT)
    assert not agent.hears(agent.stop, stop_hook_active=True)
    assert not agent.hears(agent.stop)
    assert "no longer applies" in agent.runs("git switch -c x")


def test_it_is_not_asked_without_cause(project):
    agent = Agent(project, "claude")
    project.git("switch", "-c", "x")
    project.commit({"b.py": "by the user"})
    for command in ("true", "git switch main; git merge x", f"{COMMIT}; cm save --goal Pay"):
        agent.hears(agent.prompt)
        agent.runs(command)
        assert not agent.hears(agent.stop), command
    project.write({".cm/config.yml": "ask_to_save: false\n"})
    agent.runs(COMMIT)
    assert not agent.hears(agent.stop)


def test_only_a_save_from_elsewhere_is_sent(project):
    agent = Agent(project, "claude")
    assert not agent.runs("""cm save --goal "Pay \\"by card\\"" --todo 'Write the migration'""")
    assert not agent.runs("cm save --done migration")
    project.cm("save", "--decision", "Keep cents as integers")
    assert "Keep cents" in agent.hears(agent.prompt) and not agent.hears(agent.prompt)
    project.cm("save", "--decision", "Round half to even")
    assert "Round half" in agent.runs("cm save --progress 'Tables made'")


def test_codex_gets_the_brief_again_after_a_compaction(project):
    agent = Agent(project, "codex")
    agent.runs("cm save --goal Pay")
    assert "Pay" in agent.hears("SessionStart", source="compact")


def test_a_compactions_summary_is_saved_redacted(project):
    agent = Agent(project, "claude")
    text = f"<analysis>Draft</analysis>\n<summary>\nPaid with {fake_token()}\n# Goal\nNo</summary>"
    assert agent.hook("PostCompact", compact_summary=text) == {}
    (summary,) = project.section("summary")
    assert summary.startswith("Paid with [REDACTED]") and project.section("goal") == []
    assert fake_token() not in project.store_git("log", "-p").stdout
    assert not agent.hears(agent.prompt)
    agent.hook("PostCompact", compact_summary="A long one. " * 900)
    assert project.read(".cm/context/archive.md").count("A long one.") >= 900
    assert project.findings("check") == []


@pytest.mark.parametrize(
    "summary", ["We paid.", "Never pay twice. " + "A long one. " * 900], ids=len
)
def test_a_compaction_is_no_save_and_undoes_none(project, summary):
    agent = Agent(project, "claude")
    agent.runs(f"git switch -c x; {COMMIT}")
    agent.hook("PostCompact", compact_summary=summary)
    assert "Commits since the last save: 1" in project.read(".cm/brief.md")
    assert summary[:8] in project.read(".cm/brief.md")
    assert "cm save" in agent.hears(agent.stop)
    agent.runs(f"{COMMIT}; cm save --summary 'The zebra fixture is flaky'")
    agent.hook("PostCompact", compact_summary=f"Later. {summary}")
    assert not agent.hears(agent.stop)
    assert "zebra" in project.cm("cat").stdout and "zebra" in project.read(".cm/brief.md")


def test_its_own_save_hides_no_change_from_elsewhere(project):
    agent = Agent(project, "claude")
    agent.runs("git switch -c x")
    assert not agent.runs("cm save --decision 'Use redis' --todo Migrate")
    changes = [
        ("save", "--drop", "redis"),
        ("save", "--done", "Migrate"),
        ("teach", "--scope", "local", "Never touch billing"),
    ]
    for n, change in enumerate(changes):
        project.cm(*change)
        assert "from elsewhere" in agent.runs(f"cm save --todo step{n}"), change
    assert not agent.runs("cm teach --scope local 'Never skip a test'")
    project.cm("save", "--drop", "step0")
    assert not agent.hears(
        agent.tool, tool_name="mcp__cm-guard__save", tool_input={"drop": ["step0"]}
    )


def test_its_own_revision_hides_none_of_the_same_kind(project):
    agent = Agent(project, "claude")
    assert not agent.runs("cm save --goal Pay " + " ".join(f"--todo=step{n}" for n in range(7)))
    for theirs, own in (
        ("--done step0", "--done step1"),
        ("--drop step2", "--drop step3"),
        ("--drop step4", "--goal Refund"),
    ):
        project.cm("save", *theirs.split())
        assert "from elsewhere" in agent.runs(f"cm save {own}"), own
    assert not agent.runs("cm save --goal Repay --drop step5 --replace step6 step7")


def test_opencodes_plugin_asks_once_after_a_commit(project):
    project.cm("init", "--agent=opencode")
    script = f"""
        import {{ execSync }} from "node:child_process"
        import {{ CmGuard }} from "./plugin.mjs"
        const session = {{
          get: async ({{ path }}) => ({{ data: {{ parentID: path.id === "sub" ? "s" : null }} }}),
          prompt: async ({{ path, body }}) => console.log(path.id, body.agent, body.parts[0].text),
        }}
        const hooks = await CmGuard({{ client: {{ session }}, directory: "." }})
        for (const [sessionID, ends] of [
          ["sub", ["idle"]], ["s", ["error", "idle"]], ["s", ["idle"]], ["s", ["idle"]]
        ]) {{
          await hooks["chat.message"]({{ sessionID, agent: "build" }})
          execSync("{COMMIT}")
          const properties = {{ sessionID }}
          for (const end of ends)
            await hooks.event({{ event: {{ type: `session.${{end}}`, properties }} }})
        }}
    """
    project.write({"plugin.mjs": project.read(".opencode/plugins/cm-guard.js")})
    (asked,) = project.run(needs("node"), "--input-type=module", stdin=script).stdout.splitlines()
    assert asked.startswith("s build cm-guard: you have committed")


def test_its_own_save_may_roll_old_summaries_out(project):
    project.write({".cm/config.yml": "summary_threshold: 1000\nsummary_window: 1\n"})
    agent = Agent(project, "claude")
    for word in ("first", "second"):
        assert not agent.runs(f"cm save --summary '{f'{word} ' * 80}'")
    assert "first" in project.read(".cm/context/archive.md")


def test_a_warning_during_a_subagents_call_reaches_the_user(project):
    agent = Agent(project, "claude")
    project.write({".cm/brief.md": "Typed by hand\n"})
    assert "your edit of it is kept" in agent.hook(agent.tool, agent_id="a")["systemMessage"]


def test_harmless_commands_are_allowed_and_run_is_not(project):
    project.cm("init", "--agent=claude", "--agent=gemini", "--agent=qwen")
    claude, gemini, qwen = (
        json.loads(project.read(file))
        for file in (AGENTS["claude"][0], AGENTS["gemini"][0], ".qwen/settings.json")
    )
    for rules in (str(settings["permissions"]["allow"]) for settings in (claude, qwen)):
        assert "(cm save" in rules and "run" not in rules.replace("run_shell_command", "")
    assert "tools" not in gemini  # A list of allowed commands there forbids every other.
    server = gemini["mcpServers"]["cm-guard"]
    assert server["trust"] and server["includeTools"] == ["save", "brief", "recall", "fetch_raw"]


def test_copilot_gets_the_server_and_one_brief(project):
    copy = ".github/instructions/cm-brief.instructions.md"
    project.cm("init", "--agent=copilot")
    project.cm("save", "--goal", "Refunds")
    assert "Refunds" in project.read(copy) and "cm-guard" in project.read(".mcp.json")
    project.cm("init", "--agent=claude")
    assert "Refunds" not in project.read(copy) and ".claude/rules/" in project.read(copy)


@pytest.mark.parametrize("restarts_first", [False, True])
def test_a_summary_goes_to_the_context_that_it_is_about(project, restarts_first):
    agent = Agent(project, "claude")
    agent.runs("git switch -c pay")
    project.git("switch", "main")
    agent.hook("PreCompact")
    if restarts_first:
        agent.hook("SessionStart", source="compact")
    assert agent.hook("PostCompact", compact_summary="Refund work") == {}
    assert project.section("summary") == []
    assert restarts_first or "no longer applies" in agent.hears(agent.prompt)
    project.git("switch", "pay")
    assert project.section("summary") == ["Refund work"]
    assert "Refund work" in project.read(".cm/brief.md")


def test_the_brief_gets_its_marks_after_a_reset_and_its_reviews_after_a_turn(project):
    code = "def charge_card(order):\n    return order.total * 2\n"
    project.commit({"pay.py": code})
    agent = Agent(project, "claude")
    project.cm("save", "--decision", "`charge_card()` doubles the total")
    project.commit({"pay.py": ""})
    assert "[STALE" in project.read(".cm/brief.md")
    agent.runs("git reset -q --hard HEAD~")
    assert "[STALE" not in project.read(".cm/brief.md")

    project.commit({"pay.py": code.replace("total * 2", "price + 3")}, "Stop doubling the total")
    assert "[REVIEW" not in project.read(".cm/brief.md")
    agent.hook(agent.stop)
    assert "[REVIEW" in project.read(".cm/brief.md")
