"""Finishing a context and reopening it."""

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


def close(workspace: Workspace, context: Context) -> list[str]:
    """Do what `cm done` does, and return what to tell the user."""
    from cm_guard.memory import handoff

    record = context.record()
    if context == workspace.default.context or record.has(claims.DEFAULT):
        raise CmError(
            f"{context.name} is the default context, which holds for every branch",
            fix="name another, or take items out with `cm save --drop`",
        )
    names = {record.one("branch"), context.name} - {""}
    # An earlier context of this name must leave the present branch's handoff alone.
    is_latest = stored.called(workspace.folder, context.name) == context or not context.written
    is_here = context == workspace.own.context
    closed = handoff.close(workspace.project, names, is_checked_out=is_here) if is_latest else []
    said = [f"closed {path}, for you to commit" for path in closed]
    if not context.written:
        return said or [f"nobody has written in {context.name}, so there is nothing to finish"]
    end = finished.ending(record)
    if not end or end.why != finished.CLOSED:
        branch = workspace.bindings.branch_of(context)
        tip = branch and workspace.project.commit(f"refs/heads/{branch}")
        known = end or Ending(finished.CLOSED, rows.moment(), tip or "")
        finish(workspace, context, known._replace(why=finished.CLOSED), finished.changed(record))
    if workspace.chosen and workspace.context == context:
        workspace.choose(None)
    return [f"{context.name} is finished; `cm switch` with its name reopens it", *said]


def finish(workspace: Workspace, context: Context, end: Ending, changed: set[str]) -> None:
    _record(workspace, context, "finished", "done", lambda old: finished.ended(old, end, changed))


def withdraw(workspace: Workspace, context: Context, end: Ending, *, has_branch: bool) -> None:
    """Take back a merge that was undone."""
    why = finished.DELETED if end.why == finished.MERGED else end.why
    finish(workspace, context, Ending(why, rows.moment(), end.tip), set())
    workspace.remarks.append(f"the merge of {context.name} was undone, so it passes nothing on")
    if has_branch and why != finished.CLOSED:
        reopen(workspace, context)


def reopen(workspace: Workspace, context: Context) -> None:
    if finished.ending(context.record()):
        now = rows.moment()
        _record(workspace, context, "reopened", "active", lambda old: finished.reopened(old, now))
        workspace.remarks.append(f"reopened {context.name}")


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
