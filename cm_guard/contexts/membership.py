"""Putting a clone into a project, and keeping what the store knows of it true."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

from cm_guard.base import rows
from cm_guard.base.errors import CmError
from cm_guard.contexts import format_1, former, neighbours
from cm_guard.contexts.binding import Bindings
from cm_guard.git import clones
from cm_guard.git.clones import CHOSEN, FOUND, LEFT, Clone
from cm_guard.git.project import CLONE, PROJECT, SEEN, Project
from cm_guard.store import Store, records
from cm_guard.store import context as stored
from cm_guard.store.context import safe_name


def place(project: Project, store: Store, label: str, remarks: list[str]) -> bool:
    """Place a new clone, or note what has changed about one that has its place.

    Return whether clones of format 1 were placed, whose worktrees may now show the wrong context.
    """
    with store.locked():
        project.forget()
        upgraded = not project.clone_id and _place_others(project, store, remarks)
        _place(project, store, label, remarks)
        if upgraded:
            remarks.insert(0, format_1.news(store))
        return upgraded


def _place_others(project: Project, store: Store, remarks: list[str]) -> bool:
    """Bring this machine's clones up to date first. Return whether any was of format 1."""
    found = {project.common_dir: project} if project.in_use else {}
    for other in neighbours.worktrees_of(store):
        found.setdefault(other.common_dir, other)
    outdated = {other: clones.describe(other) for other in found.values() if not other.is_as_seen}
    of_format_1 = [other for other in outdated if CLONE not in other.config]

    def order(other: Project) -> tuple[bool, str]:
        """An origin goes before its clones, and the rest as they would on another machine."""
        clone = outdated[other]
        return any(map(clone.is_clone_of, outdated.values())), clone.origin

    for other in sorted(outdated, key=order):
        with suppress(CmError, OSError):
            _place(other, store, other.label, remarks if other is project else [])
    return any(other.clone_id for other in of_format_1)


def _place(project: Project, store: Store, label: str, remarks: list[str]) -> None:
    clone = clones.describe(project, project.clone_id or os.urandom(4).hex())
    folder = store.contexts / project.noted_key if project.noted_key else None
    is_new = not project.clone_id
    if not folder or not (folder.is_dir() or project.clone_id):
        folder = clones.find(project, clone) or start(store, label)
    elif project.clone_id:
        folder = clones.home_of(folder, {clone.id})
        clone = _changed(store, folder, clone, clones.of_project(folder))
    else:
        folder = format_1.home(project, store, clone, label, handle(store, folder), remarks)
    enter(project, store, folder, clone, label)
    if is_new and len(clones.of_project(folder)) == 1:
        remarks += hints(project, store)


def _changed(store: Store, folder: Path, clone: Clone, members: list[Clone]) -> Clone:
    """Return a member's new row. A new origin that is another project's doesn't join the two."""
    before = next((member for member in members if member.id == clone.id), None)
    has_new_origin = before and before.origin != clone.origin
    if has_new_origin and any(other != folder for other in clones.matches(store.contexts, clone)):
        return clone._replace(standing=CHOSEN)
    return clone._replace(standing=CHOSEN if before and before.standing == CHOSEN else FOUND)


def start(store: Store, name: str) -> Path:
    folder = store.contexts / os.urandom(6).hex()
    records.write_project(store, folder, records.of_new_project(name))
    return folder


def hints(project: Project, store: Store) -> list[str]:
    """Return a line about a project that this clone is kept apart from, and may belong to."""
    home = store.contexts / project.key
    own = [member for member in clones.of_project(home) if member.id == project.clone_id]
    if not own or own[0].standing != FOUND:
        return []
    clone = own[0]
    for folder in clones.projects(store.contexts):
        members = clones.of_project(folder)
        same_root = clone.root in {folder.name, *(member.root for member in members)} - {""}
        if folder != home and (same_root or any(map(clone.belongs_with, members))):
            name = handle(store, folder)
            return [
                f"the project {name} shares this one's history, and its notes are kept apart; "
                f"if it is the same project, run `cm init --project {name}`"
            ]
    return []


def enter(project: Project, store: Store, folder: Path, clone: Clone, label: str) -> None:
    """Record a clone as a project's, in the store and in its own configuration."""
    members, record = clones.of_project(folder), rows.of_project(folder)
    if earlier := next((member for member in members if clone.returns_as(member)), None):
        standing = CHOSEN if record.has(clones.NAMED) else clone.standing
        clone = clone._replace(id=earlier.id, standing=standing)
    is_unclaimed = not record
    if not record.has("name"):
        record = record.plus("name", safe_name(label))
    record = record.minus("clone", clone.id).plus("clone", *clone)
    if not project.clone_id or all(member.id != clone.id for member in members):
        bindings = Bindings(project, folder)
        for branch, context in former.bindings_of(bindings).items():
            bindings.bind(branch, context)
        if is_unclaimed:
            format_1.claim(store, bindings)
        format_1.mark_default(store, bindings)
    # In this order, the next command finds the same project wherever this one is cut short.
    project.remember(PROJECT, folder.name)
    project.remember(CLONE, clone.id)
    records.write_project(store, folder, record)
    project.remember(SEEN, project.as_seen)
    project.forget()


def named(store: Store, name: str) -> list[Path]:
    """Return the projects that have this name or key."""
    every = clones.projects(store.contexts)
    return [folder for folder in every if name in (folder.name, stored.project_name(folder))]


def handle(store: Store, folder: Path) -> str:
    """Return a project's name, or its key if the name would not lead to it or needs quotes."""
    name = stored.project_name(folder)
    return name if named(store, name) == [folder] and shlex.quote(name) == name else folder.name


def leave(project: Project, store: Store) -> None:
    """Note that a clone is about to forget its project, so that it can be found again."""
    folder = store.contexts / project.key
    with store.locked():
        record, clone = rows.of_project(folder), clones.describe(project, project.clone_id, LEFT)
        records.write_project(store, folder, record.minus("clone", clone.id).plus("clone", *clone))
