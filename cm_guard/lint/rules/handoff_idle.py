"""An open handoff that nobody has updated or answered for two weeks."""

import re
import time
from collections.abc import Iterator

from cm_guard.base.layout import HANDOFFS
from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note

_IDLE_DAYS = 14


def check(facts: Facts) -> Iterator[Flaw]:
    for note, activity in facts.activity.items():
        # Moving a handoff, or committing it late, doesn't make it newer than it says it is.
        since = _stated_day(facts.notes[note]) or _day(activity.written)
        last = max(since, _day(activity.changed))
        if _is_old(last) and _is_old(activity.answered):
            fix = "update it, set `status: done`, or run `cm ack {note}`"
            yield Flaw(note.path, None, f"nobody has updated this open handoff since {last}", fix)


def may_be_idle(note: Note, document: Document) -> bool:
    """Tell whether a note's history is worth reading."""
    return note.path.startswith(HANDOFFS) and _is_old(_stated_day(document))


def _is_old(day: str) -> bool:
    return day <= _day(time.time() - _IDLE_DAYS * 86400)


def _stated_day(document: Document) -> str:
    day = re.match(r"\d{4}-\d\d-\d\d", document.field("updated"))
    return day[0] if day else ""


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))


RULE = Rule("handoff-idle", "review", check)
