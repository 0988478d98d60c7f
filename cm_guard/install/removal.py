"""Leaving a project as cm found it. The notes stay in the store."""

import os
import shutil
from pathlib import Path

from cm_guard.base import cache, layout
from cm_guard.contexts import generated, view
from cm_guard.git.project import PROVISIONAL, Project
from cm_guard.install import managers


def worktrees(project: Project) -> list[Project]:
    rows = project.git.fields("worktree", "list", "--porcelain", "-z")
    roots = (Path(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree "))
    found = (Project.find(root) for root in roots if root.is_dir())
    return [project, *(tree for tree in found if tree and tree.root != project.root)]


def remove(project: Project) -> list[str]:
    remarks = []
    managers.disconnect(project)
    for tree in worktrees(project):
        remarks += _remove_generated(tree)
        shutil.rmtree(tree.git_dir / "cm", ignore_errors=True)
    shutil.rmtree(project.common_dir / "cm", ignore_errors=True)
    generated.stop_ignoring(project)
    for key, value in list(project.config.items()):
        # A provisional key can't be worked out again, and without it the notes couldn't be found.
        needed = key == "cm.project" and value.startswith(PROVISIONAL)
        if (key.startswith("cm.") and not needed) or key.endswith(".cmcontext"):
            project.remember(key, None)
    return remarks


def _remove_generated(tree: Project) -> list[str]:
    shown = cache.load(tree.git_dir / layout.STATE).get("shown")
    if not shown:
        return []
    edited = view.foreign(str(tree.root), shown)
    tracked = tree.git.fields("ls-files", "-z", "--", layout.CONTEXT_LINK, *shown["files"])
    remarks = []
    for path in {layout.CONTEXT_LINK, *shown["files"]} - set(tracked):
        file = tree.root / path
        if file.parent.resolve() != file.parent or not (file.is_symlink() or file.is_file()):
            continue
        if edited.get(str(file)):
            remarks.append(generated.keep_edit(Path(shown["home"]), str(file), edited[str(file)]))
        else:
            file.unlink()
        if not any(file.parent.iterdir()):
            os.removedirs(file.parent)
    return remarks
