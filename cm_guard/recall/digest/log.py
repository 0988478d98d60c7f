"""Logs, builds, linters and tables, and any output of no other kind."""

from collections.abc import Sequence

from cm_guard.recall.digest import page, places, shapes, table
from cm_guard.recall.digest.page import Entry, Layout, Line, Section
from cm_guard.recall.digest.trouble import Level

_FEW_ERRORS = 5


def layouts(out: Sequence[Line], err: Sequence[Line], *, succeeded: bool = False) -> list[Layout]:
    end = [line for line in sorted([*out[-9:], *err[-9:]]) if any(map(str.isalnum, line.text))]
    tabled, shown = table.read(out)
    # Each stream is read alone, since a line of one can land inside a message of the other.
    found = list(places.entries([line for line in out if line not in shown]))
    # Help, history and listings speak of errors too, so after a success those words are no report.
    passing = {entry for entry in found if succeeded and _only_mentions(entry)}
    found = [entry for entry in found if entry not in passing] if passing else found
    errors, warnings, others = sections([*found, *places.entries(err)])
    mentions = Section("Lines that mention trouble", shapes.rows(passing), vital=True)
    # The room that a few errors leave goes to the warnings, not to their notes.
    warnings = warnings._replace(vital=sum(row.lines > 0 for row in errors.rows) <= _FEW_ERRORS)
    return [[*tabled, errors, mentions, warnings, others, page.last_lines("Last lines", end, 2)]]


def _only_mentions(entry: Entry) -> bool:
    return entry.level == Level.LIKELY and entry.place[:1] in ("", "[")


def beside(others: Sequence[Line], data: Layout) -> Layout:
    """Return the sections of a kind of data, with those of the lines that aren't data."""
    errors, *rest = sections(list(places.entries(others)))
    return [errors, *data, *rest]


def sections(found: Sequence[Entry]) -> list[Section]:
    """Words only decide the order. A rare line is shown whatever it says."""
    errors = shapes.rows(entry for entry in found if entry.level < Level.WARNING)
    warnings = shapes.rows(entry for entry in found if entry.level == Level.WARNING)
    others = shapes.rows(entry for entry in found if entry.level == Level.PLAIN)
    return [
        Section("Possible errors", errors, vital=True),
        Section("Warnings", warnings),
        Section("Other lines", others),
    ]
