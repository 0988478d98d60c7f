"""Finished contexts: what their records say, and an index that spares reading them all."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cm_guard.base import atomic, cache, layout
from cm_guard.base.rows import Rows
from cm_guard.git import quick
from cm_guard.git.project import Project
from cm_guard.notes import ownership
from cm_guard.notes.document import Document
from cm_guard.notes.headings import PASSED_ON
from cm_guard.notes.kinds import Note
from cm_guard.store import claims
from cm_guard.store import context as stored
from cm_guard.store.context import Context

# Why a context is finished. The last stands for `cm done`.
MERGED, DELETED, CLOSED = "merged", "deleted", "closed"
# A long-lived branch is merged. Its decisions are passed on, but its context stays open.
ONGOING = "ongoing"
_DONE, _CHANGED, _HANDOFF, _REOPENED = "done", "changed", "handoff", "reopened"
_MOST_CHANGED = 200


class Ending(NamedTuple):
    """A record's `done` row."""

    why: str
    time: int  # in milliseconds
    tip: str = ""  # the branch's last commit
    landing: str = ""  # the commit that merged it; without one, its decisions are not passed on
    into: str = ""  # the folder of the context whose branch got it, unless that is the default


class Entry(NamedTuple):
    """A finished context in the index. Only merged work has more than a name and a branch."""

    name: str
    branch: str
    time: int
    landing: str
    into: str
    is_over: bool
    changed: str = ""  # the digests of its files, with spaces between
    goal: str = ""  # in lower case, like the next
    decided: str = ""  # its constraints and decisions


def ending(record: Rows) -> Ending | None:
    """Return how a context ended, if it has. Two machines may each have left a row."""
    rows = (row for row in record.all(_DONE) if len(row) > 4 and row[1].isdecimal())
    endings = (Ending(row[0], int(row[1]), *row[2:5]) for row in rows)
    times = [int(row[0]) for row in record.all(_REOPENED) if row and row[0].isdecimal()]
    later = [end for end in endings if end.time > max(times, default=0)]
    return max(later, key=lambda end: (bool(end.landing), end.time), default=None)


def over(record: Rows) -> Ending | None:
    """Return a context's ending, unless its branch lives on."""
    end = ending(record)
    return end if end and end.why != ONGOING else None


def described(end: Ending) -> str:
    if end.landing:
        return "done, merged"
    return "done, branch deleted" if end.why == DELETED else "done"


def ended(record: Rows, end: Ending, files: Iterable[str], closed: Iterable[str]) -> Rows:
    record = record.minus(_DONE).minus(_CHANGED).minus(_REOPENED)
    for handoff in sorted(closed):
        record = record.plus(_HANDOFF, handoff)
    record = record.plus(_DONE, end.why, str(end.time), end.tip, end.landing, end.into)
    digests = sorted(files)[:_MOST_CHANGED]
    return record.plus(_CHANGED, *digests) if digests else record


def changed(record: Rows) -> set[str]:
    return {digest for row in record.all(_CHANGED) for digest in row}


def closed_handoffs(record: Rows) -> set[str]:
    return {digest for row in record.all(_HANDOFF) for digest in row}


def reopened(record: Rows, time: int) -> Rows:
    end = ending(record)
    merge = (end.landing, end.tip) if end and end.landing else ("", "")
    record = record.minus(_DONE).minus(_CHANGED).minus(_HANDOFF)
    return record.minus(_REOPENED).plus(_REOPENED, str(time), *merge)


def merged_tip(record: Rows) -> str:
    """Return the last commit that was merged before the work went on, if any was."""
    return next((row[2] for row in record.all(_REOPENED) if row[2:] and row[2].isalnum()), "")


def was_reopened_after(record: Rows, landing: str) -> bool:
    """Return whether the work went on after this merge, which must not finish it again."""
    return any(row[1:2] == (landing,) for row in record.all(_REOPENED))


def summary_file(project_folder: Path) -> Path:
    """Return a file that changes with the index. It lists each landing and each file's digest."""
    return project_folder.parent.parent / layout.FINISHED / f"{project_folder.name}.merged"


def index(project_folder: Path) -> dict[str, Entry]:
    """Return a project's finished and merged contexts, by the names of their folders."""
    git_dir = f"{project_folder.parent.parent}/.git"
    try:
        _, head = quick.position(git_dir, git_dir)
    except LookupError:
        return {}  # Nothing was ever saved.
    summary = summary_file(project_folder)
    file = summary.with_suffix(".index")
    kept = cache.load(file)
    if kept.get("by") != cache.installation() or not summary.exists():
        kept = {"by": cache.installation(), "stamps": {}, "entries": {}}
    if kept.get("head") != head:
        before, kept = kept, _renewed(project_folder, kept) | {"head": head}
        with suppress(OSError):  # The store may be read-only.
            if kept["entries"] != before["entries"] or "head" not in before:
                _write_summary(summary, kept["entries"])
            cache.dump(file, kept)
    return {name: Entry(*fields) for name, fields in kept["entries"].items()}


def those_over(project_folder: Path) -> dict[str, Entry]:
    return {name: entry for name, entry in index(project_folder).items() if entry.is_over}


def without_handoffs(project: Project, notes: Sequence[Note]) -> list[Note]:
    """Leave out the handoffs of finished branches. Only `cm done` edits those tracked files."""
    if not any(note.kind == "handoff" for note in notes):
        return list(notes)
    folder = project.contexts_folder
    entries = those_over(folder)
    branches = {entry.branch for entry in entries.values()} - {""}

    latest: dict[str, Context] = {}

    def is_over(note: Note) -> bool:
        stated = Document(note.text).field("branch")

        def is_owner(branch: str) -> bool:
            return ownership.is_of(note, stated, [branch], is_checked_out=False)

        if not any(map(is_owner, branches)):
            return False
        if not latest:
            latest.update(_latest_by_branch(folder))
        # Both `feat/pay` and `fix/pay` may own `pay.md`.
        owners = [context for branch, context in latest.items() if is_owner(branch)]
        return bool(owners) and all(context.folder.name in entries for context in owners)

    return [note for note in notes if not (branches and note.kind == "handoff" and is_over(note))]


def _latest_by_branch(project_folder: Path) -> dict[str, Context]:
    records = stored.records(project_folder)
    in_order = sorted(records, key=lambda context: claims.latest(records[context]))
    return {records[context].one("branch"): context for context in in_order}


def _renewed(folder: Path, kept: dict[str, Any]) -> dict[str, Any]:
    # Each save and each sync renames files in a context's folder, which changes its stamp.
    names = sorted(os.listdir(folder)) if folder.is_dir() else []
    stamps = {name: cache.stamp(f"{folder}/{name}") for name in names}
    entries = {}
    for name in names:
        if stamps[name] == kept["stamps"].get(name):
            entry = kept["entries"].get(name)
        else:
            entry = _entry(folder, name)
        if entry:
            entries[name] = tuple(entry)
    return kept | {"stamps": stamps, "entries": entries}


def _entry(folder: Path, name: str) -> Entry | None:
    if f"{_DONE}\t".encode() not in cache.content(f"{folder}/{name}/{layout.CONTEXT_RECORD}"):
        return None
    context = Context(folder / name)
    record = context.record()
    if not (end := ending(record)) or not context.exists:
        return None
    is_over = end.why != ONGOING
    entry = Entry(context.name, record.one("branch"), end.time, end.landing, end.into, is_over)
    if not end.landing:
        return entry
    from cm_guard import secrets

    note = Document(secrets.redact(context.peek()))
    return entry._replace(
        changed=" ".join(sorted(changed(record))),
        goal=" ".join(item.text for item in note.items("goal")).lower(),
        decided="\n".join(item.text for key in PASSED_ON for item in note.items(key)).lower(),
    )


def _write_summary(file: Path, entries: dict[str, Any]) -> None:
    merged = [entry for fields in entries.values() if (entry := Entry(*fields)).decided]
    words = {word for entry in merged for word in (entry.landing, *entry.changed.split())}
    atomic.write(file, " ".join(["", *words, ""]), sync=False)
