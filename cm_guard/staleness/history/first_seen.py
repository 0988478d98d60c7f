"""Dating uncommitted lines by the first edit in which cm saw them, so that a later renews none."""

from contextlib import suppress

from cm_guard.base import layout, records
from cm_guard.base.content_cache import digest
from cm_guard.git.project import Project
from cm_guard.notes import origins
from cm_guard.notes.kinds import Note
from cm_guard.notes.origins import Origin
from cm_guard.staleness.parsed_note import ParsedNote


def origins_of(project: Project, parsed: ParsedNote) -> dict[str, Origin]:
    """Without `cm init` nothing is recorded, and each line dates from the file's last edit."""
    place = project.git_dir / layout.FIRST_SEEN / digest(parsed.note.path)
    kept = records.read(place, dict, fix="delete it")
    lines, table = parsed.document.lines, kept.get("table", "")
    if (version := digest(*lines)) != kept.get("version"):
        now = origins.name_ids(lines)
        gone = {own: names for own, names in kept.get("names", {}).items() if own not in now}
        table = origins.renewed(table, gone, lines, last_edit(parsed.note))
        if project.in_use:
            with suppress(OSError):
                records.write(place, {"version": version, "names": now, "table": table})
    return origins.parse(table)


def last_edit(note: Note) -> Origin:
    return Origin("", int(note.file.stat().st_mtime))
