"""Parting a project of format 1 that two machines have each given to an unrelated clone.

Format 1 named a project after its first commit, so two projects from one starter have one folder.
The machine that syncs first keeps it. The other moves out before it merges.
"""

import os
from contextlib import suppress
from pathlib import Path

from cm_guard.base import atomic, context_link, layout, rows
from cm_guard.base.rows import Rows
from cm_guard.git import clones, commits, objects
from cm_guard.store import RECORD_ONLY, Store, edits, moving, worktrees


def step_aside(store: Store, base: str | None, theirs: str) -> list[tuple[Path, Path]]:
    """Move this machine's clones out of each project that `theirs` has given to strangers.

    Return each folder that they moved to, with the one that they left.
    """
    moves = []
    for path in filter(moving.is_project_record, commits.changed(store.git, base, theirs)):
        folder = (store.home / path).parent
        if clones.members(_record(store, folder, base)):
            continue
        # A project with no save is only on disk, and one that was moving out only in the commit.
        on_disk = rows.of_project(rows.followed(folder, rows.of_project))
        ours = Rows(on_disk | _record(store, folder, "HEAD"))
        if _are_strangers(ours, _record(store, folder, theirs)):
            moves.append((_move_out(store, folder, ours, base), folder))
    return moves


def _record(store: Store, folder: Path, commit: str | None) -> Rows:
    """Return a commit's record of a project, or of the one that it has joined."""

    def read(project: Path) -> Rows:
        path = store.tracked_as(project / layout.PROJECT_RECORD)
        return Rows.parse(moving.texts_of(store, path, [commit])[0])

    return read(rows.followed(folder, read))


def _are_strangers(ours: Rows, theirs: Rows) -> bool:
    pairs = [(one, other) for one in clones.members(ours) for other in clones.members(theirs)]
    # A clone with no origin has only its name to go by.
    lacks_origin = any(not clone.origin for pair in pairs for clone in pair)
    goes_by_name = lacks_origin or Rows(ours | theirs).has(clones.NAMED)
    if goes_by_name and ours.one("name") == theirs.one("name"):
        return False
    return bool(pairs) and not any(a.id == b.id or a.belongs_with(b) for a, b in pairs)


def _move_out(store: Store, folder: Path, ours: Rows, base: str | None) -> Path:
    """Until `_reset` has committed, the next sync comes here again, and finishes the move."""
    own = clones.home_of(folder, {member.id for member in clones.members(ours)})
    if own == folder:
        own = store.contexts / os.urandom(6).hex()
        atomic.write(folder / layout.PROJECT_RECORD, ours.text)
        folder.rename(own)
    _relink(store, folder, own)
    row = ("from", folder.name, store.git("rev-parse", "HEAD"), base or "none")
    atomic.write(own / layout.PROJECT_RECORD, rows.of_project(own).plus(*row).text)
    with suppress(OSError):  # The output that `cm run` kept is filed under the project's key.
        (store.home / layout.CAPTURES / folder.name).rename(store.home / layout.CAPTURES / own.name)
    _reset(store, folder, base)
    edits.save_project(store, own, lambda _: None, [])
    return own


def _relink(store: Store, folder: Path, own: Path) -> None:
    """Point the worktrees at the new place, before the other project's files fill the old one."""
    for root in worktrees.registered(store.home):
        shown = Path(context_link.target(root))
        if shown.parent == folder and not (root / layout.CONTEXT_LINK).parent.is_symlink():
            with suppress(OSError):
                context_link.point(root, str(own / shown.name))


def _reset(store: Store, folder: Path, base: str | None) -> None:
    """Put a project back as both machines last had it, so that the merge takes only theirs."""
    place = store.tracked_as(folder)
    shared = commits.tree(store.git, base, place)
    files = dict(zip(shared, objects.blobs(store.git, list(shared.values())), strict=True))
    (folder / layout.PROJECT_RECORD).unlink(missing_ok=True)
    for path, content in files.items():
        if moving.contexts_among(store, [path]) and not (store.home / path).exists():
            atomic.write(store.home / path, content or b"")
    if files := dict.fromkeys(commits.tree(store.git, "HEAD", place)) | files:
        store.commit(f"{RECORD_ONLY}two projects had one first commit", files)
