"""Paths into the store, as a person would type them. Formats for programs keep the full ones."""

import os
from collections.abc import Sequence
from pathlib import Path

from cm_guard.base import context_link, layout, stores
from cm_guard.base.finding import Finding


def shortened(text: str) -> str:
    """Return text with `.cm/context/` for the context in use, and `~` above the usual store."""
    if os.sep not in text:
        return text
    if folder := _in_use():
        text = text.replace(folder + os.sep, f"{layout.CONTEXT_LINK}/")
    # The shells of Windows don't all know the tilde.
    return text if os.name == "nt" else text.replace(os.path.expanduser(stores.USUAL), stores.USUAL)


def of_findings(findings: Sequence[Finding]) -> list[Finding]:
    short = {path: shortened(path) for path in {f.path for f in findings} if os.path.isabs(path)}
    return [f.with_path(short[f.path]) if f.path in short else f for f in findings]


def _in_use() -> str:
    """Return the folder behind this worktree's link, or "". A cloned link may lead anywhere."""
    try:
        here = Path.cwd()
    except OSError:
        return ""
    root = next((folder for folder in (here, *here.parents) if os.path.exists(folder / ".git")), "")
    folder = Path(root and context_link.target(root))
    return str(folder) if folder.is_absolute() and folder.parent.parent.name == "contexts" else ""
