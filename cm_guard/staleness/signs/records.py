"""Lines that tell of their own day, in a note or a section that doesn't call itself a log."""

import re

from cm_guard.notes import markdown
from cm_guard.staleness.history.line_origin import when_written
from cm_guard.staleness.reading import past_work, purpose
from cm_guard.staleness.signs.case import Case

_REPORTS = r"[\W\d]*(?:Removed |Deleted |(?i:problem|issue|error|bug|root cause)\**:)"
# A note whose headings came in this many commits is kept by adding entries.
_ENTRIES = 3


def _is_plan_or_report(case: Case) -> bool:
    """As in "Problem: `a.py` imports `b.py`"."""
    return purpose.is_plan(case.note.note) or bool(re.match(_REPORTS, case.passage.text))


def _is_of_another_day(case: Case) -> bool:
    return purpose.is_record(case.note.note, case.note.document)


def _is_part_of_finished_work(case: Case) -> bool:
    """The words that lead into its list, or an item that it is nested in, say so."""
    if case.note.note.kind != "note":
        return False
    above = [case.passage.lead, *filter(markdown.bullet_of, case.note.lines_above(case.claim.line))]
    return any(map(past_work.tells_of_finished_work, above))


def _is_an_earlier_entry(case: Case) -> bool:
    """The note tracks work by adding sections, and had a later one when the code changed."""
    note = case.note
    if not note.tracks_work or note.note.kind == "context":
        return False
    if past_work.is_of_the_present(case.passage.headings[1:]):
        return False
    path, line = case.claim.note, case.claim.line
    headings = [p.line for p in note.passages if not p.fenced and markdown.heading(p.text)]
    dates = when_written(case.branch, ((path, n) for n in (line, *headings)))
    added_at = {dates[path, n].position for n in headings}
    entries = sorted(position for position in added_at if position >= case.broken_at)
    # What the note began with is its frame, and no entry.
    return len(entries) >= _ENTRIES and entries[0] < dates[path, line].position < entries[-1]


SILENCE = (_is_plan_or_report,)
DOUBT = (_is_of_another_day, _is_part_of_finished_work, _is_an_earlier_entry)
