"""Getting a workspace: under the worktree's lock, or only for reading."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from cm_guard.base import context_link
from cm_guard.base.config import Settings
from cm_guard.base.errors import Busy, CmError, describe
from cm_guard.contexts import (
    neighbours,
    state,
    upgrade,
)
from cm_guard.contexts.workspace import Workspace
from cm_guard.git.project import Project
from cm_guard.store import Store

Say = Callable[[str], None]


class Patience(NamedTuple):
    """How many seconds to wait for each lock."""

    worktree: float
    store: float


OF_A_COMMAND, OF_A_HOOK, NO_PATIENCE = Patience(60, 60), Patience(2, 0.5), Patience(0, 0)


@contextmanager
def locked(
    project: Project,
    settings: Settings | None = None,
    *,
    say: Say | None = None,
    patience: Patience = OF_A_COMMAND,
) -> Iterator[Workspace]:
    """Hold a worktree's lock. Once it is free again, `say` gets the remarks for the user."""
    settings = settings or project.settings()
    store = Store(project.store_home, patience.store)
    remarks: list[str] = []
    branch = project.branch
    _prepare(project, store, patience)
    try:
        with state.lock(project.git_dir, patience.worktree):
            project.forget()
            if patience == OF_A_COMMAND and project.branch != branch:
                raise CmError("the branch changed while cm waited", fix="run the command again")
            if not project.is_as_seen:
                _place_clone(project, store, settings, remarks, patience)
            workspace = Workspace(project, settings, store, remarks, may_write=True)
            _take_in_strays(workspace)
            if workspace.has_waiting:
                from cm_guard.contexts import sandbox

                sandbox.take_in(workspace)
            yield workspace
            workspace.may_write = False
    finally:
        if say:
            for remark in remarks:
                say(remark)


@contextmanager
def for_saving(project: Project, say: Say) -> Iterator[Workspace]:
    """Like `locked`, but in a sandbox give a workspace whose saves wait in the worktree."""
    from cm_guard.store import waiting

    if waiting.is_needed(project):
        workspace = unlocked(project)
        yield workspace
        for remark in workspace.remarks:
            say(remark)
    else:
        with locked(project, say=say) as workspace:
            yield workspace


def _prepare(project: Project, store: Store, patience: Patience) -> None:
    """Finish what an upgrade or a crash has left. A read-only store stays as it is."""
    with suppress(OSError):
        upgrade.take_over(project, patience.worktree)
        if patience != OF_A_COMMAND:
            with suppress(Busy):
                store.recover()
        elif store.exists:
            # Waiting here, and not under the worktree's lock, lets a checkout go ahead meanwhile.
            with store.locked():
                pass


def _place_clone(
    project: Project, store: Store, settings: Settings, remarks: list[str], patience: Patience
) -> None:
    from cm_guard.contexts import membership

    try:
        if membership.place(project, store, settings.project or project.label, remarks):
            _refresh_others(project, store, remarks.append, patience)
    except (Busy, OSError):
        if not project.noted_key:
            raise


def _take_in_strays(workspace: Workspace) -> None:
    if context_link.is_blocked(workspace.project.root):
        from cm_guard.contexts import strays

        with suppress(Busy, OSError), workspace.store.locked():
            in_use = workspace.context  # This starts one that a read-only store couldn't.
            shown = workspace.recorded(workspace.record.context) or in_use
            workspace.remarks += strays.take_in(workspace.project, workspace.store, shown)


def unlocked(project: Project) -> Workspace:
    """Return a workspace that only reads, and so works wherever the store can be read."""
    store = Store(project.store_home, patience=0)
    return Workspace(project, project.settings(), store, [], may_write=False)


def _refresh_others(project: Project, store: Store, say: Say, patience: Patience) -> None:
    """After an upgrade, point each other worktree's link at the context that is now its own."""
    from cm_guard.contexts.showing import refresh_files

    for other in neighbours.worktrees_of(store):
        if other.root != project.root:
            remarks: list[str] = []
            with reported(other, say), locked(other, say=remarks.append, patience=patience) as its:
                refresh_files(its)
            for remark in remarks:
                say(f"{other.root}: {remark}")


@contextmanager
def reported(project: Project, say: Say) -> Iterator[None]:
    """Turn a failure to refresh another worktree into a remark."""
    try:
        yield
    except (CmError, OSError) as error:
        say(f"the brief in {project.root} may be old: {describe(error)}")
