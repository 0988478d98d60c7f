"""The stale marks that a worktree's state keeps for each commit. The hot path imports this."""

from cm_guard.base import cache
from cm_guard.contexts.state import State

# A line's id, which of the note's lines with that id it is, and of how many.
Key = tuple[str, int, int]
# The fields of `stale_marks._Checked`, for each note's path.
Kept = dict[str, tuple[int, bytes, set[Key], dict[Key, str]]]
ERROR, REVIEW = "STALE", "REVIEW"
# The time until which the reviews hold, if they are only an earlier commit's.
_CARRIED = 0


def at(state: State, commit: str | None) -> Kept:
    # Checking the type of every line would take a millisecond for each hundred.
    shape = dict[str, tuple[int, bytes, set, dict]]  # type: ignore[type-arg]
    return cache.checked(state.marks.get(commit or ""), shape)


def has_errors(marks: dict[Key, str]) -> bool:
    return any(mark.startswith(ERROR) for mark in marks.values())


def can_carry(state: State, commit: str) -> bool:
    """Return whether a commit's marks outlast a change that weakens no reference."""
    # Any commit can put back what an error misses.
    return not any(has_errors(marks) for *_, marks in at(state, commit).values())


def carry(state: State, old: str, new: str) -> None:
    """Let one commit's marks stand for another, until somebody has time for its own reviews."""
    notes = {path: (_CARRIED, *entry[1:]) for path, entry in at(state, old).items()}
    cache.keep(state.marks, new, notes)


def are_carried(state: State, commit: str | None) -> bool:
    return any(until == _CARRIED for until, *_ in at(state, commit).values())
