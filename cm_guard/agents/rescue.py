"""Backing up the user's part of an agent's file that git has taken, from that file's twin."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from cm_guard.base import cache, twins
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.store import backups

# Returns a file's text without what cm put there.
OwnPart = Callable[[str], str | None]


def watch(project: Project, files: Mapping[str, OwnPart]) -> list[str]:
    """Back up the user's part of each file that git took, and link the rest. Return what to say."""
    tracked = worktree.tracked(project.git, list(files))
    remarks = []
    for path, own_part in files.items():
        file, twin = project.root / path, Path(twins.of(project.git_dir, path))
        if path not in tracked and file.is_file():
            twins.link(project.git_dir, path, file)
        elif twin.exists():
            was_taken = not file.exists() or not file.samefile(twin)
            if was_taken and (kept := back_up(project, twin, own_part)):
                remarks.append(f"git replaced {path}, and your part of it is kept as {kept}")
            twin.unlink()
    return remarks


def back_up(project: Project, twin: Path, own_part: OwnPart) -> Path | None:
    text = own_part(cache.content(twin).decode(errors="surrogateescape")) or ""
    data = text.encode(errors="surrogateescape")
    return backups.keep(project.store_home, twin.name, data) if text.strip() else None


def left_behind(project: Project) -> Iterator[Path]:
    """Yield the folder of twins of each linked worktree that is gone."""
    for folder in sorted(project.common_dir.glob(f"{twins.OF_LINKED}/*+*")):
        git_dir = project.common_dir / "worktrees" / folder.name.rpartition("+")[0]
        dot_git = git_dir / os.fsdecode(cache.content(git_dir / "gitdir")).rstrip("\r\n")
        if Path(twins.folder(git_dir)).name != folder.name or not dot_git.exists():
            yield folder
