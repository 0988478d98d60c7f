"""The generated files through which each agent reads the brief."""

import os
import re
from typing import NamedTuple

from cm_guard import agents
from cm_guard.base import cache
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.memory import prompts

GEMINI_COPY = ".gemini/cm-brief.md"
CODEX_CONFIG = ".codex/config.toml"

# Each agent's file, and what must stand above the brief for it to load.
_BRIEFS = {
    "claude": (".claude/rules/cm-brief.md", ""),
    "gemini": (GEMINI_COPY, ""),
    "cursor": (".cursor/rules/cm-brief.mdc", "---\nalwaysApply: true\n---\n"),
    "copilot": (".github/instructions/cm-brief.instructions.md", '---\napplyTo: "**"\n---\n'),
}
_COMMANDS = {
    ".claude/commands/handoff.md": ("Write a handoff for the next session", prompts.HANDOFF),
    ".claude/commands/teach.md": ("Add a rule to the project's memory", prompts.TEACH),
}
_OURS = "(cm-guard)\n---\n"


class Copy(NamedTuple):
    """A file of the worktree that carries the brief. A `shared` one holds user's settings too."""

    path: str
    text: str
    shared: bool = False


def of(project: Project, brief: str, problems: list[str]) -> list[Copy]:
    """Return the wired agents' copies, and add to `problems` why any is left out."""
    wired = agents.wired(project)
    inert = _without_imports(brief)
    texts = {path: top + inert for name, (path, top) in _BRIEFS.items() if name in wired}
    for path, (summary, prompt) in _COMMANDS.items() if "claude" in wired else ():
        texts[path] = f"---\ndescription: {summary} {_OURS}{prompt}\nThe user adds: $ARGUMENTS\n"
    found = []
    for path in [*texts, *[CODEX_CONFIG] * ("codex" in wired)]:
        try:
            file = place(project, path)
            if (
                path in _COMMANDS
                and os.path.exists(file)
                and _OURS.encode() not in cache.content(file)
            ):
                raise CmError(
                    f"{path} is your own command, so it stays", fix="rename it to get cm's"
                )
            if path in texts:
                found.append(Copy(path, texts[path]))
            else:
                from cm_guard.agents import codex

                found.append(Copy(path, codex.config(project, file, brief), shared=True))
        except CmError as error:
            problems.append(str(error))
    return found


def place(project: Project, path: str) -> str:
    """Return where a file of an agent goes, unless a link or something else is in the way."""
    parts = path.split("/")
    file = str(project.root)
    for n, part in enumerate(parts, 1):
        file = f"{file}/{part}"
        fits = os.path.isfile if n == len(parts) else os.path.isdir
        if os.path.islink(file) or (os.path.exists(file) and not fits(file)):
            raise CmError(
                f"{path} was not written, because {'/'.join(parts[:n])} is a link or in the way",
                fix="replace it, then run `cm init` again",
            )
    return file


def server(project: Project) -> dict[str, str | list[str] | dict[str, str]]:
    """Return how to start the MCP server, or nothing if the extra is not installed."""
    if not (python := project.config.get(agents.SERVER)):
        return {}
    # Agents start it in the project, from which `-P` keeps Python from importing.
    command: dict[str, str | list[str] | dict[str, str]]
    command = {"command": python, "args": ["-P", "-m", "cm_guard", "mcp"]}
    if project.chosen_store:
        command["env"] = {"CM_HOME": os.path.abspath(project.store_home)}
    return command


def _without_imports(brief: str) -> str:
    """Escape `@path`, for which agents would paste in a file that never passed the gate."""
    if "@" not in brief:
        return brief
    # Agents disagree on where code ends, so only `@decorator(` and a span's start are spared.
    return re.sub(r"(?<![^\W_])(?<!\\)(?<![\s(]`)@(?=\S)(?![\w.]+\()", r"\\@", brief)
