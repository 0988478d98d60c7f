"""Making room for the generated files: out of git's sight, and over nobody's words."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from cm_guard.base import atomic, cache, layout
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project

_WORKTREES = "db/worktrees"
_FIRST, _LAST = b"# cm-guard: generated files\n", b"# cm-guard: end\n"


def ignore(project: Project, paths: Iterable[str]) -> None:
    """Have git ignore these paths in every worktree."""
    file, before, ours, after = _excludes(project)
    wanted = [f"/{path}\n".encode() for path in paths] + [f".*{atomic.ASIDE}\n".encode()]
    if missing := [line for line in wanted if line not in ours.splitlines(keepends=True)]:
        # Ours go first, so that a last line without a newline stays as it was.
        atomic.write(file, before + _FIRST + ours + b"".join(missing) + _LAST + after, sync=False)


def stop_ignoring(project: Project) -> None:
    file, before, ours, after = _excludes(project)
    if ours:
        atomic.write(file, before + after)


def _excludes(project: Project) -> tuple[Path, bytes, bytes, bytes]:
    file = (project.common_dir / "info" / "exclude").resolve()
    before, found, rest = cache.content(file).partition(_FIRST)
    ours, _, after = rest.partition(_LAST)
    return (file, before, ours, after) if found else (file, b"", b"", before)


def register(home: Path, root: Path) -> None:
    """Note that a worktree shows the store's notes, so that a sync can bring it up to date."""
    atomic.write(home / _WORKTREES / cache.checksum(bytes(root)).hex(), bytes(root), sync=False)


def registered(home: Path) -> list[Path]:
    roots = (Path(os.fsdecode(cache.content(file))) for file in (home / _WORKTREES).glob("[!.]*"))
    return sorted(root for root in roots if (root / layout.CONTEXT_LINK).is_symlink())


def check_link(project: Project) -> None:
    link = project.root / layout.CONTEXT_LINK
    if link.exists() and not link.is_symlink():
        raise CmError(f"{link} is in the way of the link to the context", fix="move it elsewhere")


def keep(home: Path, file: str, content: bytes) -> Path:
    """Put a file's content where nothing overwrites it."""
    stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    kept = home / "kept" / f"{stamp}-{Path(file).name}"
    atomic.write(kept, content, mode=0o600)
    return kept


def keep_edit(home: Path, file: str, content: bytes) -> str:
    """Move a generated file's edited text out of the way, and say where to."""
    kept = keep(home, file, content)
    os.unlink(file)
    return (
        f"{Path(file).name} is generated, and your edit of it is kept as {kept}; "
        f"write in {layout.CONTEXT_LINK}/{layout.CONTEXT} instead"
    )
