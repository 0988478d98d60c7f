"""Codex: the brief as `developer_instructions` in its config, which load beside AGENTS.md.

The brief stands in a marked block at the top. Taking the block out gives the user's bytes back.
No rule allows cm's commands: they need none in the sandbox, and a rule would run them outside it.
"""

import os
import re
import zlib
from typing import Any

from cm_guard.agents.model import (
    HARMLESS_TOOLS,
    Agent,
    GeneratedFile,
    Setting,
    hook_command,
    server_command,
    unparsed,
)
from cm_guard.base import cache, files
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project

_CONFIG = ".codex/config.toml"
_HOOKS = ".codex/hooks.json"
_KEY = "developer_instructions"
# TOML allows a key once, so the user's own is commented out with this, and its text leads ours.
_OWN = "#cm-guard# "
_FIRST = "# cm-guard: generated, down to the end mark."
_LAST = "# cm-guard: end"
_ESCAPES = {n: f"\\u{n:04x}" for n in (*range(32), 127)} | {10: "\\n", 34: '\\"', 92: "\\\\"}


def _config(project: Project, brief: str) -> str:
    try:
        current = cache.content(project.root / _CONFIG).decode()
    except UnicodeDecodeError:
        raise unparsed(_CONFIG) from None
    if current and _FIRST not in current and project.git("ls-files", "--", _CONFIG):
        raise CmError(
            f"{_CONFIG} is tracked, so it was left alone",
            fix="have AGENTS.md tell Codex to read .cm/brief.md",
        )
    own = files.without_bom(_without_block(current))
    settings = _parsed(own)
    if settings is None:
        # A file that breaks later must not be left with an old brief.
        if _FIRST not in current:
            raise unparsed(_CONFIG)
        settings = {}
    theirs = settings.get(_KEY) or _inherited()
    # The checksum tells a file that the user has changed back from one that cm wrote earlier.
    lines = [f"{_FIRST} {zlib.crc32(own.encode()):x}"]
    instructions = f"{theirs}\n\n{brief}" if theirs else brief
    lines.append(f"{_KEY} = {_as_toml(instructions)}")
    rest = _commented(own) if _KEY in settings else own
    if command := server_command(project):
        command["tools"] = {name: {"approval_mode": "approve"} for name in HARMLESS_TOOLS}
        line = f"mcp_servers.cm-guard = {_as_toml(command)}"
        if "mcp_servers" not in settings or _parsed(f"{line}\n{rest}") is not None:
            lines.append(line)
    text = "\n".join([*lines, _LAST, rest])
    if _KEY in settings and _parsed(text) is None:
        raise unparsed(_CONFIG)
    return files.bom_of(current) + text


def _brief_part(brief: str) -> str:
    """The brief ends its string and its line, so a longer one never passes for it."""
    return _as_toml(brief).removeprefix('"') + "\n"


def _without_block(text: str) -> str:
    before, found, rest = text.partition(_FIRST)
    _, ended, after = rest.partition(f"\n{_LAST}")
    if not (found and ended):
        return text
    return (before + after.partition("\n")[2]).replace(_OWN, "")


def _commented(text: str) -> str:
    """Comment out the user's `developer_instructions = ...`, which may span lines."""
    value = r'''(?:"""(?:\\.|[^\\])*?"""|''' + r"'''.*?''')?[^\n]*"
    statement = rf"""(?ms)^[ \t]*["']?{_KEY}["']?[ \t]*=[ \t]*{value}"""
    return re.sub(statement, lambda m: _OWN + m[0].replace("\n", f"\n{_OWN}"), text, count=1)


def _inherited() -> object:
    """Return the instructions in the user's own configuration, which a project's would hide."""
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    text = files.lenient(cache.content(os.path.realpath(f"{home}/config.toml")))
    return (_parsed(text) or {}).get(_KEY) if _KEY in text else None


def _parsed(text: str) -> dict[str, Any] | None:
    if not text:
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_toml, value))}]"
    return f'"{str(value).translate(_ESCAPES)}"'


def _settings(_: Project) -> list[Setting]:
    """The user's trust is tied to a hook's definition, so a change here makes Codex ask again."""
    settings = []
    command = {"type": "command", "command": hook_command("codex"), "timeout": 30}
    for event in ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"):
        matcher = {"matcher": "^(Bash|mcp__cm.guard__save)$"} if "Tool" in event else {}
        settings.append(Setting(_HOOKS, ("hooks", event), [{**matcher, "hooks": [command]}]))
    return settings


AGENT = Agent(
    signs=["AGENTS.md", ".codex"],
    files=[GeneratedFile(_CONFIG, _config, restore=_without_block, part=_brief_part)],
    settings=_settings,
    approvals=_CONFIG,
    advice="Codex reads the brief once you trust this project; trust cm's hooks too, in /hooks",
)
