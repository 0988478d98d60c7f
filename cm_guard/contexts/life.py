"""Finishing a context and reopening it."""

import shlex
from collections.abc import Callable

from cm_guard.base import layout, rows
from cm_guard.base.errors import CmError
from cm_guard.base.rows import Rows
from cm_guard.contexts.workspace import Workspace
from cm_guard.notes import context as context_text
from cm_guard.store import claims, disk, edits, finished, saving
from cm_guard.store import context as stored
from cm_guard.store.context import Context
from cm_guard.store.finished import Ending

_LASTING_NAMES = ("dev", "develop", "development", "production", "release", "stable", "staging")


def close(workspace: Workspace, context: Context) -> list[str]:
    """Do what `cm done` does, and return what to tell the user."""
    record = context.record()
    if context == workspace.default.context or record.has(claims.DEFAULT):
        raise CmError(
            f"{context.name} is the default context, which holds for every branch",
            fix="name another, or take items out with `cm save --drop`",
        )
    closed = _mark_handoffs(workspace, context, is_done=True)
    said = [f"closed {path}, for you to commit" for path in closed]
    if not context.written:
        return said or [f"nobody has written in {context.name}, so there is nothing to finish"]
    end = finished.ending(record)
    was_closed = end and end.why == finished.CLOSED
    if not was_closed:
        branch = workspace.bindings.branch_of(context)
        tip = branch and workspace.project.commit(f"refs/heads/{branch}")
        known = end or Ending(finished.CLOSED, rows.moment(), tip or "")
        finish(workspace, context, known._replace(why=finished.CLOSED), finished.changed(record))
    if workspace.chosen and workspace.context == context:
        workspace.choose(None)
    is_latest = stored.called(context.folder.parent, context.name) == context
    handle = shlex.quote(context.name if is_latest else context.full_name)
    state = "is finished already" if was_closed else "is finished"
    return [f"{context.name} {state}; `cm switch {handle}` reopens it", *said]


def resume(workspace: Workspace, context: Context, end: Ending) -> None:
    """Reopen a context that the user asks for, and the handoff that `cm done` closed with it."""
    reopen(workspace, context)
    if end.why == finished.CLOSED:
        opened = _mark_handoffs(workspace, context, is_done=False)
        workspace.remarks += [f"reopened {path}, for you to commit" for path in opened]


def _mark_handoffs(workspace: Workspace, context: Context, *, is_done: bool) -> list[str]:
    from cm_guard.memory import handoff

    if context.written and stored.called(workspace.folder, context.name) != context:
        return []  # The handoff of that name is a later branch's.
    names = {context.record().one("branch"), context.name} - {""}
    is_here = context == workspace.own.context
    return handoff.mark(workspace.project, names, is_checked_out=is_here, is_done=is_done)


def finish(workspace: Workspace, context: Context, end: Ending, changed: set[str]) -> None:
    why, status = ("merged", "active") if end.why == finished.ONGOING else ("finished", "done")
    _record(workspace, context, why, status, lambda old: finished.ended(old, end, changed))


def withdraw(workspace: Workspace, context: Context, end: Ending, *, has_branch: bool) -> None:
    """Take back a merge that was undone."""
    why = finished.CLOSED if end.why == finished.CLOSED else finished.DELETED
    finish(workspace, context, Ending(why, rows.moment(), end.tip), set())
    workspace.remarks.append(f"the merge of {context.name} was undone, so it passes nothing on")
    if has_branch and why != finished.CLOSED:
        reopen(workspace, context)


def reopen(workspace: Workspace, context: Context) -> None:
    if end := finished.ending(context.record()):
        now = rows.moment()
        _record(workspace, context, "reopened", "active", lambda old: finished.reopened(old, now))
        if end.why != finished.ONGOING:
            workspace.remarks.append(f"reopened {context.name}")


def is_long_lived(record: Rows) -> bool:
    """Return whether a branch is named as one that lasts, or has gone on after a merge before."""
    return record.one("branch") in _LASTING_NAMES or bool(finished.merged_tip(record))


def _record(
    workspace: Workspace, context: Context, why: str, status: str, change: Callable[[Rows], Rows]
) -> None:
    """Change a context's record, and the `status` that repeats it in the front matter."""

    def changed(texts: disk.Texts) -> disk.Texts:
        if layout.CONTEXT in texts:
            texts[layout.CONTEXT] = context_text.described(
                texts[layout.CONTEXT], {"status": status}
            )
        return texts | {layout.CONTEXT_RECORD: change(context.record()).text}

    store = workspace.store
    with store.locked():
        if edits.is_touched(store, context):
            edits.save_one(store, context, workspace.commit_of, workspace.remarks)
        saving.save(store, context, why, None, changed)
