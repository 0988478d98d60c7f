"""Which branch a handoff belongs to, and whether it is closed."""

from collections.abc import Collection

from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note


def is_closed(handoff: Document) -> bool:
    return handoff.field("status").lower() == "done"


def is_at_root(note: Note) -> bool:
    return "/" not in note.path


def is_named_after(note: Note, names: Collection[str]) -> bool:
    """`pay.md` and `feat-pay.md` are both named after `feat/pay`."""
    stem = note.file.stem
    return any(stem in (name.replace("/", "-"), name.rpartition("/")[2]) for name in names)


def is_of(note: Note, stated: str, names: Collection[str], *, is_checked_out: bool) -> bool:
    """Return whether a handoff is of the branch with these names. `stated` is its `branch`.

    Without that field its file's name says so, and one at the root is every branch's that has it.
    """
    if stated:
        return stated in names
    return is_checked_out if is_at_root(note) else is_named_after(note, names)
