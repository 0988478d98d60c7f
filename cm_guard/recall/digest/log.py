"""Logs, builds, linters and tables, and any output of no other kind."""

from collections.abc import Sequence

from cm_guard.recall.digest import page, places, shapes, table
from cm_guard.recall.digest.page import Entry, Layout, Line, Section
from cm_guard.recall.digest.trouble import Level

_FEW_ERRORS = 5


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    end = [line for line in sorted([*out[-9:], *err[-9:]]) if any(map(str.isalnum, line.text))]
    tabled, shown = table.read(out)
    # Each stream is read alone, since a line of one can land inside a message of the other.
    found = [*places.entries([line for line in out if line not in shown]), *places.entries(err)]
    errors, warnings, others = sections(found)
    # The room that a few errors leave goes to the warnings, not to their notes.
    warnings = warnings._replace(vital=sum(row.lines > 0 for row in errors.rows) <= _FEW_ERRORS)
    return [[*tabled, errors, warnings, others, page.last_lines("Last lines", end, 2)]]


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
