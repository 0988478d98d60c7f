"""Rescuing what people wrote in agents' commands, and in the settings of removed worktrees.

Only the store's ledger tells a generated file from an edited one, so `agents/` can't do this alone.
"""

from contextlib import suppress
from functools import partial
from pathlib import Path

from cm_guard import agents
from cm_guard.agents import rescue
from cm_guard.base import atomic, cache, layout, twins
from cm_guard.base.errors import CmError
from cm_guard.contexts import view
from cm_guard.git.project import Project


def watch_commands(project: Project) -> list[str]:
    """Do `rescue.watch` for the generated files that people may adapt, or replace by their own."""
    files = (file for agent in agents.load(agents.wired(project)).values() for file in agent.files)
    paths = (file.path for file in files if not file.restore and is_adaptable(file.path))
    root, git_dir = project.root, project.git_dir
    changed = [p for p in paths if cache.stamp(root / p) != cache.stamp(twins.of(git_dir, p))]
    return rescue.watch(project, dict.fromkeys(changed, partial(_if_edited, project)))


def is_adaptable(path: str) -> bool:
    """Return whether a generated file is a command or a plugin, and no copy of the brief."""
    return "cm-brief" not in path and not path.startswith(".cm/")


def from_removed_worktrees(project: Project, remarks: list[str]) -> None:
    """Back up the user's settings and commands that went with `git worktree remove`."""
    if any(rescue.left_behind(project)):
        with atomic.Lock(project.common_dir / twins.OF_LINKED / "lock", patience=2):
            for folder in rescue.left_behind(project):
                _empty(project, folder, remarks)


def _empty(project: Project, folder: Path, remarks: list[str]) -> None:
    import shutil

    from cm_guard.agents import record, wiring

    own_parts = wiring.own_parts(project, {})
    with suppress(CmError):  # Without the record, a settings file is kept whole.
        own_parts = wiring.own_parts(project, record.among_twins(folder).changes)
    name = folder.name.rpartition("+")[0]
    for twin in sorted(filter(Path.is_file, folder.rglob("*"))):
        if (path := twin.relative_to(folder).as_posix()) == layout.WIRING:
            continue
        if kept := rescue.back_up(project, twin, own_parts.get(path, partial(_if_edited, project))):
            remarks.append(f"your part of {path} in the removed {name} is kept as {kept}")
        twin.unlink()
    shutil.rmtree(folder)


def _if_edited(project: Project, text: str) -> str | None:
    is_edited = view.altered(str(project.store_home), {"": text.encode(errors="surrogateescape")})
    return text if is_edited else None
