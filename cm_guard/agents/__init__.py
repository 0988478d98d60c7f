"""Wiring coding agents to the brief. Git's hooks import this, so it loads next to nothing."""

from importlib import import_module

from cm_guard.base import cache, layout, twins
from cm_guard.base.errors import CmError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cm_guard.agents.model import Agent, Copy
    from cm_guard.git.project import Project

# Each is a module of this package, with an `AGENT`.
NAMES = ("claude", "codex", "gemini", "cursor", "copilot", "opencode", "qwen", "aider")

# In git's configuration: the wired agents.
WIRED = "cm.agents"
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


def checked_now(project: "Project", files: list[str], shared: list[str]) -> dict[str, object]:
    """Identify the settings files, and whether git has replaced a `shared` generated one."""
    stamps = [cache.stamp(project.root / path) for path in files]
    is_intact = [
        cache.stamp(twins.of(project.git_dir, path)) in (None, cache.stamp(project.root / path))
        for path in shared
    ]
    found = {"for": signature(project), "stamps": stamps, "intact": is_intact}
    return {"files": files, "shared": shared, **found}


def signature(project: "Project") -> list[str]:
    """Identify all that a worktree's settings are made from."""
    return [
        str(project.root),
        cache.installation(),
        project.config.get(layout.MCP_PYTHON, ""),
        *wired(project),
    ]
