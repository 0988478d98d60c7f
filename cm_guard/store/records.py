"""Committing the records of projects and contexts, and giving format 1's contexts theirs."""

from collections.abc import Iterator
from pathlib import Path

from cm_guard.base import atomic, cache, layout, rows
from cm_guard.base.finding import Refused
from cm_guard.base.rows import Rows
from cm_guard.git import commits, objects
from cm_guard.store import RECORD_ONLY, Store, claims
from cm_guard.store import context as stored
from cm_guard.store.context import Context


def of_new_project(name: str) -> Rows:
    return Rows().plus("name", stored.safe_name(name)).plus("since", str(rows.moment()))


def write_project(store: Store, folder: Path, record: Rows) -> None:
    """Change a project's record. It is committed once the project has a save."""
    file = folder / layout.PROJECT_RECORD
    with store.locked():
        if record != Rows.read(file):
            atomic.write(file, record.text)
        if has_saves(store, folder):
            commit(store, [file])


def has_saves(store: Store, folder: Path) -> bool:
    return bool(store.git("ls-tree", "HEAD", "--", store.tracked_as(folder)))


def commit(store: Store, files: list[Path]) -> None:
    """Commit those of these records that differ from the last commit."""
    with store.locked():
        contents = {store.tracked_as(file): cache.content(file) for file in files}
        # By its path, git would search the project's folder again for each of them.
        ids = commits.tree(store.git, "HEAD", "contexts") if len(files) > 1 else {}
        saved = objects.blobs(store.git, [ids.get(path, f"HEAD:{path}") for path in contents])
        pairs = zip(contents.items(), saved, strict=True)
        changed = {
            path: gated(store.home / path, new) for (path, new), old in pairs if new and new != old
        }
        if changed:
            store.commit(f"{RECORD_ONLY}projects and contexts", changed)


def gated(file: Path, content: bytes) -> bytes:
    """Return a record's content, or raise if someone has pasted a secret into it."""
    from cm_guard.secrets import tables

    if findings := tables.findings(str(file), content.decode(errors="replace")):
        raise Refused(findings)
    return content


def complete(store: Store) -> None:
    """Give each saved context a record, and commit the records that a crash left uncommitted.

    That is all that format 2 adds to format 1. No file moves, so history needs no translation.
    """
    with store.locked():
        paths = (path.split("/") for path in commits.tree(store.git, "HEAD", "contexts"))
        folders = {store.home.joinpath(*parts[:3]) for parts in paths if len(parts) > 3}
        files = [folder / layout.CONTEXT_RECORD for folder in folders]
        for file in files:
            if not file.exists() and (record := Context(file.parent).record()):
                atomic.write(file, record.text)
        files += [folder / layout.CONTEXT_RECORD for folder in _worth_sharing(store, folders)]
        commit(store, [*files, *{file.parent.with_name(layout.PROJECT_RECORD) for file in files}])


def _worth_sharing(store: Store, saved: set[Path]) -> Iterator[Path]:
    """Yield the unwritten contexts that other machines must know.

    Without these records, they would give the branch the context of an earlier one of its name.
    """
    for project in store.contexts.glob("[!.]*"):
        known = {c.folder: claims.of(record) for c, record in stored.records(project).items()}
        names = {claim.name for folder in saved & known.keys() for claim in known[folder]}
        for folder in known.keys() - saved:
            own = [claim for claim in known[folder] if claim.how in (claims.MADE, claims.PUSHED)]
            if any(claim.how == claims.PUSHED or claim.name in names for claim in own):
                yield folder
