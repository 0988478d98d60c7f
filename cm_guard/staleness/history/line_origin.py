"""When each line of a note was written, and which commits show the code that its author saw."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cache
from pathlib import Path

from cm_guard.base import files, layout
from cm_guard.base.layout import is_markdown
from cm_guard.git.history import PENDING, History, reader
from cm_guard.git.log import Commit
from cm_guard.git.objects import Change
from cm_guard.git.runner import Git
from cm_guard.notes import origins
from cm_guard.notes.kinds import Note
from cm_guard.notes.origins import Origin
from cm_guard.staleness.history import first_seen
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.snapshot import NoteLine, Snapshot, Written
from cm_guard.staleness.model import Claim
from cm_guard.staleness.parsed_note import line_ids

# The lines of one file that have no date yet, by their ids.
_Undated = dict[str, list[NoteLine]]
_MOST_COMPARED = 200


def when_written(
    branch: Branch, lines: Iterable[NoteLine], within: int | None = None
) -> dict[NoteLine, Written]:
    """Date these lines. One that is older than the newest `within` commits may be left out."""
    wanted = set(lines)
    if within is not None:
        return _dated(branch, wanted, within)
    if missing := wanted - branch.written.keys():
        # One walk through a note's history dates all its lines, and other steps will ask for them.
        notes = {note for note, _ in missing}
        missing |= {(note, line) for note in notes for line in branch.notes[note].live_lines}
        branch.written |= _dated(branch, missing, None)
    return {line: branch.written[line] for line in wanted if line in branch.written}


def _dated(branch: Branch, lines: set[NoteLine], within: int | None) -> dict[NoteLine, Written]:
    undated: dict[str, _Undated] = defaultdict(lambda: defaultdict(list))
    for note, line in lines:
        undated[note][branch.notes[note].line_id(line)].append((note, line))
    outside = _take_uncommitted_lines(branch, undated)
    dates = {origin: _from_origin(branch.history, origin) for origin in set(outside.values())}
    found = {line: dates[origin] for line, origin in outside.items()}
    return found | _blame(branch.history, undated, within)


def when_named(branch: Branch, claims: Iterable[Claim]) -> dict[Claim, Written]:
    """Date the claims that the lines of a note outside the project took over from earlier ones."""

    @cache
    def tables(path: str) -> dict[str, Origin]:
        note = branch.notes[path].note
        if note.kind != "context" and path not in branch.history.files:
            return first_seen.origins_of(branch.project, branch.notes[path])
        return _saved_origins(note)

    found = {}
    for claim in claims:
        line = branch.notes[claim.note].line_id(claim.line)
        ids = [origins.name_id(line, word) for word in origins.words(claim.text)]
        if ids and all(name in tables(claim.note) for name in ids):
            latest = max((tables(claim.note)[name] for name in ids), key=lambda row: row.time)
            found[claim] = _from_origin(branch.history, latest)
    return found


def _saved_origins(note: Note) -> dict[str, Origin]:
    if note.kind != "context":
        return {}
    return origins.parse(files.read_or_empty(note.file.with_name(layout.ORIGINS)))


def unseen(history: History, written: Written) -> list[int]:
    """Return the positions of the commits that a line's author had not seen, newest first.

    Some lie below the line: those that its branch was merged with, or rebased onto.
    """
    if not written.snapshots:
        return list(range(written.position))
    oldest = max(written.snapshots)
    known = {snapshot.commit for snapshot in written.snapshots}
    # A rebase keeps the date and the message of each commit that it copies.
    copied = set()
    commit = history.commit(oldest.commit) if oldest.position > written.position else None
    while commit and commit.parents and history.position(commit) is None:
        copied.add((commit.written, commit.message))
        commit = history.commit(commit.parents[0])
    below = ((n, history.at(n)) for n in range(written.position, oldest.position))
    return [
        *range(written.position),
        *(
            n
            for n, c in below
            if c and c.id not in known and c.written > oldest.after
            if (c.written, c.message) not in copied
        ),
    ]


def _blame(
    history: History, undated: dict[str, _Undated], within: int | None
) -> dict[NoteLine, Written]:
    """Follow committed lines back through the versions of their files."""
    found: dict[NoteLine, Written] = {}
    followed = {path: lines for path, lines in undated.items() if lines}
    if not followed:
        return found
    for position, (commit, changes) in enumerate(history.newest(within)):
        # A root commit brought whatever is left.
        for path in list(followed.keys() & changes.keys() if commit.parents else followed):
            lines = followed.pop(path)
            old_path, old_ids = _before(history, path, changes) if commit.parents else (path, set())
            new = {name: lines.pop(name) for name in lines.keys() - old_ids}
            for name, written in _brought_by(history, position, commit, path, set(new)):
                found |= dict.fromkeys(new[name], written)
            for name, same in lines.items():
                followed.setdefault(old_path, {}).setdefault(name, []).extend(same)
        if not followed:
            break
    return found


def _before(history: History, path: str, changes: dict[str, Change]) -> tuple[str, Set[str]]:
    """Return what a note was called before a commit, and the ids of the lines that it had."""
    change = changes[path]
    old, new = map(line_ids, history.objects.contents([change.old, change.new]))
    if len(old & new) * 2 >= len(new):
        return path, old
    # A note that is mostly new may be an old one under another name.
    others = [c for c in changes.values() if c.old and is_markdown(c.path)]
    others = [c for c in others if c.old == change.new] or others[:_MOST_COMPARED]
    ids = map(line_ids, history.objects.contents(other.old for other in others))
    candidates = [(path, old), *zip((other.path for other in others), ids, strict=True)]
    return max(candidates, key=lambda candidate: len(candidate[1] & new))


def _brought_by(
    history: History, position: int, commit: Commit, path: str, ids: set[str]
) -> Iterator[tuple[str, Written]]:
    """Date the lines that a commit brought: its own, or those of a branch that it merged."""
    own = Snapshot(position, commit.id)
    merged = history.changes(history.merged_by(commit))
    while ids and (step := next(merged, None)):
        side, changes = step
        if change := changes.get(path):
            old, new = map(line_ids, history.objects.contents([change.old, change.new]))
            written = Written(position, (own, Snapshot(history.fork(side), side.id)))
            yield from ((name, written) for name in ids & (new - old))
            ids = ids - (new - old)
    snapshots = [own]
    if ids and commit.written < commit.time:
        # A rebase puts commits below a line that its author never saw.
        seen = _at_time(history, commit.written, position + 1)
        snapshots += (snapshot for snapshot in seen if snapshot.position > position + 1)
    yield from ((name, Written(position, tuple(snapshots))) for name in ids)


def _take_uncommitted_lines(branch: Branch, undated: dict[str, _Undated]) -> dict[NoteLine, Origin]:
    """Take out of `undated` the lines that the project has not committed, with their origins."""
    found: dict[NoteLine, Origin] = {}
    by_repository: dict[Path, dict[str, _Undated]] = defaultdict(dict)
    for path, lines in undated.items():
        note = branch.notes[path].note
        saved = _saved_origins(note)
        for name in lines.keys() & saved.keys():
            found |= dict.fromkeys(lines.pop(name), saved[name])
        if not (uncommitted := _take_missing(branch.history, path, lines)):
            continue
        seen = first_seen.origins_of(branch.project, branch.notes[path])
        last_edit = first_seen.last_edit(note)
        for name, same in uncommitted.items():
            found |= dict.fromkeys(same, min(seen.get(name, last_edit), last_edit))
        root = next((up for up in note.file.parents if os.path.exists(up / ".git")), None)
        if root and root != branch.project.root:
            by_repository[root][note.file.relative_to(root).as_posix()] = uncommitted
    for root, notes in by_repository.items():
        for line, time in _times_in(Git(root, foreign=True), notes):
            found[line] = Origin("", min(time, found[line].time))
    return found


def _take_missing(history: History, path: str, lines: _Undated) -> _Undated:
    """Take out of `lines` those that the file lacks at the top."""
    if not lines:
        return {}
    present = line_ids(next(history.objects.contents([history.files.get(path, "")])))
    return {name: lines.pop(name) for name in lines.keys() - present}


def _times_in(git: Git, undated: dict[str, _Undated]) -> Iterator[tuple[NoteLine, int]]:
    """Yield when lines were written, by the history of the other repository that holds them."""
    if not (tip := git.commit("HEAD")):
        return
    with reader(git) as objects, History(objects, tip) as history:
        for path, lines in undated.items():
            _take_missing(history, path, lines)
        for line, written in _blame(history, undated, None).items():
            commits = (history.commit(s.commit) for s in written.snapshots if not s.after)
            yield line, min(commit.written for commit in commits if commit)


def _from_origin(history: History, origin: Origin) -> Written:
    commit = history.commit(origin.commit) if origin.commit else None
    if commit and (position := history.position(commit)) is not None:
        return Written(position, (Snapshot(position, commit.id),))
    by_time = _at_time(history, origin.time, 0)
    # After a rebase the old commit still shows best what was seen, for as long as git keeps it.
    snapshots = (Snapshot(history.fork(commit), commit.id),) if commit else by_time
    return Written(by_time[0].position, snapshots)


def _at_time(history: History, time: int, position: int) -> tuple[Snapshot, ...]:
    """From `position` down, return the first commit written by then, and the first that landed."""
    found: list[Snapshot] = []
    while commit := history.at(position):
        landed = commit.id != PENDING and (commit.time <= time or not commit.parents)
        if landed or (not found and commit.written <= time):
            found.append(Snapshot(position, commit.id, after=time))
        if landed:
            break
        position += 1
    return tuple(found)
