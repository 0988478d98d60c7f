"""When each line of a note was written."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import files, layout
from cm_guard.git.history import PENDING, History, reader
from cm_guard.git.log import Commit
from cm_guard.git.objects import Change
from cm_guard.git.runner import Git
from cm_guard.notes import origins
from cm_guard.notes.kinds import is_markdown
from cm_guard.notes.origins import Origin
from cm_guard.staleness.pages import Page, line_ids

Line = tuple[str, int]
"""A note's path and a line number."""

_Waiting = dict[str, list[Line]]
"""The lines of one file whose births are not known yet, by their ids."""


class Start(NamedTuple):
    """A commit that shows what a line's author saw.

    A commit above `position` can have broken the line, if it was written later than `after`.
    """

    position: int
    commit: str
    after: int = 0


Starts = tuple[Start, ...]
"""In order, the newest first."""


class Birth(NamedTuple):
    """The commits above `position` are later than the line."""

    position: int
    starts: Starts


def births(
    history: History, pages: dict[str, Page], lines: Iterable[Line], limit: int | None = None
) -> dict[Line, Birth]:
    """Return the lines' births. A line older than the newest `limit` commits may be left out."""
    ids: dict[str, _Waiting] = defaultdict(lambda: defaultdict(list))
    for note, line in set(lines):
        ids[note][pages[note].line_id(line)].append((note, line))
    outside = _outside_history(history, pages, ids)
    known = {origin: _saved(history, origin) for origin in set(outside.values())}
    found = {line: known[origin] for line, origin in outside.items()}
    return found | _in_history(history, ids, limit)


def _in_history(history: History, ids: dict[str, _Waiting], limit: int | None) -> dict[Line, Birth]:
    """Follow committed lines back through the versions of their files, as blame does."""
    found: dict[Line, Birth] = {}
    tracked = {path: waiting for path, waiting in ids.items() if waiting}
    commits = islice(history, limit if tracked else 0)
    for position, (commit, changes) in enumerate(history.changes(commits)):
        for path in list(tracked.keys() & changes.keys() if commit.parents else tracked):
            waiting = tracked.pop(path)
            earlier, kept = _before(history, path, changes) if commit.parents else (path, set())
            born = {name: waiting.pop(name) for name in waiting.keys() - kept}
            for name, birth in _committed(history, position, commit, path, set(born)):
                found |= dict.fromkeys(born[name], birth)
            for name, same in waiting.items():
                tracked.setdefault(earlier, {}).setdefault(name, []).extend(same)
        if not tracked:
            break
    return found


def _outside_history(
    history: History, pages: dict[str, Page], ids: dict[str, _Waiting]
) -> dict[Line, Origin]:
    """Take out of `ids` the lines that the project has not committed, and return their origins."""
    found: dict[Line, Origin] = {}
    elsewhere: dict[Path, dict[str, _Waiting]] = defaultdict(dict)
    for path, waiting in ids.items():
        file = pages[path].note.file
        if pages[path].note.kind == "context":
            saved = origins.parse(files.read_or_empty(file.with_name(layout.ORIGINS)))
            for name in waiting.keys() & saved.keys():
                found |= dict.fromkeys(waiting.pop(name), saved[name])
        if not (loose := _take_uncommitted(history, path, waiting)):
            continue
        edited = Origin("", int(file.stat().st_mtime))
        found |= {line: edited for same in loose.values() for line in same}
        root = next((folder for folder in file.parents if os.path.exists(folder / ".git")), None)
        if root and root != history.objects.git.folder:
            elsewhere[root][file.relative_to(root).as_posix()] = loose
    for root, notes in elsewhere.items():
        for line, time in _written_in(Git(root, foreign=True), notes):
            found[line] = Origin("", min(time, found[line].time))
    return found


def _take_uncommitted(history: History, path: str, waiting: _Waiting) -> _Waiting:
    blob = history.files.get(path, "") if waiting else ""
    committed = line_ids(next(history.objects.contents([blob])))
    return {name: waiting.pop(name) for name in waiting.keys() - committed}


def _written_in(git: Git, ids: dict[str, _Waiting]) -> Iterator[tuple[Line, int]]:
    """Yield when lines were written, by the history of the repository that holds their notes."""
    if not (tip := git.maybe("rev-parse", "--verify", "HEAD")):
        return
    with reader(git) as objects, History(objects, tip) as history:
        for path, waiting in ids.items():
            _take_uncommitted(history, path, waiting)
        for line, birth in _in_history(history, ids, None).items():
            authors = (history.commit(start.commit) for start in birth.starts if not start.after)
            yield line, min(details.written for details in authors if details)


def _saved(history: History, origin: Origin) -> Birth:
    details = history.commit(origin.commit) if origin.commit else None
    if details and (position := history.position(details)) is not None:
        return Birth(position, (Start(position, origin.commit),))
    starts = _at_time(history, origin.time, 0)
    # After a rebase the old commit is still the best witness, for as long as git keeps it.
    exact = (Start(history.fork(details), origin.commit),) if details else starts
    return Birth(starts[0].position, exact)


def _at_time(history: History, time: int, position: int) -> Starts:
    """Return the newest commit written by then, and the newest that had also landed."""
    found: list[Start] = []
    while commit := history.at(position):
        landed = commit.id != PENDING and (commit.time <= time or not commit.parents)
        if landed or (not found and commit.written <= time):
            found.append(Start(position, commit.id, time))
        if landed:
            break
        position += 1
    return tuple(found)


def _before(history: History, path: str, changes: dict[str, Change]) -> tuple[str, set[str]]:
    """Return what a note was called before a commit, and the lines that it had."""
    change = changes[path]
    old, new = map(line_ids, history.objects.contents([change.old, change.new]))
    if len(old & new) * 2 >= len(new):
        return path, old
    # A new note may be an old one under another name.
    others = [c for c in changes.values() if c.old and is_markdown(c.path)]
    others = [c for c in others if c.old == change.new] or others[:200]
    versions = zip(
        others, map(line_ids, history.objects.contents(c.old for c in others)), strict=True
    )
    candidates = [(path, old), *((other.path, ids) for other, ids in versions)]
    return max(candidates, key=lambda candidate: len(candidate[1] & new))


def _committed(
    history: History, position: int, commit: Commit, path: str, ids: set[str]
) -> Iterator[tuple[str, Birth]]:
    own = Start(position, commit.id)
    for side, changes in history.changes(history.merged_by(commit) if ids else ()):
        if change := changes.get(path):
            old, new = map(line_ids, history.objects.contents([change.old, change.new]))
            birth = Birth(position, (own, Start(history.fork(side), side.id)))
            yield from ((name, birth) for name in ids & new - old)
            if not (ids := ids - (new - old)):
                break
    if ids:
        written = commit.written
        # A rebase puts commits below a line that its author never saw.
        unseen = _at_time(history, written, position + 1) if written < commit.time else ()
        birth = Birth(position, (own, *(s for s in unseen if s.position > position + 1)))
        yield from ((name, birth) for name in ids)
