"""Leaving a project as cm found it. The notes stay in the store."""

import shutil
from pathlib import Path

from cm_guard.base import layout
from cm_guard.git import excludes
from cm_guard.git.project import Project
from cm_guard.install import managers


def worktrees(project: Project) -> list[Project]:
    rows = project.git.fields("worktree", "list", "--porcelain", "-z")
    roots = (Path(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree "))
    found = (Project.find(root) for root in roots if root.is_dir())
    return [project, *(tree for tree in found if tree and tree.root != project.root)]


def remove(project: Project) -> None:
    managers.disconnect(project)
    for tree in worktrees(project):
        excludes.remove_own_files(project, tree.root)
        shutil.rmtree(tree.git_dir / "cm", ignore_errors=True)
    shutil.rmtree(project.common_dir / "cm", ignore_errors=True)
    (project.common_dir / layout.ANSWERS_LOCK).unlink(missing_ok=True)
    excludes.stop_ignoring(project)
    for key in list(project.config):
        if key.startswith(("cm.", f"alias.{layout.HOOK_ALIAS}")) or key.endswith(".cmcontext"):
            project.remember(key, None)
