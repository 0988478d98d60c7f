"""What a lint rule is, what it is given and what it returns."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from cm_guard.base.config import Settings
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note


class Activity(NamedTuple):
    written: float  # when the note was last added, moved or edited
    changed: float  # when it was last edited, or 0
    answered: str  # the day of its last `cm ack`, or ""


class Facts(NamedTuple):
    notes: dict[Note, Document]  # all but the handoffs that are done
    handoffs: dict[str, Document]  # the team's open ones by path, redacted
    activity: dict[Note, Activity]  # of the handoffs that may be idle
    settings: Settings


class Flaw(NamedTuple):
    path: str
    line: int | None
    message: str
    fix: str  # as `Finding.with_fix` takes it
    level: Literal["review"] | None = None  # if it is less than its rule's


class Rule(NamedTuple):
    id: str
    level: Literal["error", "review"]
    check: Callable[[Facts], Iterator[Flaw]]
