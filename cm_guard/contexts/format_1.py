"""Placing the clones that format 1 put in one project because they had one first commit."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from cm_guard.base import atomic, context_link, layout, rows
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.contexts import same_work
from cm_guard.contexts.binding import Bindings
from cm_guard.git import clones
from cm_guard.git.clones import Clone
from cm_guard.git.project import Project
from cm_guard.store import Store, claims, copying, edits, records, saving, sync
from cm_guard.store import context as stored
from cm_guard.store.context import Context, safe_name


def home(
    project: Project, store: Store, clone: Clone, label: str, name: str, remarks: list[str]
) -> Path:
    """Return a clone's project: the one that it shared, which is called `name`, or a copy."""
    shared = store.contexts / project.noted_key
    own = _with_relatives(project, store, shared, clone)
    if own == shared:
        return own
    own = own or _copy(store, shared, label, name, remarks)
    shown = Context(Path(context_link.target(project.root)))
    if shown.folder.parent == shared and copying.move_edit(store, shown, own):
        remarks.append(f"the unsaved edit of {shown.name} was taken for this clone's")
    return own


def _with_relatives(project: Project, store: Store, shared: Path, clone: Clone) -> Path | None:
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


def _copy(store: Store, shared: Path, label: str, name: str, remarks: list[str]) -> Path:
    """Give a clone a project of its own, with all that it could see in the one that it shared."""
    for folder in _copies(store, shared):
        if not clones.of_project(folder) and stored.project_name(folder) == safe_name(label):
            return folder  # The command that made it was cut short.
    draft = store.private / "copy"
    shutil.rmtree(draft, ignore_errors=True)
    commit, has_changed = copying.copy(store, shared, draft)
    record = records.of_new_project(label).plus("from", shared.name, commit)
    atomic.write(draft / layout.PROJECT_RECORD, record.text)
    if has_changed:
        remarks.append(
            f"this clone now has its own copy of the contexts of {name}, as they were at the "
            f"upgrade; `cm switch {name}/NAME` shows what was written there since"
        )
    return draft.rename(store.contexts / os.urandom(6).hex())


def claim(store: Store, bindings: Bindings) -> None:
    """Commit a shared project's hand edits before it is copied, so that every copy has them."""

    def commit_of(context: Context) -> str | None:
        branch = bindings.branch_of(context)
        return bindings.project.commit(f"refs/heads/{branch}") if branch else None

    for context in edits.unsaved(store, bindings.folder):
        # A deleted context, or another's text, is for a save that tells the user.
        if context.written and not edits.owner_of_text(store, context):
            with suppress(Refused, CmError):
                saving.save(store, context, "edited", commit_of(context))
    copying.remember(store, bindings.folder)


def mark_default(store: Store, bindings: Bindings) -> None:
    """Format 1's records know a default branch only by the usual names. The clone knows its own."""
    branch = same_work.default_branch(bindings.project)
    context = bindings.bound(branch) if branch else None
    if context and not context.id and context.written and not context.record().has(claims.DEFAULT):
        file = context.folder / layout.CONTEXT_RECORD
        atomic.write(file, context.record().plus(claims.DEFAULT).text)
        if records.has_saves(store, context.folder):
            records.commit(store, [file])


def news(store: Store) -> str:
    said = "upgraded the notes of version 0.1; run `cm check` once, since it now reads more"
    if sync.remote_url(store):
        said += ". Then run `cm sync`, and upgrade cm-guard on your other machines"
    return said
