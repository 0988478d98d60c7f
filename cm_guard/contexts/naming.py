"""`cm init --project NAME`: a clone joins the project of that name, or starts one."""

import os
from pathlib import Path

from cm_guard.base import rows
from cm_guard.base.errors import CmError
from cm_guard.contexts import membership
from cm_guard.contexts.binding import Bindings
from cm_guard.git import clones
from cm_guard.git.project import Project
from cm_guard.store import Store, joining, records
from cm_guard.store.context import safe_name


def choose(project: Project, store: Store, name: str) -> list[str]:
    """A project's only clone takes its contexts along. Return what to tell the user."""
    if safe_name(name) != name or not name.strip():
        raise CmError("that can't be a project's name", fix="choose plain words, with no secret")
    remarks = []
    with store.locked():
        project.forget()
        own = store.contexts / project.key if project.clone_id else None
        clone = clones.describe(project, project.clone_id or os.urandom(4).hex(), clones.CHOSEN)
        others = [m for m in clones.of_project(own) if m.id != clone.id] if own else []
        is_alone = all(member.standing == clones.LEFT for member in others)
        folder = _called(store, name, own) or (own if is_alone else None)
        folder = folder or membership.start(store, name)
        if own and own != folder:
            if is_alone:
                joining.projects(store, own, folder)
            else:
                remarks.append(_leave_to_the_others(project, store, own))
        if name != folder.name:
            record = rows.of_project(folder).setting("name", name).plus(clones.NAMED)
            records.write_project(store, folder, record)
        membership.enter(project, store, folder, clone, name)
        joining.join_due_contexts(store, folder)
    return [*remarks, f"this clone is in the project {membership.handle(store, folder)}"]


def _leave_to_the_others(project: Project, store: Store, folder: Path) -> str:
    bindings = Bindings(project, folder)
    for branch in bindings.branches:
        bindings.bind(branch, None)
    records.write_project(store, folder, rows.of_project(folder).minus("clone", project.clone_id))
    name = membership.handle(store, folder)
    return f"the contexts of {name} stay with its other clones; `cm switch {name}/NAME` shows one"


def _called(store: Store, name: str, own: Path | None) -> Path | None:
    found = membership.named(store, name)
    if own and len(found) > 1 and own in found and not records.has_saves(store, own):
        found.remove(own)
    chosen = [folder for folder in found if rows.of_project(folder).has(clones.NAMED)]
    if len(chosen or found) > 1:
        keys = " or ".join(folder.name for folder in found)
        raise CmError(f"several projects are called {name}", fix=f"give its key: {keys}")
    return next(iter(chosen or found), None)
