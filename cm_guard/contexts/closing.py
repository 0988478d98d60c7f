"""`cm done`, which finishes a context together with its handoffs, and taking that back."""

import shlex

from cm_guard.base import rows
from cm_guard.base.errors import CmError
from cm_guard.contexts import life
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import standing
from cm_guard.memory import handoff
from cm_guard.notes.kinds import Note
from cm_guard.store import claims, finished
from cm_guard.store import context as stored
from cm_guard.store.context import Context
from cm_guard.store.finished import Ending


def close(workspace: Workspace, context: Context) -> list[str]:
    """Do what `cm done` does, and return what to tell the user."""
    record = context.record()
    if context == workspace.default.context or record.has(claims.DEFAULT):
        raise CmError(
            f"{context.name} is the default context, which holds for every branch",
            fix="name another, or take items out with `cm save --drop`",
        )
    closed = handoff.mark(workspace.project, _handoffs(workspace, context), is_done=True)
    said = [f"closed {path}, for you to commit" for path in closed]
    if not context.written:
        return said or [f"nobody has written in {context.name}, so there is nothing to finish"]
    end = finished.ending(record)
    was_closed = end and end.why == finished.CLOSED
    if closed or not was_closed:
        branch = workspace.bindings.branch_of(context)
        tip = branch and workspace.project.commit(f"refs/heads/{branch}")
        known = end or Ending(finished.CLOSED, rows.moment(), tip or "")
        end, changed = known._replace(why=finished.CLOSED), finished.changed(record)
        life.finish(workspace, context, end, changed, {standing.digest(path) for path in closed})
    if workspace.chosen and workspace.context == context:
        workspace.choose(None)
    is_latest = stored.called(context.folder.parent, context.name) == context
    handle = shlex.quote(context.name if is_latest else context.full_name)
    state = "is finished already" if was_closed else "is finished"
    return [f"{context.name} {state}; `cm switch {handle}` reopens it", *said]


def resume(workspace: Workspace, context: Context) -> None:
    """Reopen a context that the user asks for, and the handoff that `cm done` closed with it."""
    closed = finished.closed_handoffs(context.record())
    life.reopen(workspace, context)
    own = [note for note in _handoffs(workspace, context) if standing.digest(note.path) in closed]
    opened = handoff.mark(workspace.project, own, is_done=False)
    workspace.remarks += [f"reopened {path}, for you to commit" for path in opened]


def _handoffs(workspace: Workspace, context: Context) -> list[Note]:
    if context.written and stored.called(workspace.folder, context.name) != context:
        return []  # The handoff of that name is a later branch's.
    names = {context.record().one("branch"), context.name} - {""}
    is_here = context == workspace.own.context
    return handoff.of_branch(workspace.project, names, is_checked_out=is_here)
