"""Claude Code: the brief as a rule, three commands, and hooks that `hooks/agent.py` answers."""

from cm_guard.agents.model import (
    Agent,
    GeneratedFile,
    Setting,
    allow_rules,
    brief_file,
    hook_command,
    mcp_server,
)
from cm_guard.base import cache
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.memory import prompts

BRIEF = ".claude/rules/cm-brief.md"
_SETTINGS = ".claude/settings.local.json"
_HOOK = f'cd "${{CLAUDE_PROJECT_DIR:-.}}" && {hook_command("claude")}'
_EVENTS = (
    *("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure"),
    *("PreCompact", "PostCompact", "Stop"),
)
# The end of a command's front matter, which tells cm's commands from the user's.
_OURS = "(cm-guard)\n---\n"


def _command(name: str, summary: str, prompt: str) -> GeneratedFile:
    path = f".claude/commands/{name}.md"

    def make(project: Project, _: str) -> str:
        file = project.root / path
        if file.exists() and _OURS.encode() not in cache.content(file):
            raise CmError(f"{path} is your own command, so it stays", fix="rename it to get cm's")
        return f"---\ndescription: {summary} {_OURS}{prompt}\nThe user adds: $ARGUMENTS\n"

    return GeneratedFile(path, make)


def _settings(project: Project) -> list[Setting]:
    settings = [Setting(_SETTINGS, ("permissions", "allow"), allow_rules(project, "Bash"))]
    # Its sandbox protects git's hooks, but not the script and the state that cm's hooks rely on.
    own = sorted({str(project.common_dir / "cm"), str(project.git_dir / "cm")})
    settings.append(Setting(_SETTINGS, ("sandbox", "filesystem", "denyWrite"), own))
    for event in _EVENTS:
        matcher = {"matcher": "^(Bash|mcp__cm-guard__save)$"} if "Tool" in event else {}
        hook = {**matcher, "hooks": [{"type": "command", "command": _HOOK, "timeout": 30}]}
        settings.append(Setting(_SETTINGS, ("hooks", event), [hook]))
    return settings + mcp_server(project, ".mcp.json")


AGENT = Agent(
    signs=["CLAUDE.md", ".claude"],
    files=[
        brief_file(BRIEF),
        _command("handoff", "Write a handoff for the next session", prompts.HANDOFF),
        _command("refresh", "Correct the notes that commits made untrue", prompts.REFRESH),
        _command("teach", "Add a rule to the project's memory", prompts.TEACH),
    ],
    settings=_settings,
    approves_commands=True,
    approvals=_SETTINGS,
)
