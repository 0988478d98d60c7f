"""Which projects of a store are one, though machines started them apart. A doubt joins none."""

from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import rows
from cm_guard.base.rows import Rows
from cm_guard.git import clones
from cm_guard.git.clones import Clone
from cm_guard.store import Store, records
from cm_guard.store import context as stored


class _Project(NamedTuple):
    folder: Path
    name: str
    record: Rows
    members: list[Clone]
    has_saves: bool

    @property
    def is_named(self) -> bool:
        return self.record.has(clones.NAMED)


def to_join(store: Store) -> list[tuple[Path, Path]]:
    """Return each project with the one that it should join.

    One that has joined, but still holds contexts, is paired with itself, to finish the move.
    """
    live = clones.projects(store.contexts)
    gone = (folder for folder in sorted(store.contexts.glob("[!.]*")) if folder not in live)
    found = [(folder, folder) for folder in gone if stored.of_project(folder)]
    every = [_read(store, folder) for folder in live]
    # The one that has saves, or else the older, stays where it is.
    every.sort(key=lambda p: (not p.has_saves, p.record.one("since").zfill(20), p.folder))
    for first, second in combinations(every, 2):
        if _are_one(first, second) or _is_only_home(every, first, second):
            found.append((second.folder, first.folder))
    return found


def _read(store: Store, folder: Path) -> _Project:
    record, members = rows.of_project(folder), clones.of_project(folder)
    return _Project(
        folder, stored.project_name(folder), record, members, records.has_saves(store, folder)
    )


def _are_one(first: _Project, second: _Project) -> bool:
    if first.is_named and second.is_named:
        return first.name == second.name
    ours, theirs = ([m for m in p.members if m.standing == clones.FOUND] for p in (first, second))
    return any(one.belongs_with(other) for one in ours for other in theirs)


def _is_only_home(every: list[_Project], home: _Project, later: _Project) -> bool:
    """Return whether `home` is the only project that `later` would have joined, had it synced."""
    if not _would_join(later, home):
        return False
    homes = [other for other in every if other != later and _would_join(later, other)]
    rivals = [other for other in every if other != home and _would_join(other, home)]
    # Format 1 doesn't say which of two projects from one starter it was keeping.
    return homes == [home] and (bool(home.members) or rivals == [later])


def _would_join(later: _Project, home: _Project) -> bool:
    if later.is_named:
        return later.name == home.name
    if not home.members:
        has_its_root = any(member.root == home.folder.name for member in later.members)
        return has_its_root and (not later.has_saves or later.name == home.name)
    related = (one.belongs_with(other) for one in later.members for other in home.members)
    return not later.has_saves and any(related)
