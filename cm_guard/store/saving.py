"""Saving a context: through the gate, onto the disk, into a commit."""

import os
import time
from collections.abc import Mapping

from cm_guard import secrets
from cm_guard.base import atomic, cache, files, layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.git import objects
from cm_guard.notes import origins
from cm_guard.notes.document import Document
from cm_guard.store import Store
from cm_guard.store.context import Context

Texts = dict[str, str | None]


def save(
    store: Store,
    context: Context,
    why: str,
    commit: str | None,
    changes: Mapping[str, str | None] | None = None,
) -> bool:
    """Commit a context's files as they are on disk, with `changes`. Return whether any differed.

    `commit` is the project's commit that new lines describe. A refusal leaves the disk alone.
    """
    with store.locked():
        stamps = {name: cache.stamp(context.folder / name) for name in layout.CONTEXT_FILES}
        on_disk = live(context)
        before = committed(store, [context])[context]
        after = on_disk | dict(changes or {})
        if (text := after[layout.CONTEXT]) is not None:
            table = after[layout.ORIGINS] or ""
            now = origins.Origin(commit or "", int(time.time()))
            after[layout.ORIGINS] = origins.updated(table, Document(text).lines, now)
        changed = {name: text for name, text in after.items() if text != before[name]}
        gate(context, changed)

        stamps |= write(context, on_disk, after)
        if changed:
            why = "deleted" if after[layout.CONTEXT] is None else why
            subject = secrets.redact(f"{context.name}: {why}")
            contents = {f"{context.tracked_as}/{name}": _bytes(changed[name]) for name in changed}
            store.commit(subject, contents)
        store.reindex(context.tracked_as)
        mark_saved(store, {context: stamps})
        return bool(changed)


def write(context: Context, on_disk: Texts, texts: Texts) -> dict[str, cache.Stamp | None]:
    """Write the files that differ from what is on disk, and return their stamps."""
    stamps = {}
    # The archive goes first: a crash between the two may repeat a summary, never drop one.
    for name in (name for name in layout.CONTEXT_FILES if texts[name] != on_disk[name]):
        if (text := texts[name]) is None:
            (context.folder / name).unlink()
        else:
            atomic.write(context.folder / name, text)
        stamps[name] = cache.stamp(context.folder / name)
    return stamps


def committed(
    store: Store, contexts: list[Context], revision: str | None = "HEAD"
) -> dict[Context, Texts]:
    """Return the files of each context as a commit has them. No commit has no files."""
    names = [f"{revision}:{c.tracked_as}/{name}" for c in contexts for name in layout.CONTEXT_FILES]
    blobs = objects.blobs(store.git, names) if revision else [None] * len(names)
    texts = (None if blob is None else blob.decode(errors="replace") for blob in blobs)
    return {c: {name: next(texts) for name in layout.CONTEXT_FILES} for c in contexts}


def mark_saved(store: Store, clean: Mapping[Context, Mapping[str, cache.Stamp | None]]) -> None:
    """Record the stamps of files that hold nothing unsaved, all of one project."""
    if not clean:
        return
    file = store.home / layout.SAVED / next(iter(clean)).folder.parent.name
    saved = cache.load(file)
    for context, stamps in clean.items():
        for name, stamp in stamps.items():
            saved.pop(f"{context.folder.name}/{name}", None)
            if stamp and name != layout.ORIGINS:
                saved[f"{context.folder.name}/{name}"] = stamp
        # The shell's reminder takes a context that is newer than this file for unsaved.
        if (context.folder / layout.ORIGINS).exists():
            os.utime(context.folder / layout.ORIGINS)
    cache.dump(file, saved)


def live(context: Context) -> Texts:
    """Return the files on disk. A template that nobody wrote in counts as missing."""
    found: Texts = dict.fromkeys(layout.CONTEXT_FILES)
    for name in found:
        file = context.folder / name
        if file.is_symlink():
            raise CmError(f"{file} is a link, so it was not saved", fix="make it a regular file")
        if file.exists() and (name != layout.CONTEXT or context.written):
            found[name] = files.read(file)
    return found


def gate(context: Context, changed: Texts) -> None:
    """Raise unless these texts may be committed."""
    findings = []
    for name, text in changed.items():
        if text and name != layout.ORIGINS:
            path = str(context.folder / name)
            files.decode(path, _bytes(text) or b"")
            findings += secrets.findings(path, text)
            if "<<<<<<< " in text and (line := Document(text).conflict_marker):
                raise CmError(
                    f"{path}:{line} has a conflict marker", fix="keep one side, then save"
                )
    if findings:
        raise Refused(findings)


def _bytes(text: str | None) -> bytes | None:
    # An argument that was not UTF-8 comes back as its bytes here, for the gate to refuse.
    return None if text is None else text.encode(errors="surrogateescape")
