"""Undoing a context's last save, whoever made it. Later changes to other lines stay."""

from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.notes import markdown, merge
from cm_guard.notes.document import Document
from cm_guard.store import Store, disk, edits, history, saving
from cm_guard.store.context import Context
from cm_guard.store.disk import Texts

# A save's subject ends with this and the save that it undid, so the next undo goes further back.
_UNDID = "undid "
_DIGITS = 7
_MOST_SAVES = 200


def last_save(store: Store, context: Context, commit_of: edits.CommitOf, remarks: list[str]) -> str:
    """Undo the latest save that changed any words and is not undone yet.

    Return the revision that has the context as it was until now.
    """
    with store.locked():
        edits.save_one(store, context, commit_of, remarks)
        saves = history.saves(store, context.folder.parent, context, _MOST_SAVES)
        until_now = store.git.commit("HEAD") or ""
        undone = set()
        for save in saves:
            revision = save.revision[:_DIGITS]
            if (why := save.subject.rpartition(": ")[2]).startswith(_UNDID):
                undone.add(why.removeprefix(_UNDID))
            elif revision not in undone:
                after, before = _around(store, context, save.revision)
                if after and not before and save != saves[-1]:
                    break  # The context moved here, and had its words before.
                if _revert(store, context, after, before, revision, commit_of(context)):
                    return until_now[: len(save.revision)]
    raise CmError(
        f"{context.name} has no save to undo", fix="`cm restore REV` takes any of `cm log`"
    )


def _around(store: Store, context: Context, commit: str) -> tuple[Texts, Texts]:
    """Return a context's files after a save and before it, without the record."""
    sides = (commit, store.git.commit(f"{commit}^"))
    after, before = (saving.committed(store, [context], side)[context] for side in sides)
    return _without_record(after), _without_record(before)


def _revert(
    store: Store, context: Context, after: Texts, before: Texts, revision: str, commit: str | None
) -> bool:
    if layout.CONTEXT in after and layout.CONTEXT not in before:
        before = {layout.CONTEXT: _emptied(Document(after[layout.CONTEXT])).text}

    def reverted(texts: Texts) -> Texts:
        now = _without_record(disk.without_template(texts))
        merged = merge.context(after, now, before)
        if _words(merged) == _words(now):
            return texts
        return {name: text for name, text in texts.items() if name in layout.TABLES} | merged

    return saving.save(store, context, _UNDID + revision, commit, reverted)


def _emptied(note: Document) -> Document:
    return note.without(item for item in note.all_items() if not markdown.heading(item.text))


def _without_record(texts: Texts) -> Texts:
    return {name: text for name, text in texts.items() if name != layout.CONTEXT_RECORD}


def _words(texts: Texts) -> Texts:
    """Finishing or renaming a context changes only its front matter."""
    return {n: Document(text).body for n, text in texts.items() if n not in layout.TABLES}
