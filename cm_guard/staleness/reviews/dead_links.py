"""A link, an import or a rule's glob that leads nowhere. Unlike a name, it can't be an example."""

import os
from collections.abc import Iterator

from cm_guard.git import worktree
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import search
from cm_guard.staleness.model import Breakage, Verdict
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.rules.link import Link

DEAD = Breakage("dead-link", "breaks", "The right target, or no link.")


def doubts(scope: Scope) -> Iterator[Problem]:
    branch = scope.branch
    claims = [claim for claim in branch.claims if isinstance(claim.reference, Link)]
    # A context often links to what its work will make.
    claims = [claim for claim in claims if branch.notes[claim.note].note.kind != "context"]
    if scope.new_only:
        claims = [c for c in claims if scope.seen(c.note, c.line) < scope.new_commits]
    found = search.best(branch, {claim.reference: claim.reference.needs for claim in claims})
    targets = {
        claim: claim.reference.targets()
        for claim in claims
        if claim.reference not in found and isinstance(claim.reference, Link)
    }
    # A file that is not committed yet, or that git ignores, is there for those who have it.
    paths = sorted({path for own in targets.values() for path in own})
    there = {path for path in paths if os.path.lexists(branch.project.root / path)}
    there |= set(worktree.ignored(branch.project.git, paths))
    # A rule is loaded as long as one of its globs matches.
    loaded = {claim.note for claim in claims if "*" in claim.text and claim.reference in found}
    for claim, own in targets.items():
        if "*" in claim.text and claim.note in loaded:
            continue
        if there.isdisjoint(own):
            verdict = Verdict(DEAD, f"`{claim.text}` leads to no file", "review")
            line = claim.note, claim.line
            written = scope.seen(*line)
            yield Problem(*line, claim.text, verdict, scope.commit(0), written, is_caused=False)
