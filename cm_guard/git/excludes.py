"""Keeping cm's generated files out of git, through a block in `info/exclude`."""

from collections.abc import Iterable
from pathlib import Path

from cm_guard.base import atomic, cache
from cm_guard.git.project import Project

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
