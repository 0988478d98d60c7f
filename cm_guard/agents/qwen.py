"""Qwen Code: the brief as a rule, and hooks that `hooks/agent.py` answers."""

from cm_guard.agents.model import Agent, Setting, allow_rules, brief_file, hook_command, mcp_server
from cm_guard.git.project import Project

_SETTINGS = ".qwen/settings.json"
_HOOK = {"name": "cm-guard", "type": "command", "command": hook_command("qwen")}
_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PostToolUse",
    "PostToolUseFailure",
    "PostCompact",
    "Stop",
)


def _settings(project: Project) -> list[Setting]:
    allowed = Setting(
        _SETTINGS, ("permissions", "allow"), allow_rules(project, "run_shell_command")
    )
    version = Setting(_SETTINGS, ("$version",), 4, only_in_new_file=True)
    settings = [version, allowed]
    for event in _EVENTS:
        matcher = (
            {"matcher": "^(run_shell_command|mcp__cm-guard__save)$"} if "Tool" in event else {}
        )
        settings.append(Setting(_SETTINGS, ("hooks", event), [{**matcher, "hooks": [_HOOK]}]))
    return settings + mcp_server(project, _SETTINGS)


AGENT = Agent(
    signs=["QWEN.md", ".qwen"],
    files=[brief_file(".qwen/rules/cm-brief.md")],
    settings=_settings,
    approves_commands=True,
    approvals=_SETTINGS,
)
