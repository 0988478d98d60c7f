"""A note, and its kind."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from cm_guard.notes import names

# The stale rules import this inside a commit, and `pathlib` is slow to load.
if TYPE_CHECKING:
    from pathlib import Path

# "other" is a guarded file that is no note, and is read for secrets only.
Kind = Literal["context", "handoff", "note", "other"]


class Note(NamedTuple):
    """`path` is how reports name it: from the project's root, or in full for a context."""

    path: str
    file: "Path"
    kind: Kind
    text: str


def kind_of(path: str) -> Kind:
    """Return the kind of a note that lives in a project."""
    return "handoff" if names.is_handoff(path) else "note"


def only_notes(guarded: Iterable[Note]) -> list[Note]:
    return [note for note in guarded if note.kind != "other"]
