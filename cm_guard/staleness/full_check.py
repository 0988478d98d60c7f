"""All that there is to say of a branch's notes: what broke, and what is in doubt."""

from collections.abc import Callable
from functools import partial

from cm_guard.base import parallel
from cm_guard.staleness import broken, reviews
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.line_origin import when_written
from cm_guard.staleness.history.on_disk import OnDisk

# Each half takes about as long for one claim as scanning this many characters.
_COST = 2000


def problems(
    branch: Branch, new_commits: int, base: str | None, *, new_only: bool
) -> list[Problem]:
    """The two halves don't depend on each other, so each may get a core."""
    if not new_only:
        when_written(branch, (claim[:2] for claim in branch.claims))  # Both need the dates.
    halves = (
        partial(broken.problems, branch, new_commits, base, new_only=new_only),
        partial(reviews.problems, branch, new_commits, new_only=new_only),
    )

    def run(half: Callable[[], list[Problem]]) -> tuple[list[Problem], dict[str, OnDisk]]:
        return half(), branch.looked_up

    found = []
    for own, looked_up in parallel.each(run, halves, lambda _: len(branch.claims) * _COST):
        found += own
        branch.looked_up |= looked_up
    return found
