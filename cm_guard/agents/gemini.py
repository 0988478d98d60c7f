"""Gemini CLI: a copy of the brief as a context file, and the hooks of `hooks/gemini.py`."""

from cm_guard.agents.model import Agent, Setting, brief_file, mcp_server
from cm_guard.git.project import Project

_BRIEF = ".gemini/cm-brief.md"
_SETTINGS = ".gemini/settings.json"
# Gemini CLI takes exit code 2, as for a missing script, as a veto.
_HOOK = 'sh "$(git rev-parse --git-common-dir)/cm/run" agent-gemini || true'


def _settings(project: Project) -> list[Setting]:
    settings = [Setting(_SETTINGS, ("context", "fileName"), [_BRIEF], default=["GEMINI.md"])]
    for event in ("SessionStart", "BeforeTool", "AfterTool"):
        matcher = {"matcher": "run_shell_command"} if event.endswith("Tool") else {}
        hook = {**matcher, "hooks": [{"name": "cm-guard", "type": "command", "command": _HOOK}]}
        settings.append(Setting(_SETTINGS, ("hooks", event), [hook]))
    return settings + mcp_server(project, _SETTINGS)


AGENT = Agent(
    signs=["GEMINI.md", ".gemini"],
    files=[brief_file(_BRIEF)],
    settings=_settings,
    advice="Gemini CLI reads the brief, and runs cm's hooks, only in a folder that it trusts",
)
