"""Wiring coding agents to the brief. Git's hooks import this, so it loads next to nothing."""

from importlib import import_module

from cm_guard.base import cache
from cm_guard.base.errors import CmError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cm_guard.agents.model import Agent, Copy
    from cm_guard.git.project import Project

# Each is a module of this package, with an `AGENT`.
NAMES = ("claude", "codex", "gemini", "cursor", "copilot", "aider")

# In git's configuration: the wired agents, and the Python that serves MCP if there is one.
WIRED = "cm.agents"
SERVER = "cm.mcp"
# In a worktree's git directory: a cache of the wiring's record, which spares a checkout reading it.
CHECKED = "cm/wiring-checked"


def load(names: "Iterable[str]") -> "dict[str, Agent]":
    return {name: import_module(f"{__name__}.{name}").AGENT for name in names}


def wired(project: "Project") -> list[str]:
    return [name for name in NAMES if name in project.config.get(WIRED, "").split()]


def can_serve() -> bool:
    """Return whether version 2 of the MCP SDK is installed."""
    from importlib.util import find_spec

    return bool(find_spec("mcp") and find_spec("mcp_types"))


def copies(project: "Project", brief: str) -> "list[Copy]":
    """Return the files to generate for the wired agents. `cm init` says why any is left out."""
    found = []
    for agent in load(wired(project)).values():
        for file in agent.files:
            try:
                found.append(file.copy(project, brief))
            except CmError:
                pass
    return found


def renew_settings(project: "Project") -> None:
    """Put cm into the wired agents' settings, if this worktree lacks that, as a new one does."""
    checked = cache.load(project.git_dir / CHECKED)
    if wired(project) and not is_current(project, checked.get("for"), checked.get("files", ())):
        from cm_guard.agents import wiring

        wiring.catch_up(project)


def is_current(project: "Project", made_for: list[str] | None, paths: "Iterable[str]") -> bool:
    """Return whether settings files that were `made_for` a signature still fit, and still exist."""
    return made_for == signature(project) and all((project.root / p).exists() for p in paths)


def signature(project: "Project") -> list[str]:
    """Identify all that a worktree's settings are made from."""
    return [
        str(project.root),
        cache.installation(),
        project.config.get(SERVER, ""),
        *wired(project),
    ]
