"""Gemini CLI: a copy of the brief as a context file, and the hooks of `hooks/gemini.py`."""

from cm_guard.agents.model import (
    HARMLESS_TOOLS,
    Agent,
    Setting,
    brief_file,
    hook_command,
    mcp_server,
)
from cm_guard.git.project import Project

_BRIEF = ".gemini/cm-brief.md"
_SETTINGS = ".gemini/settings.json"
_HOOK = {"name": "cm-guard", "type": "command", "command": hook_command("gemini")}
# Each event, with the tools that it is for.
_EVENTS = {
    "SessionStart": "",
    "BeforeAgent": "",
    "BeforeTool": "run_shell_command",
    "AfterTool": "run_shell_command|mcp_cm-guard_save",
    "AfterAgent": "",
}


def _settings(project: Project) -> list[Setting]:
    settings = [Setting(_SETTINGS, ("context", "fileName"), [_BRIEF], default=["GEMINI.md"])]
    for event, tools in _EVENTS.items():
        matcher = {"matcher": tools} if tools else {}
        settings.append(Setting(_SETTINGS, ("hooks", event), [{**matcher, "hooks": [_HOOK]}]))
    # No command is allowed: naming one in `tools.allowed` makes Gemini CLI deny all the others.
    return settings + mcp_server(project, _SETTINGS, trust=True, includeTools=[*HARMLESS_TOOLS])


AGENT = Agent(
    signs=["GEMINI.md", ".gemini"],
    files=[brief_file(_BRIEF)],
    settings=_settings,
    approvals=_SETTINGS,
    advice="Gemini CLI reads the brief, and runs cm's hooks, only in a folder that it trusts",
)
