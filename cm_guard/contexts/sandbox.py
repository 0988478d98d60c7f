"""Saving from inside an agent's sandbox, and taking that into the store from outside."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cm_guard.base import cache, layout
from cm_guard.base.errors import Busy, CmError
from cm_guard.base.finding import Refused
from cm_guard.contexts import choosing
from cm_guard.contexts.workspace import Workspace
from cm_guard.store import backups, saving, waiting
from cm_guard.store import context as stored
from cm_guard.store.context import Context
from cm_guard.store.disk import Texts

WAITS = "the store is read-only here, so the save waits in the worktree for the next hook outside"
# In seconds. A folder that has had no manifest for so long belongs to a save that was killed.
_ABANDONED = 600


def _branch(workspace: Workspace) -> str:
    return stored.safe_name(workspace.branch or "")


def save(workspace: Workspace, why: str, change: Callable[[Texts], Texts]) -> bool:
    """Leave a change of the context in use in the worktree. Return whether anything differs."""
    context = workspace.context
    before = waiting.texts(context.file.parent) | {layout.CONTEXT: workspace.text()}
    # An edit by hand that holds a secret must not be copied either.
    saving.gate(context, before)
    after = change(dict(before))
    saving.gate(context, after)
    if after == before:
        return False
    folder = context.tracked_as if Context(context.folder).exists else ""
    commit = workspace.commit_of(context) or ""
    save = waiting.Save(folder, _branch(workspace), commit, why, before)
    waiting.put(workspace.project, save, after)
    workspace.remarks.append(WAITS)
    return True


def take_in(workspace: Workspace) -> None:
    """Commit the saves that wait, in order. With a busy or read-only store they go on waiting."""
    project = workspace.project
    if waiting.is_needed(project):
        return
    with suppress(Busy, OSError):
        for folder in waiting.folders(project):
            if folder.name == waiting.CAPTURES:
                from cm_guard.recall.capture.storage import Storage

                Storage(project, workspace.settings.capture_days).take_in(folder)
            elif (folder / waiting.MANIFEST).exists():
                with workspace.store.locked():
                    _take_in_one(workspace, folder)
            elif time.time() - folder.stat().st_mtime > _ABANDONED:
                waiting.remove(folder)
        waiting.prune(project)


def _take_in_one(workspace: Workspace, folder: Path) -> None:
    """After a kill this is done again, and the merge then finds nothing new."""
    from cm_guard.notes import merge

    after = waiting.texts(folder)
    try:
        save = waiting.read(folder)
        context = _target(workspace, save)
        if layout.CONTEXT not in after:
            raise CmError(f"its {layout.CONTEXT} is gone", fix="save it again")
        saving.gate(context, after)
    except (Refused, CmError) as error:
        why = error.problem if isinstance(error, CmError) else "it holds a secret"
        home = workspace.store.home
        kept = [backups.keep(home, name, cache.content(folder / name)) for name in after]
        where = f"; its text is kept as {kept[0]}" if kept else ""
        workspace.remarks.append(f"a save from a sandbox was not taken in, as {why}{where}")
        waiting.remove(folder)
        return

    def merged(texts: Texts) -> Texts:
        ours = {name: texts[name] for name in waiting.FILES if name in texts}
        both = merge.context(save.before, ours, after)
        return texts | {name: both[name] for name in waiting.FILES if name in both}

    commit = save.commit if re.fullmatch("[0-9a-f]{40,64}", save.commit) else None
    try:
        saving.save(workspace.store, context, " ".join(save.why.split()), commit, merged)
    except Busy:
        raise
    except (Refused, CmError):
        workspace.remarks.append(
            f"a save from a sandbox waits until `cm save` accepts the edits of {context.name}"
        )
        return
    waiting.remove(folder)


def _target(workspace: Workspace, save: waiting.Save) -> Context:
    """Return the context that a save was made in, whatever has been checked out since."""
    context = workspace.recorded(save.context)
    if context and context.exists:
        is_chosen = context == workspace.recorded(workspace.record.context)
        if context.folder.parent != workspace.folder and not is_chosen:
            raise CmError("it is for another project", fix="save it there")
        return context
    if save.branch == _branch(workspace):
        return workspace.own.context
    if save.branch and workspace.project.commit(f"refs/heads/{save.branch}"):
        return workspace.choice_for(save.branch).context
    name = stored.safe_name(save.branch) or "detached"
    return workspace.started(choosing.for_name(workspace.bindings, name)).context
