"""What each agent's settings need, so that it loads the brief and finds the MCP server."""

import os
from pathlib import Path

from cm_guard import agents
from cm_guard.agents import carriers, merging
from cm_guard.agents.merging import Entry
from cm_guard.base import cache, layout
from cm_guard.git.project import Project

_GEMINI = ".gemini/settings.json"
_AIDER = ".aider.conf.yml"
# The file that lists an agent's MCP servers, and their key in it.
_SERVERS = {
    "claude": (".mcp.json", "mcpServers"),
    "gemini": (_GEMINI, "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "copilot": (".vscode/mcp.json", "servers"),
}
# It survives a moved folder. Claude Code takes exit code 2, as for a missing script, as a veto.
_COMMAND = (
    'cd "${CLAUDE_PROJECT_DIR:-.}" && sh "$(git rev-parse --git-common-dir)/cm/run" agent-claude'
    " || true"
)
_EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse", "PreCompact", "Stop")
# The paths that show that a project uses an agent.
_SIGNS = {
    "claude": ("CLAUDE.md", ".claude"),
    "codex": ("AGENTS.md", ".codex"),
    "gemini": ("GEMINI.md", ".gemini"),
    "cursor": (".cursor", ".cursorrules"),
    "copilot": (".github/copilot-instructions.md", ".github/instructions"),
    "aider": (_AIDER, ".aiderignore", ".aider.chat.history.md"),
}


def in_use(root: Path) -> list[str]:
    return [name for name, signs in _SIGNS.items() if any((root / s).exists() for s in signs)]


def settings(project: Project) -> dict[str, list[Entry]]:
    """Return the entries for each settings file of the wired agents."""
    wired, wanted = agents.wired(project), dict[str, list[Entry]]()
    if "claude" in wired:
        hook = {"hooks": [{"type": "command", "command": _COMMAND, "timeout": 30}]}
        wanted[".claude/settings.local.json"] = [
            (("hooks", event), [{"matcher": "Bash", **hook} if event == "PostToolUse" else hook])
            for event in _EVENTS
        ]
    if "gemini" in wired:
        wanted[_GEMINI] = [(("context", "fileName"), [carriers.GEMINI_COPY])]
    if "aider" in wired:
        # aider takes a relative path from the folder that it was started in.
        wanted[_AIDER] = [(("read",), [str(project.root / layout.BRIEF)])]
    if command := carriers.server(project):
        for path, key in (_SERVERS[name] for name in wired if name in _SERVERS):
            server = {"type": "stdio", **command} if key == "servers" else command
            wanted.setdefault(path, []).append(((key, "cm-guard"), server))
    return wanted


def inherited(path: str, keys: tuple[str, ...]) -> list[object]:
    """Return the list that holds for a project without one of its own, which would hide it."""
    if path not in (_GEMINI, _AIDER):
        return []
    text = cache.content(os.path.realpath(Path.home() / path)).decode(errors="replace")
    try:
        found = merging.as_list(merging.lookup(merging.load(path, text), keys))
    except ValueError:
        found = []
    return found or (["GEMINI.md"] if path == _GEMINI else [])
