"""Stamps and cached values, by which a hook tells that nothing has changed.

The hot path imports this, so it loads nothing but `os` and what is built into Python.
"""

import _imp
import marshal
import os
import stat

from cm_guard.base import atomic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Value = TypeVar("Value")

Stamp = tuple[int, int, int]
_GenericAlias: "Any" = type(list[str])  # Importing it from `types` would cost a module.
_RECENT = 16
_LARGEST = 32 * 2**20
_MARSHALLED_DICT = (b"{", b"\xfb")
_PRIME = 0x9E3779B97F4A7DCF


def load(file: atomic.StrPath) -> "dict[str, Any]":
    """Return what `dump` wrote. A missing or damaged cache is an empty one."""
    data = content(file)
    # Damage can make `marshal` hang, or leave a cache that loads and says something else.
    return marshal.loads(data[8:]) if data[:8] == seal(data[8:]) else {}


def dump(file: atomic.StrPath, value: "dict[str, Any]") -> None:
    data = marshal.dumps(value, 4)
    atomic.write(file, seal(data) + data, mode=0o600, sync=False)


def seal(data: bytes) -> bytes:
    """Return the hash that Python checks its own compiled files with. It is built in, and quick.

    Another Python may give another, so what must last takes a `checksum`.
    """
    return _imp.source_hash(0, data)


def load_unsealed(file: atomic.StrPath) -> "dict[str, Any]":
    """Return a cache of version 0.1, which had no seal."""
    data = content(file)
    try:
        value = marshal.loads(data) if data.startswith(_MARSHALLED_DICT) else None
    except (EOFError, ValueError, TypeError):
        return {}
    return value if isinstance(value, dict) else {}


def checked(value: "Any", kind: "type[Value]") -> "Value":
    """Return a cached value if it has this type, and else an empty value of the type."""
    return value if fits(value, kind) else kind()


def fits(value: "Any", kind: "Any") -> bool:
    """Like `isinstance`, but for a type such as `dict[str, list[bytes]]` too."""
    if not isinstance(kind, _GenericAlias):
        return isinstance(value, kind)
    container = kind.__origin__
    if not isinstance(value, container):
        return False
    if container is tuple:
        return len(value) == len(kind.__args__) and all(map(fits, value, kind.__args__))
    if container is dict and not all(fits(item, kind.__args__[1]) for item in value.values()):
        return False
    return all(fits(item, kind.__args__[0]) for item in value)


def content(file: atomic.StrPath) -> bytes:
    """Return the bytes of a regular file, and none for a link or what isn't there."""
    try:
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST:
            return b""
        # `open` would make twice as many system calls. A file in /proc claims to be empty.
        handle = os.open(file, os.O_RDONLY | atomic.BINARY)
        try:
            data = os.read(handle, status.st_size + 1)
            while len(data) != status.st_size and (more := os.read(handle, 2**20)):
                data += more
            return data
        finally:
            os.close(handle)
    except OSError:
        return b""


def stamp(file: atomic.StrPath) -> Stamp | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def checksum(data: bytes) -> bytes:
    """Return a Karp-Rabin fingerprint: the data as one number, modulo a 64-bit prime.

    It tells edits apart, not forgeries. `hashlib` and `zlib` would each load a shared library.
    """
    return (int.from_bytes(b"\1" + data) % _PRIME).to_bytes(8)


def keep(recent: "dict[str, Any]", key: str, value: object) -> None:
    """Add to a cache that holds only its latest entries."""
    recent.pop(key, None)
    recent[key] = value
    for old in list(recent)[:-_RECENT]:
        del recent[old]


def installation() -> str:
    """Return a name for this copy of cm that changes when it is upgraded in place."""
    return str(os.stat(__file__).st_mtime_ns)
