"""Collecting the pieces of a brief from the contexts and from `memory/`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from cm_guard import secrets
from cm_guard.base import files, layout
from cm_guard.base.errors import CmError
from cm_guard.brief import pieces, team
from cm_guard.brief.pieces import RULES, Piece
from cm_guard.brief.task import ARCHIVE, of_context
from cm_guard.memory import folder
from cm_guard.memory.work import Work
from cm_guard.notes import private, terms
from cm_guard.notes.kinds import Note

# A note, and those of its pieces that load.
_Loaded = tuple[Note, list[Piece]]
# Given notes, returns why each stale line is stale, by the note's path and the line's number.
StaleLines = Callable[[Sequence[Note]], dict[str, dict[int, str]]]


class Gathered(NamedTuple):
    pieces: list[Piece]
    context: str  # its text
    archived: bool
    unloaded: list[str]
    unreadable: list[str]


def notes(
    work: Work, stale_lines: StaleLines, task: str, load: Sequence[str], *, every_rule: bool
) -> Gathered:
    context = work.context
    own = context.note()
    memory, unreadable = folder.for_a_brief(work.project)
    archive = _text(context.folder / layout.ARCHIVE, ARCHIVE, unreadable)
    current = of_context(own.text, archive, work.settings.summary_overlap)

    names = {context.name, work.branch or context.name}
    about = " ".join([task, *names, *(p.text for p in current if p.section == "goal")])
    names |= {name.rpartition("/")[2] for name in names}
    paths = {path for name in load for path in team.named(memory, name)}
    wanted = team.Wanted(terms.of(about), task, names, load=paths, every_rule=every_rule)

    inherited = [_inherited(work, current, unreadable)] if work.default != context else []
    said = current + [piece for _, found in inherited for piece in found]
    loaded: list[_Loaded] = []
    unloaded = []
    for note in sorted(memory, key=lambda note: note.kind == "handoff"):
        found, holds_more = team.select(note, wanted)
        if note.kind == "handoff":
            # One that was made from this context repeats much of it.
            found = pieces.without_repeats(found, said)
        loaded.append((note, found))
        if holds_more:
            unloaded.append(note.path)
    loaded += [*inherited, (own, current)]
    every = _private_rules(work, unreadable) + _marked(stale_lines, loaded)
    return Gathered(every, own.text, bool(archive), unloaded, unreadable)


def _inherited(work: Work, current: list[Piece], unreadable: list[str]) -> _Loaded:
    """Return the constraints of the project's default context, which hold on every branch."""
    default = work.default
    text = _text(default.file, f"context {default.name}", unreadable)
    found = [
        piece._replace(heading="Project constraints", keep="all", section=None)
        for piece in pieces.read(text, RULES, "")
        if piece.section == "constraints"
    ]
    own = [piece for piece in current if piece.section == "constraints"]
    note = Note(str(default.file), default.file, "context", text)
    return note, pieces.without_repeats(found, own)


def _private_rules(work: Work, unreadable: list[str]) -> list[Piece]:
    """They are few and the user's own, so all load."""
    found = []
    for scope, file in private.by_scope(work.default.folder.parent).items():
        text = _text(file, str(file), unreadable)
        entries = (piece for piece in pieces.read(text, RULES, str(file)) if piece.lines)
        heading = "The user's rules" + (" for this project" if scope == "local" else "")
        found += [piece._replace(heading=heading, section=None) for piece in entries]
    return found


def _text(file: Path, name: str, unreadable: list[str]) -> str:
    try:
        return files.read_or_empty(file)
    except CmError:
        unreadable.append(name)
        return ""


def _marked(stale_lines: StaleLines, loaded: list[_Loaded]) -> list[Piece]:
    loaded = [(note, found) for note, found in loaded if found]
    stale = stale_lines([note for note, _ in loaded])
    marked = []
    for note, found in loaded:
        marks = stale.get(note.path, {})
        for piece in found:
            reasons = dict.fromkeys(marks[n + 1] for n in piece.lines if n + 1 in marks)
            mark = " ".join(secrets.redact("; ".join(reasons)).split()) if reasons else ""
            marked.append(piece._replace(stale=mark) if mark else piece)
    return marked
