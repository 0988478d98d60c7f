"""The register of this machine's worktrees, which a sync brings up to date. Each has a file."""

import os
from pathlib import Path

from cm_guard.base import atomic, cache, context_link

_FOLDER = ".git/cm/worktrees"
_HEADER = b"version 1\nroot "


def register(home: Path, root: Path) -> None:
    file = home / _FOLDER / cache.checksum(bytes(root)).hex()
    if not file.exists():
        atomic.write(file, _HEADER + bytes(root) + b"\n", sync=False)


def registered(home: Path) -> list[Path]:
    """Return the registered worktrees that are still there."""
    texts = map(cache.content, (home / _FOLDER).glob("[!.]*"))
    roots = [Path(os.fsdecode(t[len(_HEADER) : -1])) for t in texts if t.startswith(_HEADER)]
    return sorted(root for root in roots if (root / ".git").exists() or context_link.target(root))
