"""GitHub Copilot, in VS Code and as a CLI: the brief as instructions for every file."""

import os

from cm_guard import agents
from cm_guard.agents import claude
from cm_guard.agents.model import (
    Agent,
    GeneratedFile,
    Setting,
    brief_file,
    hook_command,
    mcp_server,
)
from cm_guard.git.project import Project

_COPY = brief_file(".github/instructions/cm-brief.instructions.md", '---\napplyTo: "**"\n---\n')
_HOOKS = ".github/hooks/cm-guard.json"
# With these spellings, the events have Claude Code's fields.
_EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop")
_POINTER = f"Read `{claude.BRIEF}` first, unless you have been given it.\n"


def _instructions(project: Project, brief: str) -> str:
    """Copilot loads Claude Code's rules too, and must not get the brief twice."""
    return _COPY.make(project, _POINTER if "claude" in agents.wired(project) else brief)


def _settings(project: Project) -> list[Setting]:
    shell = "powershell" if os.name == "nt" else "bash"
    hook = {"type": "command", shell: hook_command("copilot")}
    settings = [Setting(_HOOKS, ("version",), 1)]
    settings += [Setting(_HOOKS, ("hooks", event), [hook]) for event in _EVENTS]
    settings += mcp_server(project, ".vscode/mcp.json", "servers", type="stdio")
    return settings + mcp_server(project, ".mcp.json")


AGENT = Agent(
    signs=[".github/copilot-instructions.md", ".github/instructions"],
    files=[GeneratedFile(_COPY.path, _instructions)],
    settings=_settings,
)
