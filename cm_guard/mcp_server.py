"""The MCP server. Each tool calls what its command calls, and finds the branch afresh."""

import os
import subprocess
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations
from pydantic import PositiveFloat, PositiveInt, ValidationError

from cm_guard import brief as briefs
from cm_guard import reports
from cm_guard.base import processes
from cm_guard.base.errors import CmError, NoSingleMatch, describe
from cm_guard.base.finding import Refused, Result
from cm_guard.contexts import actions
from cm_guard.contexts.locking import for_saving, locked
from cm_guard.contexts.refresh import for_reading
from cm_guard.contexts.showing import refresh_after
from cm_guard.git.project import PROVISIONAL, Project
from cm_guard.memory import prompts
from cm_guard.notes import revising
from cm_guard.recall import Mode
from cm_guard.recall.capture import run
from cm_guard.recall.search import lookup
from cm_guard.reports.safe import redact

_LONGEST_ANSWER = 16_000
_WORKTREE = (
    "Give each tool `worktree`, a full path, if you have left the folder that you started in."
)
# The worktree that the server started in. It may be removed while the server runs.
_home: Project | None = None


def build(*, allow_run: bool) -> MCPServer:
    global _home
    if _home := Project.find():
        _ = _home.key
    # The SDK's log would repeat what a caller sent, unredacted.
    server = _Server(
        "cm-guard", version=version("cm-guard"), log_level="CRITICAL", instructions=_WORKTREE
    )
    for tool in (brief, recall, fetch_raw):
        server.add_tool(
            tool, annotations=ToolAnnotations(read_only_hint=True), structured_output=False
        )
    for action in (save, run_and_index) if allow_run else (save,):
        server.add_tool(action, structured_output=False)
    server.prompt()(handoff)
    server.prompt()(teach)
    server.prompt()(refresh)
    return server


def _project(worktree: str) -> Project:
    """Return the worktree that a call names, or else the one that the server started in."""
    if not worktree:
        return Project.require()
    folder = Path(worktree).expanduser()
    if not folder.is_absolute() or not folder.is_dir():
        raise CmError(
            f"{worktree} is not a folder's full path", fix="give the one that you work in"
        )
    found = Project.require(folder, foreign=True)
    # An agent that a repository's text has misled must not reach another project's notes.
    same_key = _home and _home.key == found.key != PROVISIONAL
    if _home and _home.common_dir != found.common_dir and not same_key:
        raise CmError(f"{worktree} is another project", fix="use that project's own server")
    return found


def brief(task: str = "", budget: PositiveInt | None = None, worktree: str = "") -> str:
    """Get this branch's context, handoffs, rules, and code for a task. Budget is tokens."""
    workspace = for_reading(_project(worktree))
    return briefs.compose(workspace.work, workspace.stale_lines, task=task, budget=budget).text


def save(
    goal: str = "",
    decisions: Sequence[str] = (),
    constraints: Sequence[str] = (),
    progress: Sequence[str] = (),
    todo: Sequence[str] = (),
    summary: str = "",
    done: Sequence[str] = (),
    drop: Sequence[str] = (),
    replace: Sequence[Sequence[str]] = (),
    finish_context: bool = False,
    reopen_context: bool = False,
    worktree: str = "",
) -> str:
    """Save to this branch's context. done, drop and replace [[old, new]] take part of an item."""
    if any(len(pair) != 2 for pair in replace):
        raise CmError("replace takes pairs", fix='give [["part of the old item", "the new item"]]')
    revisions = revising.listed(done, drop, [(old, new) for old, new in replace])
    given = {"goal": [goal] if goal else [], "decisions": decisions, "constraints": constraints}
    given |= {"progress": progress, "todo": todo, "summary": [summary] if summary else []}
    entries = [(key, text) for key in given for text in given[key]]
    remarks: list[str] = []
    if reopen_context:
        with locked(_project(worktree), say=remarks.append) as workspace:
            refresh_after(workspace, lambda: actions.reopen(workspace, workspace.context))
    with for_saving(_project(worktree), remarks.append) as workspace:
        saved = refresh_after(workspace, lambda: actions.save(workspace, entries, revisions))
    remarks.append(f"saved {' and '.join(saved)}" if saved else "nothing new to save")
    if finish_context:
        with locked(_project(worktree), say=remarks.append) as workspace:
            remarks += refresh_after(workspace, lambda: actions.finish(workspace, None))
    return "\n".join(map(reports.remark, remarks))


def recall(query: str, limit: PositiveInt = 5, worktree: str = "") -> str:
    """Search kept output and notes. Returns lines with handles and numbers."""
    return lookup.find(_project(worktree), query, min(limit, 100)) or "nothing found"


def fetch_raw(handle: str, lines: str = "", skip: int = 0, worktree: str = "") -> str:
    """Read a handle's text. Lines is A:B."""
    text = lookup.raw(_project(worktree), handle, lines)
    end = max(skip, 0) + _LONGEST_ANSWER
    more = f"\n[cm: {len(text) - end:,} more characters; go on with skip={end}]"
    return text[max(skip, 0) : end] + (more if len(text) > end else "")


def run_and_index(
    command: str,
    mode: Mode = "auto",
    timeout: PositiveFloat = 120,
    worktree: str = "",
) -> CallToolResult:
    """Run a shell command and keep its output. Long output gives a digest and a handle."""
    # Standard input carries the protocol.
    outcome = run.run(
        _project(worktree),
        [*processes.SHELL, command],
        mode=mode,
        timeout=timeout,
        stdin=subprocess.DEVNULL,
        folder=os.path.expanduser(worktree) or None,
    )
    shown = "".join(text for _, text in outcome.shown).rstrip("\n")
    lines = [shown, *map(reports.remark, [*outcome.remarks, f"exit {outcome.code}"])]
    return _result("\n".join(filter(None, lines)), failed=outcome.code != 0)


def handoff(name: str = "") -> str:
    """Write a handoff for the next session."""
    return prompts.HANDOFF + (f"\nThe user gave the name: {redact(name)}\n" if name else "")


def teach(lesson: str = "") -> str:
    """Add a rule to the project's memory."""
    return prompts.TEACH + (f"\nThe user said: {redact(lesson)}\n" if lesson else "")


def refresh(notes: str = "") -> str:
    """Correct the notes that commits made untrue."""
    return prompts.REFRESH + (f"\nThe user names: {redact(notes)}\n" if notes else "")


class _Server(MCPServer):
    async def list_tools(self) -> list[Tool]:
        """Every schema stays in the agent's window, so leave out the titles that repeat a name."""
        tools = await super().list_tools()
        for schema in (tool.input_schema for tool in tools):
            for part in (schema, *schema["properties"].values()):
                part.pop("title", None)
                if not part.get("default"):
                    part.pop("default", None)
            # A misspelt section must not be dropped with the answer "saved".
            schema["additionalProperties"] = False
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        schemas = {tool.name: tool.input_schema["properties"] for tool in await self.list_tools()}
        try:
            if name in schemas and arguments.keys() - schemas[name].keys():
                raise ToolError(f"{name} takes only {', '.join(schemas[name])}")
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            return _result(_explain(error.__cause__ or error), failed=True)


def _explain(error: BaseException) -> str:
    if isinstance(error, Refused):
        return reports.complaint(Result(0, error.findings)) + reports.remark("that is not saved")
    if isinstance(error, NoSingleMatch):
        return reports.candidates(error)
    if isinstance(error, ValidationError):
        # Its own text quotes the input, cut so that the gate would not know a secret in it.
        return reports.remark("; ".join(f"{e['loc'][0]}: {e['msg']}" for e in error.errors()))
    known = isinstance(error, CmError | OSError | ToolError)
    return reports.remark(describe(error) if known else f"{type(error).__name__}: {error}")


def _result(text: str, *, failed: bool) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=failed)
