"""The store's earlier saves, and bringing one back."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.notes.document import Document
from cm_guard.store import Store, edits, moving, saving
from cm_guard.store.context import Context


class Save(NamedTuple):
    revision: str
    time: int
    subject: str


def saves(store: Store, folder: Path, most: int) -> list[Save]:
    """Return the latest saves of a context's or a project's folder, from every machine."""
    if not store.exists:
        return []
    options = ("-z", "--no-merges", "--full-history", "--no-show-signature", "--format=%h %ct %s")
    rows = store.repository.log(*options, "HEAD", "--", folder, max_count=most).split("\0")[:-1]
    fields = (row.split(" ", 2) for row in rows)
    return [Save(revision, int(time), subject) for revision, time, subject in fields]


def resolve(store: Store, revision: str) -> str:
    if store.exists and (commit := store.git.commit(revision)):
        return commit
    raise CmError(f"there is no save {revision}", fix="take one from `cm log`")


def changed_by(store: Store, commit: str) -> list[Context]:
    listed = store.repository.diff_tree(
        "-r", "-z", "--root", "--name-only", "--no-commit-id", commit
    )
    return moving.contexts_among(store, listed.split("\0"))


def restore(
    store: Store,
    context: Context,
    commit: str,
    commit_of: Callable[[Context], str | None],
    remarks: list[str],
) -> bool:
    """Save a context as a commit had it, or as it was before that commit deleted it."""
    with store.locked():
        for revision in (commit, f"{commit}^"):
            texts = saving.committed(store, [context], revision)[context]
            if (text := texts[layout.CONTEXT]) is not None:
                break
        else:
            raise CmError(f"that save has no context {context.name}", fix="see `cm log`")
        # What is on disk gets a save of its own, so that this can be undone too.
        edits.save_one(store, context, commit_of, remarks)
        then = Document(text)
        if context.written and then.field("branch") != context.field("branch"):
            texts[layout.CONTEXT] = then.with_field("branch", context.field("branch")).text
        return saving.save(store, context, f"restored {commit[:7]}", commit_of(context), texts)
