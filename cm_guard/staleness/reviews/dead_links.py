"""A link, an import or a rule's glob that leads nowhere. Unlike a name, it can't be an example."""

import re
from collections.abc import Iterator

from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import search
from cm_guard.staleness.model import Breakage, Claim, Verdict
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.rules.heading import Heading
from cm_guard.staleness.rules.link import Link
from cm_guard.staleness.rules.path import Path

DEAD = Breakage("dead-link", "breaks", "The right target, or no link.")

# A link to a line, or to the second heading of one text.
_NUMBERED = r"l\d+(?:-l\d+)?|.*-\d+"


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
    yield from _lost_headings(scope)


def _lost_headings(scope: Scope) -> Iterator[Problem]:
    branch = scope.branch
    for claim in branch.claims:
        if isinstance(heading := claim.reference, Heading) and scope.asks_about(claim):
            pages = [branch.current(path) for path in heading.files if path in branch.history.files]
            is_there = any(heading.match_code(page, heading.needs) for page in pages)
            if pages and not is_there and not re.fullmatch(_NUMBERED, heading.name):
                message = f"{pages[0].path} has no heading `#{heading.name}`"
                yield scope.uncaused(claim, Verdict(DEAD, message, "review"))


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
    on_disk = branch.on_disk({path for own in targets.values() for path in own})
    there = {path for path, file in on_disk.items() if file.exists or file.is_ignored}
    return [claim for claim, own in targets.items() if there.isdisjoint(own)]
