"""opencode: its settings name the brief itself, which it reads again for each request."""

from cm_guard.agents.model import Agent, Setting, server_command
from cm_guard.base import layout
from cm_guard.git.project import Project

_SETTINGS = ".opencode/opencode.json"


def _settings(project: Project) -> list[Setting]:
    settings = [
        Setting(_SETTINGS, ("$schema",), "https://opencode.ai/config.json", only_in_new_file=True),
        Setting(_SETTINGS, ("instructions",), [layout.BRIEF]),
    ]
    if start := server_command(project):
        server = {"type": "local", "command": [start["command"], *start["args"]]}
        if "env" in start:
            server["environment"] = start["env"]
        settings.append(Setting(_SETTINGS, ("mcp", "cm-guard"), server))
    return settings


AGENT = Agent(signs=[".opencode", "opencode.json", "opencode.jsonc"], settings=_settings)
