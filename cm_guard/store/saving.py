"""Saving a context: through the gate, onto the disk, into a commit."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import cache, files, layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.base.rows import Rows
from cm_guard.git import commits, objects
from cm_guard.notes import markdown, origins
from cm_guard.notes.document import Document, split_lines
from cm_guard.secrets import tables
from cm_guard.store import MOST_PATHS, RECORD_ONLY, Store, disk, records
from cm_guard.store.context import Context
from cm_guard.store.disk import Texts

Change = Callable[[Texts], Texts]
Stamps = Mapping[str, cache.Stamp | None]


def save(
    store: Store, context: Context, why: str, commit: str | None, change: Change | None = None
) -> bool:
    """Commit a context's files, after a `change` of them. Return whether any differed.

    `commit` is the project's commit that new lines describe. A refusal leaves the disk alone.
    """
    with store.locked():
        on_disk = disk.read(context.folder)
        saved = committed(store, [context])[context]
        edited = False
        if change and _words(disk.without_template(on_disk)) != _words(saved):
            # A hand edit gets a commit of its own, so that a new goal doesn't erase an unsaved one.
            on_disk, saved = _commit(store, context, "edited", commit, saved, on_disk, on_disk)
            edited = True
        wanted = change(dict(on_disk)) if change else on_disk
        _, after = _commit(store, context, why, commit, saved, on_disk, wanted)
        return edited or after != saved


def _words(texts: Texts) -> Texts:
    return {name: text for name, text in texts.items() if name not in layout.TABLES}


def _commit(
    store: Store,
    context: Context,
    why: str,
    commit: str | None,
    saved: Texts,
    on_disk: Texts,
    wanted: Texts,
) -> tuple[Texts, Texts]:
    """Write and commit what is `wanted`. Return what is then on disk, and in the last commit."""
    wanted = {name: _resolved(saved.get(name, ""), text) for name, text in wanted.items()}
    if layout.CONTEXT in disk.without_template(wanted):
        now = origins.Origin(commit or "", int(time.time()))
        lines = Document(wanted[layout.CONTEXT]).lines
        before = split_lines(saved.get(layout.CONTEXT, ""))
        wanted[layout.ORIGINS] = origins.updated(wanted.get(layout.ORIGINS, ""), before, lines, now)
        if layout.CONTEXT_RECORD not in wanted and (record := context.record()):
            wanted[layout.CONTEXT_RECORD] = record.text
    after = disk.without_template(wanted)
    if not saved and not _words(after):
        after = {}  # A record stays on this machine until someone writes in its context.
    changed = {
        name: after.get(name) for name in saved | after if saved.get(name) != after.get(name)
    }
    gate(context, changed)
    contents = {f"{context.tracked_as}/{name}": _bytes(changed[name]) for name in changed}
    project = context.folder.with_name(layout.PROJECT_RECORD)
    if changed and not saved and project.exists():
        contents[store.tracked_as(project)] = records.gated(project, cache.content(project))

    with disk.writing(context.folder, on_disk, wanted):
        if changed:
            store.commit(_subject(context, why, saved, after), contents)
    mark_saved(store, context.folder.parent, _stamps_if_unchanged(context, saved, wanted))
    return wanted, after


def _resolved(saved: str, text: str) -> str:
    """Return a text without the labels of the sync conflicts that it has resolved."""
    if markdown.CONFLICT_LABEL not in saved:
        return text
    from cm_guard.notes import entries

    return entries.without_lone_labels(saved, text)


def _subject(context: Context, why: str, saved: Texts, after: Texts) -> str:
    name = Rows.parse((saved | after).get(layout.CONTEXT_RECORD, "")).one("name") or context.name
    if why == "edited" and layout.CONTEXT in saved and layout.CONTEXT not in after:
        why = "deleted"
    only_record = _words(saved) == _words(after)
    return secrets.redact(f"{RECORD_ONLY if only_record else ''}{name}: {why}")


def _stamps_if_unchanged(context: Context, saved: Texts, written: Texts) -> Stamps:
    stamps = {}
    for name in _words(saved | written):
        # The stamp is taken first, so that it never covers an edit that the comparison missed.
        stamp = cache.stamp(context.folder / name)
        same = cache.content(context.folder / name) == _bytes(written.get(name))
        stamps[f"{context.folder.name}/{name}"] = stamp if same else None
    # The shell's reminder takes a context that is newer than this file for unsaved.
    with suppress(FileNotFoundError):
        os.utime(context.folder / layout.ORIGINS)
    return stamps


def committed(
    store: Store, contexts: Iterable[Context], revision: str | None = "HEAD"
) -> dict[Context, Texts]:
    """Return the files of each context as a commit has them. No commit has no files."""
    folders = {context.tracked_as: context for context in contexts}
    found: dict[Context, Texts] = {context: {} for context in folders.values()}
    asked = list(folders) if len(folders) <= MOST_PATHS else ["contexts"]
    places = []
    for path, blob in commits.tree(store.git, revision if folders else None, *asked).items():
        *parts, name = path.split("/", 3)
        if (context := folders.get("/".join(parts))) and layout.is_context_file(name):
            places.append((context, name, blob))
    blobs = objects.blobs(store.git, [blob for _, _, blob in places])
    for (context, name, _), content in zip(places, blobs, strict=True):
        found[context][name] = (content or b"").decode(errors="replace")
    return found


def mark_saved(store: Store, project_folder: Path, stamps: Stamps) -> None:
    """Cache the stamps of files that hold nothing unsaved, by their paths from the project's.

    This needs no lock: an entry that is lost only has its file compared again.
    """
    file = store.home / layout.SAVED / project_folder.name
    saved = cache.load(file)
    for path, stamp in stamps.items():
        saved.pop(path, None)
        if stamp:
            saved[path] = stamp
    if stamps:
        with suppress(OSError):  # The store may be read-only.
            cache.dump(file, saved)


def gate(context: Context, changed: Mapping[str, str | None]) -> None:
    """Raise unless these texts may be committed."""
    findings = []
    for name, text in changed.items():
        if text is None:
            continue
        path = str(context.folder / name)
        if name in layout.TABLES:
            findings += tables.findings(path, text)
            continue
        if name != layout.CONTEXT and (safe := secrets.redact(name)) != name:
            raise CmError(f"the name of {context.folder / safe} holds a secret", fix="rename it")
        files.decode(path, _bytes(text) or b"")
        findings += secrets.findings(path, text)
        if "<<<<<<< " in text and (line := Document(text).conflict_marker):
            raise CmError(f"{path}:{line} has a conflict marker", fix="keep one side, then save")
    if findings:
        raise Refused(findings)


def _bytes(text: str | None) -> bytes | None:
    # An argument that was not UTF-8 comes back as its bytes here, for the gate to refuse.
    return None if text is None else text.encode(errors="surrogateescape")
