"""Answers of "still true". They name no commit, so they work before one and after a rebase."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import files, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.notes.kinds import Note


class Ack(NamedTuple):
    """`line` identifies a line by its words. `state` is what an answer to a review was given for.

    An entry with only a note and a date says that someone looked at the whole note.
    """

    note: str
    line: str = ""
    reference: str = ""
    state: str = ""
    date: str = ""


@cache  # The notes of a project share one file.
def _parse(name: str, text: str) -> list[Ack]:
    rows = [row for row in files.without_bom(text).splitlines() if re.match(r"\s*[^#\s]", row)]
    if not rows:
        return []

    import json

    try:
        # What cm writes is JSON too, which is far quicker to load.
        entries: object = [json.loads(row.removeprefix("- ")) for row in rows]
    except ValueError:
        entries = _yaml(text)
    if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
        raise CmError(f"{name} is not a list of answers", fix="correct it, or delete it")
    return [Ack(*(str(entry.get(field, "")) for field in Ack._fields)) for entry in entries]


def _yaml(text: str) -> object:
    import yaml

    try:
        return yaml.load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None


def render(acks: Iterable[Ack]) -> str:
    """Return one sorted line for each entry, so that two people's answers merge."""
    import json

    entries = (
        {key: value for key, value in ack._asdict().items() if value} for ack in sorted(acks)
    )
    return "".join(f"- {json.dumps(entry, ensure_ascii=False)}\n" for entry in entries)


def ack_name(note: Note) -> str:
    from cm_guard import secrets

    return layout.CONTEXT if note.kind == "context" else secrets.redact(note.path)


def ack_file(project: Project, note: Note) -> Path | None:
    """Return the file with a note's answers, if there is one."""
    if note.kind == "context":
        return note.file.with_name(layout.ACKS)
    return paths.readable(project.root, layout.PROJECT_ACKS)


def answers(project: Project, note: Note) -> set[Ack]:
    """Return a note's answers, undated. One for a note that is gone follows its line here."""
    if not (given := read_acks(ack_file(project, note))):
        return set()
    name = ack_name(note)
    return {
        ack._replace(note=name, date="")
        for ack in given
        if ack.note == name or not os.path.lexists(project.root / ack.note)
    }


def is_among(answer: Ack, given: set[Ack]) -> bool:
    """An answer without a state holds whatever the code does next."""
    return not given.isdisjoint([answer, answer._replace(state="")])


def read_acks(file: Path | None) -> list[Ack]:
    return list(_parse(str(file), files.read_or_empty(file)))
