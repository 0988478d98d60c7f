"""Collecting the pieces of a brief from the contexts and from `memory/`."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import context_link, files, layout
from cm_guard.base.errors import CmError
from cm_guard.brief import handoffs, merged, pieces, team
from cm_guard.brief.pieces import MEMORY, RULES, Piece
from cm_guard.brief.task import of_context
from cm_guard.git import merges
from cm_guard.git.standing import BranchCommits
from cm_guard.memory import folder
from cm_guard.memory.work import Work
from cm_guard.notes import private, terms
from cm_guard.notes.headings import PASSED_ON
from cm_guard.notes.kinds import Note
from cm_guard.reports import safe
from cm_guard.store import finished
from cm_guard.store.context import Context

# A note, and those of its pieces that load.
_Loaded = tuple[Note, list[Piece]]
# Given notes, returns why each stale line is stale, by the note's path and the line's number.
StaleLines = Callable[[Sequence[Note]], dict[str, dict[int, str]]]


class Gathered(NamedTuple):
    pieces: list[Piece]
    context: str  # its text
    place: str  # where the agent finds its folder
    archived: bool
    unloaded: list[str]
    unreadable: list[str]
    standing: BranchCommits
    watched: str


def notes(
    work: Work, stale_lines: StaleLines, task: str, load: Sequence[str], *, every_rule: bool
) -> Gathered:
    context = work.context
    own = context.note()
    memory, unreadable = folder.for_a_brief(work.project)
    place = context_link.name_for(work.project.root, context.folder)
    archive = _text(context.folder / layout.ARCHIVE, f"{place}/{layout.ARCHIVE}", unreadable)
    current = of_context(own.text, archive, work.settings.summary_overlap)

    names = {context.name, work.branch or context.name}
    about = " ".join([task, *names, *(p.text for p in current if p.section == "goal")])
    names |= {name.rpartition("/")[2] for name in names}
    paths = {path for name in load for path in team.named(memory, name)}
    wanted = team.Wanted(terms.of(about), task, names, load=paths, every_rule=every_rule)

    inherited = _inherited(work, current, unreadable)
    said = current + [piece for _, found in inherited for piece in found]
    loaded: list[_Loaded] = []
    unloaded, others = [], []
    for note in sorted(memory, key=lambda note: note.kind == "handoff"):
        found, holds_more = team.select(note, wanted)
        if note.kind == "handoff" and not found:
            others.append(note)
        elif note.kind == "handoff":
            # One that was made from this context repeats much of it.
            found = pieces.without_repeats(found, said)
            if note.path not in paths:
                found = handoffs.without_outdated(found, work.project, context)
        loaded.append((note, found))
        if holds_more:
            unloaded.append(note.path)
    loaded += [*inherited, (own, current)]
    stands = work.standing()
    # Finished work raises no stale findings, so these lines are not marked.
    earlier, watched = merged.bearing_on(work, stands, others, about, task)
    earlier = pieces.without_repeats(earlier, said)
    every = [*_private_rules(work, unreadable), *earlier, *_marked(stale_lines, loaded)]
    return Gathered(every, own.text, place, bool(archive), unloaded, unreadable, stands, watched)


def _inherited(work: Work, current: list[Piece], unreadable: list[str]) -> list[_Loaded]:
    """Return the constraints and decisions of the default context, then of the branches between."""
    said = [piece for piece in current if piece.section in PASSED_ON]
    loaded = []
    for source in dict.fromkeys([work.default, *reversed(work.parents)]):
        if source == work.context or not (source.exists and source.written):
            continue
        name = safe.flat(source.name)
        text = _text(source.file, f"context {name}", unreadable)
        heading, where = f"Decisions inherited from {name}", pieces.COMMAND + shlex.quote(name)
        found = pieces.without_repeats(pieces.passed_on(text, MEMORY, heading, where), said)
        if source != work.default and _was_abandoned(work, source):
            found = [piece for piece in found if piece.section == "constraints"]
        heading = f"Constraints inherited from {name}"
        for n, piece in enumerate(found):
            if piece.section == "constraints":
                found[n] = piece._replace(layer=RULES, heading=heading, keep="all", section=None)
        said += found
        loaded.append((Note(str(source.file), source.file, "context", text), found))
    return loaded


def _was_abandoned(work: Work, parent: Context) -> bool:
    """Return whether a parent has ended unmerged, with commits that this branch lacks."""
    end = finished.ending(parent.record())
    if not end or end.landing or not end.tip:
        return False
    return not merges.is_ancestor(work.project.git, end.tip, "HEAD")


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
            mark = safe.flat("; ".join(reasons)) if reasons else ""
            marked.append(piece._replace(stale=mark) if mark else piece)
    return marked
