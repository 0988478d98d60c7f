"""Decisions follow the code: which merged work bears on this work, by its files or its subject."""

import shlex
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from cm_guard.base import files
from cm_guard.base.errors import CmError
from cm_guard.brief import handoffs, pieces
from cm_guard.brief.pieces import MEMORY, Piece
from cm_guard.git import merges, standing
from cm_guard.memory.work import Work
from cm_guard.notes import bearing, origins, terms
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.reports import safe
from cm_guard.store import finished
from cm_guard.store.context import Context
from cm_guard.store.finished import Entry

_MOST_SHOWN = 4
# So many of the likeliest are read word by word.
_MOST_WEIGHED = 24
# A word that more contexts than these have, and over a fifth of them, says nothing.
_FEW = 5
# A task of so few words is about each of them.
_SHORT_TASK = 3


class Earlier(NamedTuple):
    pieces: list[Piece]  # the constraints and decisions of that work, the earliest first
    watched: str  # for the hot path: what `finished.summary_file` would say of the handoffs


def bearing_on(
    work: Work,
    stands: standing.BranchCommits,
    others: list[Note],
    about: str,
    task: str,
) -> Earlier:
    """`others` are the handoffs that don't load.

    `about` is all that says what this work is for, and `task` is the part that was asked for.
    """
    every = finished.index(work.context.folder.parent)
    handed_over = handoffs.merged(work, others, every, stands)
    notes: dict[str, list[Note]] = defaultdict(list)
    for note, entry, folder in handed_over:
        name = folder or note.path
        notes[name].append(note)
        if own := every.get(name):
            entry = own._replace(decided=f"{own.decided}\n{entry.decided}")
        every[name] = entry
    near = {context.folder.name for context in (work.context, *work.parents)}
    entries = {
        name: entry
        for name, entry in every.items()
        if entry.decided and name not in near and _has_arrived(entry, every, near)
    }
    if not entries:
        return Earlier([], "")
    scores = _by_files(entries, stands, task)
    scores.update(_by_words(entries, terms.of(about), terms.of(task)))
    best = sorted(scores, key=lambda name: (-scores[name], -entries[name].time))[:_MOST_SHOWN]
    watched = "".join(f" {every[name].landing} {every[name].changed} " for name in notes)
    return Earlier(_with_reversals(work, entries, notes, best) if best else [], watched)


def _with_reversals(
    work: Work, entries: dict[str, Entry], notes: dict[str, list[Note]], best: list[str]
) -> list[Piece]:
    """Return the best work's pieces, and those of any later merged work that reverse them."""
    first = min(entries[name].time for name in best)
    shown: list[Piece] = []
    about: list[set[str]] = []
    for name in sorted(entries, key=lambda name: entries[name].time):
        entry = entries[name]
        if entry.time < first or not (name in best or _may_reverse(entry.decided, about)):
            continue
        earlier = list(about)
        place = best.index(name) if name in best else 0
        for piece in _read(work, name, entry, notes.get(name, [])):
            own = terms.of(piece.text)
            undone = [n for n, old in enumerate(earlier) if _is_about(own, old)]
            undone = undone if bearing.reverses(piece.text) else []
            for n in undone:
                mark = f"may be reversed by {safe.flat(entry.name)}, below"
                shown[n] = shown[n]._replace(stale=mark)
            if undone or name in best:
                shown.append(piece._replace(rank=piece.rank + 2 * place))
                about.append(own)
    return shown


def _may_reverse(decided: str, about: list[set[str]]) -> bool:
    """This spares reading most contexts."""
    found = {term for term in set[str]().union(*about) if term in decided}
    return any(_is_about(found, old) for old in about) and bearing.reverses(decided)


def _is_about(later: set[str], earlier: set[str]) -> bool:
    shared = len(later & earlier)
    return shared > 0 and shared * (3 if shared > 1 else 2) >= len(earlier)


def _has_arrived(entry: Entry, every: dict[str, Entry], near: set[str]) -> bool:
    """Work that was merged into another branch counts there, and wherever that one is merged."""
    passed = set()
    while entry.into and entry.into not in near:
        if entry.into in passed or entry.into not in every or not every[entry.into].landing:
            return False
        passed.add(entry.into)
        entry = every[entry.into]
    return True


def _by_files(entries: dict[str, Entry], stands: standing.BranchCommits, task: str) -> Counter[str]:
    named = [word.strip("`'\",.:;()") for word in task.split() if "." in word or "/" in word]
    asked = set(map(standing.digest, named))
    ours = asked.union(map(standing.digest, stands.paths))
    shared = {}
    for name, entry in entries.items() if ours else ():
        if digests := ours.intersection(entry.changed.split()):
            later = map(standing.digest, stands.paths_after({entry.landing}))
            shared[name] = digests & asked.union(later)
    # A file that all work changes, such as a changelog, says little.
    holders = Counter(digest for digests in shared.values() for digest in digests)
    return Counter(
        {name: sum(100 // holders[d] + 1 for d in found) for name, found in shared.items() if found}
    )


def _by_words(entries: dict[str, Entry], wanted: set[str], asked: set[str]) -> Counter[str]:
    texts = {name: f"{e.name.lower()} {e.goal} {e.decided}" for name, e in entries.items()}
    likely, telling = Counter[str](), set()
    for term in wanted:
        holders = [name for name, text in texts.items() if term in text]
        if len(holders) <= max(_FEW, len(texts) // 5) or term in asked:
            telling.add(term)
            likely.update(dict.fromkeys(holders, 50 // max(len(holders), 1) + 1))
    subject = asked or wanted
    scores = Counter[str]()
    for name in sorted(likely, key=lambda n: (-likely[n], -entries[n].time))[:_MOST_WEIGHED]:
        shared = terms.of(texts[name]) & telling
        # One shared word is chance, unless it is most of what both are about.
        is_subject = len(subject) <= _SHORT_TASK and subject & shared & terms.of(entries[name].goal)
        if len(shared) > 1 or is_subject or (shared and shared == asked):
            scores[name] = likely[name]
    return scores


def _read(work: Work, name: str, entry: Entry, notes: list[Note]) -> list[Piece]:
    """Return the pieces of a work's context and its handoffs. `name` is its folder's, or theirs."""
    heading = f"Decided in {safe.flat(entry.name)}"
    if notes and name == notes[0].path:
        return pieces.passed_on(notes[0].text, MEMORY, heading, name)
    context = Context(work.context.folder.parent / name)
    try:
        text = files.read_or_empty(context.file)
    except CmError:
        return []
    day = time.strftime("%Y-%m-%d", time.gmtime(entry.time // 1000))
    heading += f", merged on {day} in {entry.landing[:8]}"
    command = pieces.COMMAND + shlex.quote(safe.flat(entry.name))
    late = _after_the_merge(work, context, text)
    found = [
        p for p in pieces.passed_on(text, MEMORY, heading, command) if late.isdisjoint(p.lines)
    ]
    for note in notes:
        more = pieces.without_repeats(
            pieces.passed_on(note.text, MEMORY, heading, note.path), found
        )
        found += handoffs.without_outdated(more, work.project, context)
    return found


def _after_the_merge(work: Work, context: Context, text: str) -> set[int]:
    """Return the lines that were saved on later commits, if those were abandoned."""
    end = finished.ending(context.record())
    if not end or end.why != finished.DELETED:
        return set()
    saves = context.origins()
    others = {save.commit for save in saves.values()} - {"", end.tip}
    later = {commit for commit in others if merges.is_ancestor(work.project.git, end.tip, commit)}
    ids = {name for name, save in saves.items() if save.commit in later}
    return {n for n, line in enumerate(Document(text).lines) if origins.line_id(line) in ids}
