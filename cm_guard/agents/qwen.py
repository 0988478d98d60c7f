"""Qwen Code: the brief as a rule."""

from cm_guard.agents.model import Agent, Setting, allow_rules, brief_file, mcp_server
from cm_guard.git.project import Project

_SETTINGS = ".qwen/settings.json"


def _settings(project: Project) -> list[Setting]:
    allowed = Setting(
        _SETTINGS, ("permissions", "allow"), allow_rules(project, "run_shell_command")
    )
    version = Setting(_SETTINGS, ("$version",), 4, only_in_new_file=True)
    return [version, allowed, *mcp_server(project, _SETTINGS)]


AGENT = Agent(
    signs=["QWEN.md", ".qwen"], files=[brief_file(".qwen/rules/cm-brief.md")], settings=_settings
)
