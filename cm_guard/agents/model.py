"""What an agent's file states, and the parts that several agents share."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project

# The `@` of `see @.env`. Agents disagree on where code ends, so little is spared.
_IMPORT = r"""(?x)
    (?<![^\W_]) (?<!\\)  # not in an address, and not escaped
    (?<![\s(]`)          # not the start of a code span
    @ (?=\S)
    (?![\w.]+\()         # not `@decorator(`
"""

# What an agent may use unasked. None runs another program or changes the project's files.
HARMLESS_COMMANDS = ("save", "brief", "cat", "list", "log", "status", "recall")
HARMLESS_TOOLS = ("save", "brief", "recall", "fetch_raw")


class Copy(NamedTuple):
    """The text of a generated file. One with a `part` holds the user's settings too."""

    path: str
    text: str
    part: str  # the brief, as it stands in the text


class GeneratedFile(NamedTuple):
    """A file that is written again with each brief."""

    path: str
    # Given the project and the brief, returns the text, or raises CmError to leave the file alone.
    make: Callable[[Project, str], str]
    # For a file that holds the user's settings too: returns its text without cm's part.
    restore: Callable[[str], str] | None = None
    # For such a file: returns the brief as `make` writes it.
    part: Callable[[str], str] = lambda brief: ""

    def copy(self, project: Project, brief: str) -> Copy:
        check_path(project, self.path)
        return Copy(self.path, self.make(project, brief), self.part(brief))


class Setting(NamedTuple):
    """A value under nested `keys` in a JSON or YAML file. A list joins the one that is there."""

    path: str
    keys: tuple[str, ...]
    value: Any
    # Give this if a project's list hides the one in the home folder: what holds without either.
    default: list[str] | None = None
    # The agent would add this itself, which in a file that cm made would pass for a user's edit.
    only_in_new_file: bool = False


class Agent(NamedTuple):
    signs: Sequence[str]  # paths that show that a project uses it
    files: Sequence[GeneratedFile] = ()
    settings: Callable[[Project], list[Setting]] = lambda _: []
    advice: str = ""  # what `cm init` tells the user
    approvals: str = ""  # the file that lets it call the harmless tools unasked
    approves_commands: bool = False  # whether that covers the harmless commands too


def brief_file(path: str, front_matter: str = "") -> GeneratedFile:
    """Return a copy of the brief, under the front matter that makes the agent load it."""

    def make(_: Project, brief: str) -> str:
        # For `@path`, an agent would paste in a file that never passed the gate.
        return front_matter + (re.sub(_IMPORT, r"\\@", brief) if "@" in brief else brief)

    return GeneratedFile(path, make)


def hook_command(agent: str) -> str:
    """Return a command that survives a moved folder. Exit code 2 would be taken as a veto."""
    if os.name == "nt":
        return f"git {layout.HOOK_ALIAS} agent-{agent}"  # PowerShell, cmd and bash read it alike.
    return f'sh "$(git rev-parse --git-common-dir)/cm/run" agent-{agent} || true'


def allow_rules(project: Project, shell_tool: str) -> list[str]:
    """Return what is harmless in the syntax of Claude Code's permissions, which Qwen's share."""
    tools = HARMLESS_TOOLS if server_command(project) else ()
    commands = [f"{shell_tool}(cm {name} *)" for name in HARMLESS_COMMANDS]
    return commands + [f"mcp__cm-guard__{name}" for name in tools]


def server_command(project: Project) -> dict[str, Any]:
    """Return how to start the MCP server, or nothing if the extra is not installed."""
    if not (python := project.config.get(layout.MCP_PYTHON)):
        return {}
    # Agents start it in the project, from which `-P` keeps Python from importing.
    command: dict[str, Any] = {"command": python, "args": ["-P", "-m", "cm_guard", "mcp"]}
    if project.chosen_store:
        command["env"] = {"CM_HOME": os.path.abspath(project.store_home)}
    return command


def mcp_server(
    project: Project, path: str, key: str = "mcpServers", **more: object
) -> list[Setting]:
    """Return the setting that registers the MCP server, if there is one."""
    command = server_command(project)
    return [Setting(path, (key, "cm-guard"), more | command)] if command else []


def check_path(project: Project, path: str) -> None:
    """Refuse a path if a link or something else is in the way of a file there."""
    parts = path.split("/")
    for depth in range(1, len(parts) + 1):
        start = "/".join(parts[:depth])
        file = f"{project.root}/{start}"
        fits = os.path.isfile if start == path else os.path.isdir
        if os.path.islink(file) or (os.path.exists(file) and not fits(file)):
            raise CmError(
                f"{path} was not written, because {start} is a link or in the way",
                fix="replace it, then run `cm init` again",
            )


def unparsed(path: str) -> CmError:
    problem = f"{path} can't be parsed, so it was left alone"
    return CmError(problem, fix="correct it, then run `cm init` again")
