"""Making one of two contexts, or of two projects, that machines started apart.

The one that joins keeps a record that points to the other, and is written first. So whatever is
left in it after a crash, or comes later from another machine, still finds its way.
"""

import filecmp
import os
import shutil
from contextlib import suppress
from pathlib import Path

from cm_guard.base import atomic, layout, rows
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.base.rows import JOINED, Rows
from cm_guard.git import clones
from cm_guard.notes import context as context_text
from cm_guard.notes import merge
from cm_guard.notes.document import Document
from cm_guard.store import Store, claims, common_past, disk, kinship, records, saving
from cm_guard.store import context as stored
from cm_guard.store.context import Context


def join_all_due(store: Store) -> None:
    """Join all that the records say is one. What holds an edit that can't be saved waits."""
    with store.locked():
        records.complete(store)
        for source, target in kinship.to_join(store):
            with suppress(Refused, CmError):
                projects(store, source, target)
        for folder in clones.projects(store.contexts):
            join_due_contexts(store, folder)


def bring_along(store: Store, context: Context) -> None:
    """Move what has been written in a context since it, or its project, joined another."""
    successor = context.followed()
    if successor.folder.parent != context.folder.parent:
        projects(store, context.folder.parent, successor.folder.parent)
        context = Context(successor.folder.with_name(context.folder.name))
    if context != successor:
        contexts(store, context, successor)


def join_due_contexts(store: Store, folder: Path) -> None:
    for context in stored.of_project(folder):
        if context.has_moved and layout.editable_files(str(context.folder)):
            with suppress(Refused, CmError):
                bring_along(store, context)
    known = {context.folder.name: record for context, record in stored.records(folder).items()}
    members = {member.id: member for member in clones.of_project(folder)}

    def is_from_its_origin(fetched: str, made: str) -> bool:
        one, other = (members.get(known[name].one("clone")) for name in (fetched, made))
        return bool(one and other and one.is_clone_of(other))

    for names in list(claims.pairs(known, is_from_its_origin)):
        later, earlier = (Context(folder / name).followed() for name in names)
        if later.written and not earlier.written:
            later, earlier = earlier, later
        if later != earlier:
            with suppress(Refused, CmError):
                contexts(store, later, earlier)


def projects(store: Store, source: Path, target: Path) -> None:
    """Move a project's clones and contexts into another, or finish doing so."""
    with store.locked():
        last, target = (rows.followed(folder, rows.of_project) for folder in (source, target))
        if last != target:
            source = last
        if source == target:
            return
        for context in stored.of_project(source):
            saving.save(store, context, "edited", None)
        theirs, ours = rows.of_project(source), rows.of_project(target)
        pasts = {} if theirs.has(JOINED) else common_past.of_copies(store, source, target)
        ours = Rows(ours | {row for row in theirs if row[0] in ("clone", "from")})
        if not ours.has("name") or (theirs.has(clones.NAMED) and not ours.has(clones.NAMED)):
            ours = Rows(
                ours.minus("name") | {row for row in theirs if row[0] in ("name", clones.NAMED)}
            )
        records.write_project(store, target, ours.minus(JOINED))
        records.write_project(store, source, Rows().plus(JOINED, target.name))
        for context in stored.of_project(source):
            name = context.folder.name
            record = Rows.read(context.folder / layout.CONTEXT_RECORD)
            _move(store, context, Context(target / name), record, pasts.get(name, {}), left={})
        # The output that `cm run` kept is filed under the project's key.
        kept, place = (store.home / layout.CAPTURES / folder.name for folder in (source, target))
        for file in kept.glob("*.out"):
            place.mkdir(mode=0o700, exist_ok=True)
            file.replace(place / file.name)


def contexts(store: Store, source: Context, target: Context) -> None:
    """Move all of a context into another of its project, or finish doing so."""
    with store.locked():
        for context in (source, target):
            saving.save(store, context, "edited", None)
        pointing = source.record().setting(JOINED, target.folder.name)
        atomic.write(source.folder / layout.CONTEXT_RECORD, pointing.text)
        left = {layout.CONTEXT_RECORD: pointer(source, target).text}
        _move(store, source, target, pointing.minus(JOINED), past={}, left=left)


def pointer(source: Context, target: Context) -> Rows:
    """Return all that is left of a context that has joined another."""
    return Rows().plus("name", source.name).plus(JOINED, target.folder.name)


def _move(
    store: Store, source: Context, target: Context, record: Rows, past: disk.Texts, left: disk.Texts
) -> None:
    """Add a context's files and this `record` to another. Only the files `left` stay behind."""
    on_disk = disk.read(source.folder)
    theirs = {name: text for name, text in on_disk.items() if name != layout.CONTEXT_RECORD}
    past = past or common_past.handed_over(store, source)

    def with_theirs(ours: disk.Texts) -> disk.Texts:
        texts = united_texts(ours, theirs, past)
        known = Rows.parse(ours.get(layout.CONTEXT_RECORD, ""))
        if left:
            # Where two machines joined them in opposite directions, the target points back.
            known = known.minus(JOINED)
        if united := claims.united(known, record) if known else record:
            texts[layout.CONTEXT_RECORD] = united.text
        return texts

    saving.save(store, target, "took in what was saved elsewhere", None, with_theirs)
    if record.has(JOINED):
        # A save commits no record without words, and other machines need this one to follow.
        records.commit(store, [target.folder / layout.CONTEXT_RECORD])
    disk.write(source.folder, on_disk, left)
    saving.save(store, source, common_past.MOVED, None)
    move_the_rest(source.folder, target.folder)


def united_texts(ours: disk.Texts, theirs: disk.Texts, past: disk.Texts) -> disk.Texts:
    """Return our files with theirs. Only a line of their common `past` can have been deleted."""
    if not disk.without_template(theirs):
        return theirs | ours
    own = Document(ours.get(layout.CONTEXT, ""))
    if layout.CONTEXT in theirs and own.text:
        fields = {key: own.field(key) for key in merge.DESCRIBING}
        theirs = theirs | {layout.CONTEXT: context_text.described(theirs[layout.CONTEXT], fields)}
    ours = disk.without_template(ours)
    has_both = layout.CONTEXT in ours and layout.CONTEXT in theirs
    past = {name: text for name, text in past.items() if has_both and name != layout.CONTEXT_RECORD}
    return merge.context(past, ours, theirs)


def move_the_rest(source: Path, target: Path) -> None:
    """Move the files that cm doesn't save, beside any namesake, and remove what is then empty."""
    for folder, folders, names in os.walk(source, topdown=False):
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for file in (Path(folder, name) for name in names + links):
            path = file.relative_to(source).as_posix()
            if layout.is_context_file(path) and not file.is_symlink():
                continue  # It was written just now, and moves with the next command.
            place = target / path
            if _is_same(file, place):
                file.unlink()
                continue
            while os.path.lexists(place) or layout.is_context_file(place.name):
                place = place.with_name(f"{place.name}.other")
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, place)
        with suppress(OSError):
            os.rmdir(folder)


def _is_same(file: Path, other: Path) -> bool:
    if file.is_symlink() or other.is_symlink():
        return file.is_symlink() and other.is_symlink() and file.readlink() == other.readlink()
    return other.is_file() and file != other and filecmp.cmp(file, other, shallow=False)
