"""What to tell the user about the wiring: what it allows, and what is left for them to do."""

from cm_guard import agents
from cm_guard.agents import record
from cm_guard.agents.model import HARMLESS_COMMANDS, HARMLESS_TOOLS, server_command
from cm_guard.git import worktree
from cm_guard.git.project import Project


def to_wire(project: Project) -> list[str]:
    """Name the command for the agents whose files a project has."""
    every = agents.load(agents.NAMES)
    names = [n for n in every if any((project.root / sign).exists() for sign in every[n].signs)]
    if not names:
        return []
    gain = "the brief"
    if "gemini" in names or "aider" in names:
        gain += ", and keep Gemini CLI or aider from skipping the commit hook"
    options = " ".join(f"--agent {name}" for name in names)
    return [f"to give your agents {gain}, run `cm init {options}`"]


def once_wired(project: Project) -> list[str]:
    wired, said = agents.load(agents.wired(project)), []
    generated = [file.path for agent in wired.values() for file in agent.files]
    written = {*record.read(project).changes, *generated}
    written -= set(worktree.tracked(project.git, written))
    approving = [name for name in wired if wired[name].approvals in written]
    if names := ", ".join(name for name in approving if wired[name].approves_commands):
        said.append(f"{names} may run these cm commands unasked: {', '.join(HARMLESS_COMMANDS)}")
    if (names := ", ".join(approving)) and server_command(project):
        said.append(f"{names} may call these MCP tools unasked: {', '.join(HARMLESS_TOOLS)}")
    return said + [agent.advice for agent in wired.values() if agent.advice]


def after_an_upgrade(project: Project, before: record.Record) -> list[str]:
    """Tell of any new kinds of settings. The main worktree speaks for all."""
    is_main = project.git_dir == project.common_dir or project.config.get("core.bare") == "true"
    new = _kinds(record.read(project)) - _kinds(before)
    if not (is_main and before.signature and new):
        return []
    files = ", ".join(sorted({path for path, *_ in new}))
    return [f"added this version's hooks and settings to {files}", *once_wired(project)]


def _kinds(recorded: record.Record) -> set[tuple[str, ...]]:
    return {(s.path, *s.keys) for change in recorded.changes.values() for s in change.added}
