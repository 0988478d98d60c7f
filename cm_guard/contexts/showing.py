"""Bringing a locked worktree's link and generated files up to date."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cm_guard.base import context_link, layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.contexts import survey, view
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import excludes
from cm_guard.store import finished

_Answer = TypeVar("_Answer")


def refresh_files(workspace: Workspace, *, arrived: bool = False) -> None:
    """Show the context in use. `arrived` has current.md follow even if the context is the same."""
    if not workspace.may_write:
        return
    project, state = workspace.project, workspace.state
    context = workspace.context
    survey.catch_up(workspace)
    finished.index(context.folder.parent)  # A view is outdated by the summary that this renews.
    root = str(project.root)
    if not context_link.target(root):
        excludes.ignore(project, [layout.CONTEXT_LINK])
        view.start_link(root, str(context.folder))
    target = shown = state.shown
    if (
        not target
        or (target.context, target.chosen) != (str(context.folder), workspace.chosen)
        or (target.branch, target.commit) != (workspace.branch_tag, project.head)
        or view.is_outdated(root, str(project.common_dir), target)
        or not view.can_replace(
            root, target, target, view.on_disk(root, target.home, list(target.files))
        )
    ):
        from cm_guard.contexts import generated

        _watch_commands(workspace)
        target = generated.make_view(workspace)
    if context_link.is_blocked(root):
        link = project.root / layout.CONTEXT_LINK
        raise CmError(f"{link} is in the way of the link to the context", fix="move it elsewhere")
    excludes.ignore(project, [layout.CONTEXT_LINK, layout.WAITING, *target.files])
    moved = workspace.record.context != target.context
    found = view.on_disk(root, target.home, list(target.files))
    view.show(root, state, target, found, arrived=moved or arrived)
    state.save(if_changed=target is shown)
    if target is not shown:
        _watch_commands(workspace)
    if moved:
        workspace.remarks.append(f"now in context {context.name}")
    if project.has_moved():
        # The hook of that checkout may have given up waiting for the lock.
        project.forget()
        parts = (project, workspace.settings, workspace.store, workspace.remarks)
        refresh_files(Workspace(*parts, may_write=True), arrived=True)


def _watch_commands(workspace: Workspace) -> None:
    """Before new files are written, this rescues the old ones. Afterwards it links the new."""
    from cm_guard.contexts import taken

    with suppress(OSError):  # The twins wait for a store that can be written.
        workspace.remarks += taken.watch_commands(workspace.project)


def refresh_after(workspace: Workspace, change: Callable[[], _Answer]) -> _Answer:
    """Make a change and refresh the files, even if the gate refuses it after saving an edit."""
    try:
        answer = change()
    except Refused:
        refresh_files(workspace)
        raise
    refresh_files(workspace)
    return answer
