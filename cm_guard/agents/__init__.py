"""Wiring coding agents to the brief. Their hooks import this, so it loads next to nothing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cm_guard.agents.carriers import Copy
    from cm_guard.git.project import Project

NAMES = ("claude", "codex", "gemini", "cursor", "copilot", "aider")

# In git's configuration: the wired agents, and the Python that serves MCP if there is one.
WIRED = "cm.agents"
SERVER = "cm.mcp"
# In a worktree's git directory: what cm has put into the agents' settings there.
RECORD = "cm/wiring"


def wired(project: "Project") -> list[str]:
    return [name for name in NAMES if name in project.config.get(WIRED, "").split()]


def can_serve() -> bool:
    """Return whether version 2 of the MCP SDK is installed."""
    from importlib.util import find_spec

    return bool(find_spec("mcp") and find_spec("mcp_types"))


def renew_settings(project: "Project") -> None:
    """Put cm into the wired agents' settings, if this worktree lacks that, as a new one does."""
    if not wired(project):
        return
    from cm_guard.base import cache

    record = cache.load(project.git_dir / RECORD)
    present = all((project.root / path).exists() for path in record.get("files", ()))
    if record.get("for") != signature(project) or not present:
        from cm_guard.agents import wiring

        wiring.set_up(project)


def copies(project: "Project", brief: str) -> "list[Copy]":
    """Return the files that carry the brief."""
    if not wired(project):
        return []
    from cm_guard.agents import carriers

    return carriers.of(project, brief, [])


def signature(project: "Project") -> list[str]:
    """Identify all that a worktree's settings are made from."""
    return [str(project.root), project.config.get(SERVER, ""), *wired(project)]
