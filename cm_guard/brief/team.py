"""The team's part of a brief: which notes under `memory/` load, and how much of each."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.base.layout import HANDOFFS
from cm_guard.brief import pieces
from cm_guard.brief.pieces import MEMORY, RULES, Keep, Piece
from cm_guard.memory import (
    CONVENTIONS,
    INDEX,
    PREFERENCES,
    RULE_FILES,
    RULE_FOLDER,
    counts_as,
    listed_as,
)
from cm_guard.notes import markdown, ownership, prohibitions, terms
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note

# `- [Code style](rules/style.md)`
_LISTED_LINK = rf"{markdown.STRICT_BULLET} +\[[^\]]*\]\([^)]*\)"


class Wanted(NamedTuple):
    """What the task calls for."""

    terms: set[str]
    task: str
    names: set[str]  # of the branch and the context
    load: set[str]  # paths
    every_rule: bool


def named(found: list[Note], name: str) -> set[str]:
    """Return the paths that a user means by a kind of rule, or a note's or folder's name."""
    path = name.removeprefix("./").strip("/")
    ways = (f"/{path}/", f"/{path}.md/", f"/{path}.mdc/", f"/{RULE_FILES.get(name, path)}/")
    spelt = {note.path: f"/{note.path}/ /{counts_as(note.path)}/" for note in found}
    if matches := {path for path in spelt if any(way in spelt[path] for way in ways)}:
        return matches
    raise CmError(f"{layout.MEMORY}/ has no note called {name}", fix=f"see {INDEX}")


def select(note: Note, wanted: Wanted) -> tuple[list[Piece], bool]:
    """Return the pieces of a note that load, and whether it holds more."""
    path, stem = note.path, PurePosixPath(counts_as(note.path)).stem
    is_rule = path.startswith((RULE_FOLDER, PREFERENCES))
    if path == INDEX:
        # The brief itself names the notes that it leaves out.
        return [p for p in _read(note, MEMORY) if not re.fullmatch(_LISTED_LINK, p.text)], False
    if path.startswith(HANDOFFS) or ownership.is_at_root(note):
        return _handoff(note, wanted)
    always = path.startswith(PREFERENCES) or (is_rule and "style" in stem.lower())
    if always or (is_rule and wanted.every_rule):
        return _read(note, RULES, "all if it forbids"), False
    title = terms.of(stem)
    if path in wanted.load or (title and title <= wanted.terms):
        return _read(note, MEMORY, "all if it forbids" if is_rule else "prohibitions"), False
    return _matching(note, wanted.terms, is_rule)


def _matching(note: Note, wanted: set[str], is_rule: bool) -> tuple[list[Piece], bool]:
    # A rule is one sentence on one subject. In other notes, one shared word is chance.
    needed = 1 if is_rule or len(wanted) == 1 else 2
    lowered = note.text.lower()
    present = {term for term in wanted if term in lowered}
    # No task names what it must not do, so a convention that forbids always loads.
    is_conventions = counts_as(note.path) == CONVENTIONS
    if len(present) < needed and not is_conventions:
        return [], True
    every = _read(note, MEMORY)
    chosen = []
    for piece in every:
        lowered = piece.text.lower()
        likely = sum(term in lowered for term in present) >= needed
        if is_conventions and (piece.keep == "all" or prohibitions.find(piece.text)):
            chosen.append(piece._replace(layer=RULES, keep="all"))
        elif likely and (shared := len(terms.of(piece.text) & present)) >= needed:
            keep: Keep = "all if it forbids" if is_rule else "nothing"
            chosen.append(piece._replace(keep=keep, rank=needed * 8 / shared))
    return chosen, len(chosen) < len(every)


def _handoff(note: Note, wanted: Wanted) -> tuple[list[Piece], bool]:
    document, name = Document(note.text), note.file.stem
    if note.path not in wanted.load:
        if ownership.is_closed(document):
            return [], False
        asked = f" {name.lower()} " in f" {wanted.task.lower()} " or note.path in wanted.task
        is_ours = ownership.is_of(note, document.field("branch"), wanted.names, is_checked_out=True)
        # One that another branch wrote for this one has its name.
        if not (asked or is_ours or ownership.is_named_after(note, wanted.names)):
            return [], True
    first = ("objective", "goal", "constraints", "next_steps")
    found = _read(note, MEMORY)
    return [p._replace(rank=0) if p.section in first else p for p in found], False


def _read(note: Note, layer: str, keep: Keep = "prohibitions") -> list[Piece]:
    found = pieces.read(note.text, layer, note.path)
    name = secrets.redact(listed_as(note.path))
    titled = len({piece.heading for piece in found if piece.lines}) > 1
    return [
        piece._replace(
            heading=f"{name}: {piece.heading}" if titled and piece.heading else name,
            keep="all" if piece.keep == "all" else keep,
            rank=1 + n / 2,
        )
        for n, piece in enumerate(found)
        if piece.lines
    ]
