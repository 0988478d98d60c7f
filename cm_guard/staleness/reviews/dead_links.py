"""A link, an import or a rule's glob that leads nowhere. Unlike a name, it can't be an example."""

import os
from collections.abc import Iterator

from cm_guard.git import worktree
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import search
from cm_guard.staleness.model import Breakage, Claim, Verdict
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.rules.link import Link
from cm_guard.staleness.rules.path import Path

DEAD = Breakage("dead-link", "breaks", "The right target, or no link.")


def doubts(scope: Scope) -> Iterator[Problem]:
    links = [
        c for c in scope.branch.claims if isinstance(c.reference, Link) and scope.asks_about(c)
    ]
    dead = missing(scope, links)
    # A rule is loaded as long as one of its globs matches.
    loaded = {claim.note for claim in set(links) - set(dead) if "*" in claim.text}
    for claim in dead:
        if not ("*" in claim.text and claim.note in loaded):
            yield scope.uncaused(claim, Verdict(DEAD, f"`{claim.text}` leads to no file", "review"))


def missing(scope: Scope, claims: list[Claim]) -> list[Claim]:
    """Return the claims whose paths lead to no file."""
    branch = scope.branch
    found = search.best(branch, {claim.reference: claim.reference.needs for claim in claims})
    targets = {
        claim: claim.reference.targets()
        for claim in claims
        if claim.reference not in found and isinstance(claim.reference, Path)
    }
    # A file that is not committed yet, or that git ignores, is there for those who have it.
    paths = sorted({path for own in targets.values() for path in own})
    there = {path for path in paths if os.path.lexists(branch.project.root / path)}
    there |= set(worktree.ignored(branch.project.git, paths))
    return [claim for claim, own in targets.items() if there.isdisjoint(own)]
