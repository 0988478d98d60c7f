"""Finishing a context and reopening it."""

from collections.abc import Callable, Iterable

from cm_guard.base import layout, rows
from cm_guard.base.rows import Rows
from cm_guard.contexts.workspace import Workspace
from cm_guard.notes import context as context_text
from cm_guard.store import disk, edits, finished, saving
from cm_guard.store.context import Context
from cm_guard.store.finished import Ending

_LASTING_NAMES = ("dev", "develop", "development", "production", "release", "stable", "staging")


def finish(
    workspace: Workspace,
    context: Context,
    end: Ending,
    changed: set[str],
    closed: Iterable[str] = (),
) -> None:
    """`changed` has the digests of the work's files, and `closed` of the handoffs that end too."""
    why, status = ("merged", "active") if end.why == finished.ONGOING else ("finished", "done")
    _record(workspace, context, why, status, lambda old: finished.ended(old, end, changed, closed))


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
