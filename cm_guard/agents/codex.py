"""Codex's `.codex/config.toml`, whose `developer_instructions` load beside AGENTS.md.

The brief stands in a marked block at the top. Taking the block out gives the user's bytes back.
"""

import os
import re
import zlib
from typing import Any

from cm_guard.agents.carriers import CODEX_CONFIG, server
from cm_guard.base import cache
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.notes.document import BOM

_KEY = "developer_instructions"
# TOML allows a key once, so the user's own is commented out with this, and its text leads ours.
_OWN = "#cm-guard# "
_FIRST = "# cm-guard: generated, down to the end mark."
_LAST = "# cm-guard: end"
_ESCAPES = {n: f"\\u{n:04x}" for n in (*range(32), 127)} | {10: "\\n", 34: '\\"', 92: "\\\\"}


def config(project: Project, file: str, brief: str) -> str:
    try:
        current = cache.content(file).decode()
    except UnicodeDecodeError:
        raise _unparsed() from None
    if current and _FIRST not in current and project.git("ls-files", "--", CODEX_CONFIG):
        raise CmError(
            f"{CODEX_CONFIG} is tracked, so it was left alone",
            fix="have AGENTS.md tell Codex to read .cm/brief.md",
        )
    own = restored(current).removeprefix(BOM)
    settings = _parsed(own)
    if settings is None:
        # A file that breaks later must not be left with an old brief.
        if _FIRST not in current:
            raise _unparsed()
        settings = {}
    theirs = settings.get(_KEY) or _inherited()
    # The checksum tells a file that the user has changed back from one that cm wrote earlier.
    lines = [f"{_FIRST} {zlib.crc32(own.encode()):x}"]
    instructions = f"{theirs}\n\n{brief}" if theirs else brief
    lines.append(f"{_KEY} = {_value(instructions)}")
    rest = _commented(own) if _KEY in settings else own
    if command := server(project):
        line = f"mcp_servers.cm-guard = {_value(command)}"
        if "mcp_servers" not in settings or _parsed(f"{line}\n{rest}") is not None:
            lines.append(line)
    text = "\n".join([*lines, _LAST, rest])
    if _KEY in settings and _parsed(text) is None:
        raise _unparsed()
    return BOM * current.startswith(BOM) + text


def restored(text: str) -> str:
    before, found, rest = text.partition(_FIRST)
    _, ended, after = rest.partition(f"\n{_LAST}")
    if not (found and ended):
        return text
    return (before + after.partition("\n")[2]).replace(_OWN, "")


def _commented(text: str) -> str:
    value = r'''(?:"""(?:\\.|[^\\])*?"""|''' + r"'''.*?''')?[^\n]*"
    statement = rf"""(?ms)^[ \t]*["']?{_KEY}["']?[ \t]*=[ \t]*{value}"""
    return re.sub(statement, lambda m: _OWN + m[0].replace("\n", f"\n{_OWN}"), text, count=1)


def _inherited() -> object:
    """Return the instructions in the user's own configuration, which a project's would hide."""
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    text = cache.content(os.path.realpath(f"{home}/config.toml")).decode("utf-8-sig", "replace")
    return (_parsed(text) or {}).get(_KEY) if _KEY in text else None


def _parsed(text: str) -> dict[str, Any] | None:
    if not text:
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return f'"{str(value).translate(_ESCAPES)}"'


def _unparsed() -> CmError:
    return CmError(
        f"{CODEX_CONFIG} can't be parsed, so it was left alone",
        fix="correct it, then run `cm init` again",
    )
