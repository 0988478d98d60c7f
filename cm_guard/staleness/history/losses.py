"""Gathering what a rule needs to know of each break: what is left, and what took its place."""

import posixpath
from collections.abc import Iterator
from functools import partial

from cm_guard.git.objects import Change
from cm_guard.source import successors
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code
from cm_guard.staleness.history import search
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.breaks import Break, Cause
from cm_guard.staleness.model import Found, Loss, Match

# How many added files are compared with a deleted one.
_MOST_COMPARED = 100


def losses(branch: Branch, breaks: list[Break]) -> Iterator[Loss]:
    """Yield the loss of each break, in order."""
    namesakes = [claim.reference.namesake(claim) for claim, _, _ in breaks]
    references = [*(claim.reference for claim, _, _ in breaks), *filter(None, namesakes)]
    left = search.best(branch, dict.fromkeys(references, Match.MENTIONED))
    for (claim, held, cause), namesake in zip(breaks, namesakes, strict=True):
        path = cause.change.path
        changes = branch.history.changes_of(cause.commit).values()
        before, after = next(branch.edits([cause.change]), (Source(path, b""), Source(path, b"")))
        yield Loss(
            line=branch.notes[claim.note].quote(claim.line),
            held=held.match,
            now=left.get(claim.reference, Found()).match,
            path=path,
            before=before,
            after=after,
            current=branch.current(path),
            held_in=held.paths,
            files=branch.history.files,
            added=[change.path for change in changes if not change.old],
            edits=partial(branch.edits, [c for c in changes if c.new and is_code(c.path)]),
            renamed=partial(_path_now, branch, cause),
            namesake=left.get(namesake, Found()) if namesake else Found(),
        )


def _path_now(branch: Branch, cause: Cause) -> tuple[str, bool]:
    """Follow a deleted file through its renames. Return "" if it has none at the top."""
    history = branch.history
    path, sure = _renamed(branch, cause.change, history.changes_of(cause.commit))
    if path and path not in history.files:
        for _, changes in reversed(list(history.newest(cause.position))):
            if (change := changes.get(path)) and not change.new:
                path, also_sure = _renamed(branch, change, changes)
                sure = sure and also_sure
    return (path, sure) if path in history.files else ("", False)


def _renamed(branch: Branch, gone: Change, changes: dict[str, Change]) -> tuple[str, bool]:
    """Return the file that one commit added in place of another, and whether that is sure."""
    name = posixpath.basename(gone.path)
    added = [change for change in changes.values() if not change.old]
    identical = [change for change in added if change.new == gone.old]
    likeliest = sorted(identical or added, key=lambda c: not c.path.endswith(f"/{name}"))
    versions = [(gone.path, gone.old), *((c.path, c.new) for c in likeliest[:_MOST_COMPARED])]
    old, *candidates = branch.read(versions)
    path, sure = successors.of_file(old, filter(None, candidates)) if old else ("", False)
    # A binary has no lines to compare, and an empty file is like any other empty file.
    if (
        not path
        and len(identical) == 1
        and next(branch.history.objects.contents([gone.old])) != b""
    ):
        return identical[0].path, True
    return path, sure
