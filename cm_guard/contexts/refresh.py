"""Bringing a worktree's link and generated files up to date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from cm_guard.base import context_link, layout
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Refused, Result
from cm_guard.contexts import keeping, survey, upgrade, view
from cm_guard.contexts.state import Record
from cm_guard.contexts.workspace import (
    NO_PATIENCE,
    OF_A_HOOK,
    Patience,
    Say,
    Workspace,
    locked,
    unlocked,
)
from cm_guard.git import excludes, quick
from cm_guard.git.project import Project
from cm_guard.store import Store, finished, waiting, worktrees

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

        target = generated.make_view(workspace)
    if context_link.is_blocked(root):
        link = project.root / layout.CONTEXT_LINK
        raise CmError(f"{link} is in the way of the link to the context", fix="move it elsewhere")
    excludes.ignore(project, [layout.CONTEXT_LINK, layout.WAITING, *target.files])
    moved = workspace.record.context != target.context
    found = view.on_disk(root, target.home, list(target.files))
    view.show(root, state, target, found, arrived=moved or arrived)
    state.save(if_changed=target is shown)
    if moved:
        workspace.remarks.append(f"now in context {context.name}")
    if project.has_moved():
        # The hook of that checkout may have given up waiting for the lock.
        project.forget()
        parts = (project, workspace.settings, workspace.store, workspace.remarks)
        refresh_files(Workspace(*parts, may_write=True), arrived=True)


def take_in_from_others(project: Project, say: Say | None) -> None:
    """Commit what waits in the clone's other worktrees, before `git worktree remove` loses it."""
    with suppress(CmError, OSError):
        for tree in waiting.other_worktrees(project):
            if waiting.is_needed(tree):
                continue
            remarks: list[str] = []
            with (
                suppress(CmError, OSError),  # It goes on waiting, and `cm status` says so.
                locked(tree, say=remarks.append, patience=NO_PATIENCE) as workspace,
            ):
                refresh_files(workspace)
            if say:
                for remark in remarks:
                    say(f"{tree.root}: {remark}")


def for_reading(project: Project, say: Say | None = None) -> Workspace:
    """Return a workspace without a lock. Where cm is in use, try to refresh the files first."""
    if project.in_use and not waiting.is_needed(project):
        take_in_from_others(project, say)
        try:
            with locked(project, say=say, patience=NO_PATIENCE) as workspace:
                refresh_files(workspace)
            return workspace
        except (CmError, OSError):
            pass  # A hook or the next change says why.
    return unlocked(project)


def follow(
    project: Project,
    settings: Settings,
    say: Say,
    *,
    arrived: bool,
    before: Callable[[Workspace], None] | None = None,
) -> Result:
    """Do a hook's work: save hand edits, and show the branch's context or say that it can't."""
    take_in_from_others(project, say)
    try:
        with locked(project, settings, say=say, patience=OF_A_HOOK) as workspace:
            if before:
                before(workspace)
            try:
                saved = workspace.save_edits(before_head_moved=True)
            except (CmError, OSError) as error:
                saved = Result(0, [], [describe(error)])
            refresh_files(workspace, arrived=arrived)
        return saved
    except Exception as error:
        if project.branch and quick.tag(project.branch) != Record(project.git_dir).branch:
            from cm_guard.contexts import generated

            reason = error.problem if isinstance(error, CmError) else describe(error)
            for remark in generated.withdraw(project, reason):
                say(remark)
        if isinstance(error, CmError | OSError) and waiting.is_needed(project):
            return Result(0, [])  # This is a sandbox, and the next hook outside it catches up.
        raise


def refresh_after(workspace: Workspace, change: Callable[[], _Answer]) -> _Answer:
    """Make a change and refresh the files, even if the gate refuses it after saving an edit."""
    try:
        answer = change()
    except Refused:
        refresh_files(workspace)
        raise
    refresh_files(workspace)
    return answer


def refresh(project: Project, say: Say | None = None, *, thorough: bool = False) -> Result:
    """Save the contexts' edits and refresh the files, if cm is in use here."""
    if not project.in_use:
        return Result(0, [])
    take_in_from_others(project, say)
    with locked(project, say=say) as workspace:
        saved = workspace.save_edits()
        if thorough:
            record_everything(workspace)
        refresh_files(workspace)
    return saved


def record_everything(workspace: Workspace) -> None:
    """Record what no hook reports: a rewritten history, and the pushes of every branch."""
    from cm_guard.contexts import membership

    membership.place(workspace.project, workspace.store, workspace.label, workspace.remarks)
    keeping.follow(workspace.store, workspace.bindings, workspace.bindings.branches)
    keeping.note_pushes(workspace.store, workspace.bindings)


def after_a_sync(workspace: Workspace) -> None:
    from cm_guard.contexts import namesakes

    namesakes.rebind(workspace.store, workspace.bindings, workspace.remarks)


def refresh_everywhere(
    store: Store, say: Say, *, in_each_clone: Callable[[Workspace], None] | None = None
) -> None:
    """Refresh the files of every worktree on this machine."""
    from cm_guard.contexts import membership

    upgrade.take_over_store(store.home)
    clones = set()
    for project in membership.worktrees_of(store):
        with _reported(project, say), locked(project, say=say) as workspace:
            if in_each_clone and project.common_dir not in clones:
                clones.add(project.common_dir)
                in_each_clone(workspace)
            refresh_files(workspace)


def refresh_others(project: Project, store: Store, say: Say, patience: Patience) -> None:
    """After an upgrade, point each other worktree's link at the context that is now its own."""
    from cm_guard.contexts import membership

    for other in membership.worktrees_of(store):
        if other.root != project.root:
            remarks: list[str] = []
            with _reported(other, say), locked(other, say=remarks.append, patience=patience) as its:
                refresh_files(its)
            for remark in remarks:
                say(f"{other.root}: {remark}")


@contextmanager
def _reported(project: Project, say: Say) -> Iterator[None]:
    try:
        yield
    except (CmError, OSError) as error:
        say(f"the brief in {project.root} may be old: {describe(error)}")


def drop_caches(store: Store) -> None:
    """They name the store's folders, and one from format 1 may have had a secret in its name."""
    import shutil

    shutil.rmtree(store.home / layout.SAVED, ignore_errors=True)
    shutil.rmtree(store.home / layout.FINISHED, ignore_errors=True)
    for root in worktrees.registered(store.home):
        with suppress(CmError, OSError):
            if tree := Project.find(root, foreign=True):
                upgrade.take_over(tree, patience=0)
                (tree.git_dir / layout.STATE).unlink()
