"""Bringing a worktree's link and generated files up to date."""

from collections.abc import Callable
from typing import TypeVar

from cm_guard.base import layout
from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Refused, Result
from cm_guard.contexts import generated, upgrade, view
from cm_guard.contexts.workspace import Say, Workspace, locked
from cm_guard.git import excludes
from cm_guard.git.project import Project
from cm_guard.store import Store, worktrees

_Answer = TypeVar("_Answer")


def refresh_files(workspace: Workspace, *, arrived: bool = False) -> None:
    """Show the context in use. `arrived` has current.md follow even if the context is the same."""
    project, state = workspace.project, workspace.state
    project.remember("cm.project", workspace.folder.name)
    context = workspace.started(workspace.context)
    root, target = str(project.root), state.shown
    if (
        not target
        or (target.context, target.chosen) != (str(context.folder), workspace.chosen)
        or (target.branch, target.commit) != (workspace.branch, project.head)
        or view.is_outdated(root, str(project.common_dir), target)
        or view.altered(target.home, view.on_disk(root, target.home, list(target.files)))
    ):
        target = generated.make_view(workspace)
    link = project.root / layout.CONTEXT_LINK
    if link.exists() and not link.is_symlink():
        raise CmError(f"{link} is in the way of the link to the context", fix="move it elsewhere")
    excludes.ignore(project, [layout.CONTEXT_LINK, *target.files])
    moved = workspace.record.context != target.context
    found = view.on_disk(root, target.home, list(target.files))
    view.show(root, state, target, found, arrived=moved or arrived)
    state.save()
    if moved:
        workspace.remarks.append(f"now in context {context.name}")


def refresh_after(workspace: Workspace, change: Callable[[], _Answer]) -> _Answer:
    """Make a change and refresh the files, even if the gate refuses it after saving an edit."""
    try:
        answer = change()
    except Refused:
        refresh_files(workspace)
        raise
    refresh_files(workspace)
    return answer


def refresh(project: Project, say: Say | None = None, *, check_key: bool = False) -> Result:
    """Save the contexts' edits and refresh the files, if cm is in use here."""
    if "cm.project" not in project.config:
        return Result(0, [])
    with locked(project, say=say, check_key=check_key) as workspace:
        saved = workspace.save_edits()
        refresh_files(workspace)
    return saved


def refresh_everywhere(store: Store, say: Say) -> None:
    """Refresh the files of every worktree on this machine."""
    upgrade.take_over_store(store.home)
    for root in worktrees.registered(store.home):
        try:
            if (project := Project.find(root)) and project.root == root:
                project.store_home = store.home
                with locked(project, say=say) as workspace:
                    refresh_files(workspace)
        except (CmError, OSError) as error:
            say(f"the brief in {root} may be old: {describe(error)}")
