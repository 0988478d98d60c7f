"""Carrying the brief's stale marks over a harmless commit, which spares post-commit the check."""

import os

from cm_guard.base import cache
from cm_guard.base.words import words
from cm_guard.contexts import kept_marks
from cm_guard.contexts.state import State
from cm_guard.git import diffs, quick
from cm_guard.git.diffs import Diff
from cm_guard.hooks.fast import watch


def tell_post_commit(state: State, head: str, staged: Diff) -> None:
    """Record that the commit being made breaks no note."""
    state.harmless = "" if _adds_a_named_file(state, head, staged) else _commit_being_made(head)


def _adds_a_named_file(state: State, parent: str, diff: Diff) -> bool:
    """A new file can be what a to-do asks for, which the brief should then mark."""
    if not diff.added:
        return False
    # The notes of the brief are those that have marks.
    said = b"\n".join(map(cache.content, kept_marks.at(state, parent)))
    names = {os.fsencode(path.rpartition("/")[2]) for path in diff.added}
    stems = {name.partition(b".")[0] for name in names}
    return any(name in said for name in names) or not stems.isdisjoint(words(said))


def _commit_being_made(parent: str | None) -> str:
    """Return a name for a commit that is the same in its pre-commit and its post-commit hook."""
    # Git gives both hooks of one commit the same date, which tells an aborted commit from this.
    date = os.environ.get("GIT_AUTHOR_DATE")
    return f"{parent} {date}" if date else ""


def carry_over(state: State, commit: str, *, may_sift: bool = False) -> bool:
    """If the commit just made was harmless, let its parent's marks stand for it too.

    A cherry-pick, a revert and `--no-verify` skip pre-commit, and are found harmless by a sift.
    """
    parent = state.shown.commit if state.shown else None
    told, state.harmless = state.harmless, ""
    if not parent or not kept_marks.can_carry(state, parent):
        return False
    if not told or told != _commit_being_made(parent):
        if not may_sift or quick.run("rev-parse", f"{commit}^").split() != [parent.encode()]:
            return False
        diff = diffs.between(parent, commit)
        if _adds_a_named_file(state, parent, diff) or not watch.is_harmless(state, diff):
            return False
    kept_marks.carry(state, parent, commit)
    return True
