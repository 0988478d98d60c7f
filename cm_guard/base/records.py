"""Small records that must last. Unlike a cache, one is synced to the disk, and damage is an error.

The record at `place` is the JSON file `place.json`.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from cm_guard.base import atomic, cache
from cm_guard.base.errors import CmError

_Value = TypeVar("_Value")
_VERSION = 1


def read(place: Path, parse: Callable[[dict[str, Any]], _Value], *, fix: str) -> _Value:
    """Return what `parse` makes of a record, or of `{}` if there is none. `fix` is for damage."""
    file = Path(f"{place}.json")
    if not file.exists():
        # Version 0.1 kept it at `place` itself, in the cache's format.
        return parse(cache.load_unsealed(place))
    try:
        stored = json.loads(file.read_bytes())
        if stored["version"] > _VERSION:
            raise CmError(f"{file} is from a later version", fix="upgrade cm-guard")
        return parse(stored["record"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CmError(f"{file} is damaged", fix=fix) from None


def write(place: Path, record: dict[str, Any]) -> None:
    """Sets are written as sorted lists."""
    text = json.dumps({"version": _VERSION, "record": record}, indent=1, default=sorted)
    atomic.write(f"{place}.json", f"{text}\n", mode=0o600)
    place.unlink(missing_ok=True)
