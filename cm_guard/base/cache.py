"""Stamps and cached values, by which a hook tells that nothing has changed.

The hot path imports this, so it loads nothing but `os` and what is built into Python.
"""

import _imp
import marshal
import os
import stat

from cm_guard.base import atomic, layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

Stamp = tuple[int, int, int]
_RECENT = 16
_LARGEST = 32 * 2**20


def load(file: atomic.Place) -> "dict[str, Any]":
    """Return what `dump` wrote. A missing or damaged cache is an empty one."""
    try:
        value = marshal.loads(content(file))
    except (EOFError, ValueError, TypeError):
        return {}
    return value if isinstance(value, dict) else {}


def dump(file: atomic.Place, value: "dict[str, Any]") -> None:
    atomic.write(file, marshal.dumps(value, 4), mode=0o600, sync=False)


def content(file: atomic.Place) -> bytes:
    """Return the bytes of a regular file, and none for a link or what isn't there."""
    try:
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST:
            return b""
        with open(file, "rb", buffering=0) as handle:
            return handle.read()
    except OSError:
        return b""


def stamp(file: atomic.Place) -> Stamp | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def stamps(folder: atomic.Place, names: "Iterable[str]") -> dict[str, Stamp]:
    """Return the stamp of each file with one of these names in a project's contexts."""
    contexts = os.listdir(folder) if os.path.isdir(folder) else []
    paths = [f"{context}/{name}" for name in names for context in contexts]
    return {path: found for path in paths if (found := stamp(f"{folder}/{path}"))}


def checksum(data: bytes) -> bytes:
    # This is the hash of `importlib.util.source_hash`. Any other costs a shared library.
    return _imp.source_hash(0, data)


def checksums(root: atomic.Place, paths: "Iterable[str]") -> dict[str, bytes]:
    """Identify worktree files by content, since a checkout rewrites their stamps."""
    return {path: checksum(content(f"{root}/{path}")) for path in paths}


def brief_sources(root: atomic.Place) -> dict[str, bytes]:
    """Return the checksums of the worktree's files that a brief is made from."""
    paths = [layout.SETTINGS, layout.PROJECT_ACKS]
    memory = f"{root}/{layout.MEMORY}"
    for folder, _, names in () if os.path.islink(memory) else os.walk(memory):
        inside = layout.MEMORY + folder[len(memory) :]
        paths += [f"{inside}/{name}" for name in names if name.lower().endswith((".md", ".mdc"))]
    return checksums(root, paths)


def keep(recent: "dict[str, Any]", key: str, value: object) -> None:
    """Add to a cache that holds only its latest entries."""
    recent.pop(key, None)
    recent[key] = value
    for old in list(recent)[:-_RECENT]:
        del recent[old]
