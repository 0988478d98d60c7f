"""Which commits a branch has in its history and has thrown away: by a revert, or `-s ours`.

A revert is known by git's line in its message. One by hand, or by a forge, is known by its changes.
"""

import re
from collections.abc import Iterable, Set
from typing import NamedTuple

from cm_guard.git import merges
from cm_guard.git.merges import Comparison, Line
from cm_guard.git.runner import Git, GitError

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


def files_of_commits(git: Git, old: list[str], new: list[str]) -> dict[str, list[str]]:
    """Return each commit that a branch gained as its tips moved, with the files that it changes."""
    options = ("-z", "--name-only", "--no-renames", "--no-merges", "--no-show-signature")
    span = (f"--max-count={_MOST_COMMITS}", *new, "--not", *old, "--")
    log = git.maybe("log", *options, "--format=%x01%H", *span) or ""
    entries = (entry.replace("\0\n", "\0", 1).split("\0") for entry in log.split("\1")[1:])
    return {commit: list(filter(None, paths)) for commit, *paths in entries}


def contradicted(git: Git, pairs: list[tuple[str, str]]) -> set[str]:
    """Given pairs of commits, return each first one of which the second takes a line back."""
    if not pairs:
        return set()
    named = sorted({commit for pair in pairs for commit in pair})
    try:
        lines = dict(merges.patches(git, ["--no-walk", "--ignore-missing", *named], []))
    except GitError:
        return set()  # A partial clone lacks most files' past.
    return {one for one, other in pairs if _opposite(lines.get(one, ())) & lines.get(other, set())}


def taken_back(git: Git, found: Comparison, start: str, target: str) -> list[str]:
    """Return the files of merged work, if one later commit does just the opposite of all of it."""
    later = git("rev-list", "--reverse", "--parents", f"{found.landing}..{target}", "--")
    if not later:
        return []
    paths, work = found.paths, found.arrived
    if not work:
        # The target has the commits themselves. A merge commit knows best where they began.
        rows = (row.split() for row in later.split("\n"))
        merge = next((row for row in rows if found.landing in row[2:]), None)
        old, new = (merge[1], merge[0]) if merge else (start, found.landing)
        if not old or not (paths := merges.paths_between(git, old, new)):
            return []
        work = merges.lines_between(git, old, new, paths)
    opposite, undoer = _opposite(work), ""
    for commit, lines in merges.patches(git, [f"{found.landing}..{target}"], paths):
        if _is_nearly(lines, opposite):
            undoer = commit
        elif _is_nearly(lines, work):
            undoer = ""
    # A commit that changes other files too may only have moved the work there.
    return paths if undoer and set(merges.changed_by(git, [undoer])) <= set(paths) else []


def _opposite(lines: Iterable[Line]) -> set[Line]:
    return {(file, (b"-" if text[:1] == b"+" else b"+") + text[1:]) for file, text in lines}


def _is_nearly(lines: set[Line], wanted: Set[Line]) -> bool:
    """A quarter more allows for a conflict that was resolved in the merge."""
    return lines >= wanted and len(wanted) * 4 >= len(lines) * 3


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
