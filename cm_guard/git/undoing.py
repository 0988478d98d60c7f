"""Which commits a branch has in its history and has thrown away: by a revert, or `-s ours`."""

import re
from typing import NamedTuple

from cm_guard.git import merges
from cm_guard.git.runner import Git

_MOST_COMMITS = 1000
_REVERTS = r"(?m)^This reverts commit ([0-9a-f]{40,64})\b"


class Undone(NamedTuple):
    alone: set[str]
    with_a_merge: set[str]


def since(git: Git, tip: str, target: str) -> Undone:
    """Return what was undone by the commits that the target has and the tip hasn't."""
    log = _log(git, f"{tip}..{target}")
    reverted, discarded = _reverted(log), set[str]()
    for commit, parents, _ in log:
        if parents[1:] and (commit in reverted or (tip in parents[1:] and _is_ours(git, commit))):
            discarded.update(git("rev-list", f"{parents[0]}..{commit}", "--").split())
    return Undone(reverted, discarded)


def by_a_move(git: Git, old: list[str], new: list[str]) -> set[str]:
    """Return the commits that a branch may have undone as its tips moved."""
    found = {commit for commit, _, _ in _log(git, *old, "--not", *new)} if old else set()
    for commit in _reverted(_log(git, *new, "--not", *old)):
        found.update((git.maybe("rev-list", f"{commit}^..{commit}", "--") or "").split())
        # This may complete the revert of a branch whose later commits went before.
        found |= _reverted(_log(git, *new, "--not", commit))
    return found


def _log(git: Git, *span: str) -> list[tuple[str, list[str], str]]:
    """Return each commit with its parents and message, the latest first."""
    options = ("-z", "--topo-order", "--no-show-signature", "--format=%H %P%n%b")
    log = git.maybe("log", *options, f"--max-count={_MOST_COMMITS}", *span, "--") or ""
    entries = (entry.partition("\n") for entry in log.split("\0") if entry)
    return [(ids.split()[0], ids.split()[1:], message) for ids, _, message in entries]


def _reverted(log: list[tuple[str, list[str], str]]) -> set[str]:
    found: set[str] = set()
    for commit, _, message in log:
        if commit not in found:  # A revert that was reverted undoes nothing.
            found.update(re.findall(_REVERTS, message))
    return found


def _is_ours(git: Git, merge: str) -> bool:
    """Return whether a merge took nothing of a branch whose work wasn't there already."""
    first, second, *trees = git(
        "rev-parse", f"{merge}^1", f"{merge}^2", f"{merge}^{{tree}}", f"{merge}^1^{{tree}}"
    ).split()
    return trees[0] == trees[1] and not merges.compare(git, second, first, roughly=False).landing
