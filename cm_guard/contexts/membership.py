"""Putting a clone into a project, and keeping what the store knows of it true."""

import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cm_guard.base import atomic, cache, context_link, layout, rows
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.base.rows import Rows
from cm_guard.contexts import former, same_work
from cm_guard.contexts.binding import Bindings
from cm_guard.contexts.state import Record
from cm_guard.git import clones
from cm_guard.git.clones import CHOSEN, FOUND, LEFT, Clone
from cm_guard.git.project import CLONE, PROJECT, SEEN, Project
from cm_guard.store import Store, claims, copying, edits, records, saving, worktrees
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
            remarks.insert(0, _after_the_upgrade(store))
        return upgraded


def _after_the_upgrade(store: Store) -> str:
    from cm_guard.store import sync

    said = "upgraded the notes of version 0.1; run `cm check` once, since it now reads more"
    if sync.remote_url(store):
        said += ". Then run `cm sync`, and upgrade cm-guard on your other machines"
    return said


def worktrees_of(store: Store) -> Iterator[Project]:
    """Yield this machine's worktrees that use a store, and have not gone on to another."""
    for root in worktrees.registered(store.home):
        with suppress(CmError, OSError):
            tree = Project.find(root, foreign=True)
            if not tree or tree.root != root or not tree.in_use:
                continue
            chosen = os.fsdecode(cache.content(tree.common_dir / layout.CHOSEN_STORE))
            last = Record(tree.git_dir).home or chosen
            if not os.path.isdir(last) or store.home.samefile(last):
                tree.store_home = store.home
                yield tree


def _place_others(project: Project, store: Store, remarks: list[str]) -> bool:
    """Bring this machine's clones up to date first. Return whether any was of format 1."""
    found = {project.common_dir: project} if project.in_use else {}
    for other in worktrees_of(store):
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
        shared = folder
        folder = _after_format_1(project, store, shared, clone)
        folder = folder or _copy(store, shared, label, remarks)
        shown = stored.Context(Path(context_link.target(project.root)))
        if folder != shared == shown.folder.parent and copying.move_edit(store, shown, folder):
            remarks.append(f"the unsaved edit of {shown.name} was taken for this clone's")
    enter(project, store, folder, clone, label)
    if is_new and len(clones.of_project(folder)) == 1:
        remarks += hints(project, store)


def _after_format_1(project: Project, store: Store, shared: Path, clone: Clone) -> Path | None:
    """Return the project that format 1 put a clone in, or the copy of it that has its relatives."""
    if not clones.of_project(shared):
        return shared
    homes = [shared, *_copies(store, shared)]
    related = (home for home in homes if any(map(clone.belongs_with, clones.of_project(home))))
    found = next(related, None) or clones.find(project, clone)
    return found if found in homes else None


def _copies(store: Store, shared: Path) -> list[Path]:
    every = clones.projects(store.contexts)
    return [folder for folder in every if clones.is_copy(rows.of_project(folder), shared)]


def _changed(store: Store, folder: Path, clone: Clone, members: list[Clone]) -> Clone:
    """Return a member's new row. A new origin that is another project's doesn't join the two."""
    before = next((member for member in members if member.id == clone.id), None)
    has_new_origin = before and before.origin != clone.origin
    if has_new_origin and any(other != folder for other in clones.matches(store.contexts, clone)):
        return clone._replace(standing=CHOSEN)
    return clone._replace(standing=CHOSEN if before and before.standing == CHOSEN else FOUND)


def start(store: Store, name: str) -> Path:
    folder = store.contexts / os.urandom(6).hex()
    records.write_project(store, folder, _new_record(name))
    return folder


def _new_record(name: str) -> Rows:
    return Rows().plus("name", safe_name(name)).plus("since", str(rows.moment()))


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


def _copy(store: Store, shared: Path, label: str, remarks: list[str]) -> Path:
    """Give a clone a project of its own, with all that it could see in the one that it shared."""
    for folder in _copies(store, shared):
        if not clones.of_project(folder) and stored.project_name(folder) == safe_name(label):
            return folder  # The command that made it was cut short.
    draft = store.private / "copy"
    shutil.rmtree(draft, ignore_errors=True)
    commit, has_changed = copying.copy(store, shared, draft)
    record = _new_record(label).plus("from", shared.name, commit)
    atomic.write(draft / layout.PROJECT_RECORD, record.text)
    if has_changed:
        name = handle(store, shared)
        remarks.append(
            f"this clone now has its own copy of the contexts of {name}, as they were at the "
            f"upgrade; `cm switch {name}/NAME` shows what was written there since"
        )
    return draft.rename(store.contexts / os.urandom(6).hex())


def enter(project: Project, store: Store, folder: Path, clone: Clone, label: str) -> None:
    """Record a clone as a project's, in the store and in its own configuration."""
    members, record = clones.of_project(folder), rows.of_project(folder)
    if earlier := next((member for member in members if clone.returns_as(member)), None):
        standing = CHOSEN if record.has(clones.NAMED) else clone.standing
        clone = clone._replace(id=earlier.id, standing=standing)
    is_unclaimed = not record  # It is of format 1.
    if not record.has("name"):
        record = record.plus("name", safe_name(label))
    record = record.minus("clone", clone.id).plus("clone", *clone)
    if not project.clone_id or all(member.id != clone.id for member in members):
        bindings = Bindings(project, folder)
        for branch, context in former.bindings_of(bindings).items():
            bindings.bind(branch, context)
        if is_unclaimed:
            _end_sharing(store, bindings)
        _mark_default(store, bindings)
    # In this order, the next command finds the same project wherever this one is cut short.
    project.remember(PROJECT, folder.name)
    project.remember(CLONE, clone.id)
    records.write_project(store, folder, record)
    project.remember(SEEN, project.as_seen)
    project.forget()


def _end_sharing(store: Store, bindings: Bindings) -> None:
    """Save all that format 1's clones wrote, so that each copy has it in their common past."""

    def commit_of(context: stored.Context) -> str | None:
        branch = bindings.branch_of(context)
        return bindings.project.commit(f"refs/heads/{branch}") if branch else None

    for context in edits.unsaved(store, bindings.folder):
        # A deleted context, or another's text, is for a save that tells the user.
        if context.written and not edits.owner_of_text(store, context):
            with suppress(Refused, CmError):
                saving.save(store, context, "edited", commit_of(context))
    copying.remember(store, bindings.folder)


def _mark_default(store: Store, bindings: Bindings) -> None:
    """Format 1's records know a default branch only by the usual names. The clone knows its own."""
    branch = same_work.default_branch(bindings.project)
    context = bindings.bound(branch) if branch else None
    if context and not context.id and context.written and not context.record().has(claims.DEFAULT):
        file = context.folder / layout.CONTEXT_RECORD
        atomic.write(file, context.record().plus(claims.DEFAULT).text)
        if records.has_saves(store, context.folder):
            records.commit(store, [file])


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
