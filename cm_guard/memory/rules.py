"""Finding a taught rule by a part of its text, and dropping it."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from cm_guard.base import files
from cm_guard.git.project import Project
from cm_guard.memory import INDEX, PREFERENCES, RULE_FOLDER, folder, index
from cm_guard.notes import private, revising
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.notes.revising import Revision
from cm_guard.store import Store, backups, disk, saving
from cm_guard.store.context import Context


def notes(store: Store, project: Project | None, scopes: Collection[str]) -> list[Note]:
    """Return the notes that hold the rules of these scopes."""
    found = []
    if project and "project" in scopes:
        team, _ = folder.notes(project.root)
        found += [note for note in team if note.path.startswith((RULE_FOLDER, PREFERENCES))]
    own = {"user": private.of_user(store.contexts)}
    if project:
        own = private.by_scope(project.contexts_folder)
    for scope, file in own.items():
        if scope in scopes and file.is_file():
            found.append(Note(str(file), file, "other", files.read(file)))
    return found


def drop(store: Store, project: Project | None, scopes: Collection[str], part: str) -> list[str]:
    """Drop the one rule that holds `part`, wherever it stands. Return what to tell the user."""
    holders = {note.path: note for note in notes(store, project, scopes)}
    rules = [
        entry._replace(section=None, title=path)
        for path, note in holders.items()
        for entry in revising.entries(Document(note.text))
    ]
    found = {rule.title: rule for rule in revising.named(rules, Revision("drop", part), "rule")}
    for path, rule in found.items():
        whole = Revision("drop", rule.parsed.text)
        if project and holders[path].kind != "other":
            _drop_of_team(store, project.root, path, whole)
        else:
            _drop_private(store, holders[path].file, whole)
    return [f"dropped from {path}: {' '.join(r.parsed.text.split())}" for path, r in found.items()]


def _drop_private(store: Store, file: Path, revision: Revision) -> None:
    def change(texts: disk.Texts) -> disk.Texts:
        note, _ = revising.revise(Document(texts.get(file.name, "")), [revision])
        return texts | {file.name: note.text}

    saving.save(store, Context(file.parent), "dropped a rule", None, change)


def _drop_of_team(store: Store, root: Path, path: str, revision: Revision) -> None:
    before = folder.read(root, path)
    note, _ = revising.revise(Document(before), [revision])
    backups.keep(store.home, path, before.encode())  # Git may not have it yet.
    if note.body.strip() or note.front:
        folder.write(root, {path: note.text}, {path: before})
        return
    file = root / path
    disk.write(file.parent, {file.name: before}, {})
    with suppress(OSError):  # It holds other rules.
        file.parent.rmdir()
    if listed := folder.read(root, INDEX):
        folder.write(root, {INDEX: index.pruned(Document(listed), root).text}, {INDEX: listed})
