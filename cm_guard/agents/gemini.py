"""Gemini CLI: a copy of the brief, which its settings name as a context file."""

from cm_guard.agents.model import Agent, Setting, brief_file, mcp_server

_BRIEF = ".gemini/cm-brief.md"
_SETTINGS = ".gemini/settings.json"

AGENT = Agent(
    signs=["GEMINI.md", ".gemini"],
    files=[brief_file(_BRIEF)],
    settings=lambda project: [
        Setting(_SETTINGS, ("context", "fileName"), [_BRIEF], default=["GEMINI.md"]),
        *mcp_server(project, _SETTINGS),
    ],
    advice="Gemini CLI reads the brief only in a folder that it trusts",
)
