"""Answers of "still true". They name no commit, so they work before one and after a rebase."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cm_guard.base.errors import CmError


class Ack(NamedTuple):
    """`line` identifies a line by its words. `state` is what an answer to a review was given for.

    An entry with only a note and a date says that someone looked at the whole note.
    """

    note: str
    line: str = ""
    reference: str = ""
    state: str = ""
    date: str = ""


def parse(name: str, text: str) -> list[Ack]:
    rows = [row for row in text.lstrip("\ufeff").splitlines() if re.match(r"\s*[^#\s]", row)]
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
