"""The refreshes that hooks and commands ask for. Each takes the locks that it needs."""

from collections.abc import Callable
from contextlib import suppress

from cm_guard.base import layout, twins
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Result
from cm_guard.contexts import keeping, neighbours, upgrade
from cm_guard.contexts.locking import NO_PATIENCE, OF_A_HOOK, Say, locked, reported, unlocked
from cm_guard.contexts.showing import refresh_files
from cm_guard.contexts.state import Record
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import quick
from cm_guard.git.project import Project
from cm_guard.store import Store, waiting, worktrees


def take_in_from_others(project: Project, say: Say | None) -> None:
    """Save what `git worktree remove` would lose of the clone's other worktrees, or has taken."""
    if (project.common_dir / twins.OF_LINKED).exists():
        from cm_guard.contexts import taken

        rescued: list[str] = []
        with suppress(CmError, OSError):  # What is left waits for the next time.
            taken.from_removed_worktrees(project, rescued)
        if say:
            for remark in rescued:
                say(remark)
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
    upgrade.take_over_store(store.home)
    clones = set()
    for project in neighbours.worktrees_of(store):
        with reported(project, say), locked(project, say=say) as workspace:
            if in_each_clone and project.common_dir not in clones:
                clones.add(project.common_dir)
                in_each_clone(workspace)
            refresh_files(workspace)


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
