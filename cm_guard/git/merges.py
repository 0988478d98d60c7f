"""Whether a branch's commits have reached another branch, in whatever way they were merged.

A merge commit and a fast-forward keep the commits. A rebase and a squash keep only their changes,
so those are known by their lines: neither a message nor a date says what was merged.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

from cm_guard.git.runner import Git

_MOST_PATHS, _MOST_COMMITS = 200, 300
_PATCH = (
    *("--patch", "--unified=0", "--full-index", "--no-renames", "--no-prefix", "--no-color"),
    *("--no-ext-diff", "--no-textconv", "--diff-algorithm=myers", "--submodule=short"),
)
_LOG = ("--no-merges", "--no-follow", "--no-show-signature", "--full-history", "--reverse")
# A partial clone would otherwise ask its remote for each file's content.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1"}
# A file's heading in a patch, and one added or removed line with its sign.
Line = tuple[bytes, bytes]


class Comparison(NamedTuple):
    # The commit with which the branch's work was in the target, or "" if it isn't.
    landing: str
    # What the branch changes, unless the target has the commits themselves.
    paths: list[str]
    # After a rebase or a squash: the branch's lines that the target got, and the share it didn't.
    arrived: frozenset[Line] = frozenset()
    lacking: float = 0


def compare(
    git: Git, tip: str, target: str, *, roughly: bool, without: Container[str] = ()
) -> Comparison:
    """`roughly` allows for a conflict that was resolved, or a last change made in a review.

    The target's commits in `without` don't count as a rebase or a squash.
    """
    base = git.maybe("merge-base", tip, target)
    if not base or base == tip:
        return Comparison(base or "", [])
    paths = paths_between(git, base, tip)
    if not paths or base == target:
        return Comparison("", paths)
    some = paths[:_MOST_PATHS]
    theirs = [pair for pair in patches(git, [f"{tip}..{target}"], some) if pair[0] not in without]
    if not theirs:
        return Comparison("", paths)
    wanted = lines_between(git, base, tip, some)
    ours = wanted.union(*(lines for _, lines in patches(git, [f"{target}..{tip}"], some)))
    missing, landing = set(wanted), ""
    for commit, lines in theirs:
        # A commit that rewrites or deletes a file may have the branch's lines by chance.
        if not missing.isdisjoint(lines) and len(lines & ours) * 2 >= len(lines):
            missing -= lines
            landing = commit
    added = {line for line in wanted if line[1].startswith(b"+")}
    is_most = roughly and bool(added) and len(added & missing) * 4 <= len(added)
    if not landing or (missing and not is_most):
        return Comparison("", paths)
    return Comparison(landing, paths, wanted - missing, len(missing) / len(wanted))


def paths_between(git: Git, old: str, new: str) -> list[str]:
    return git.fields("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)


def lines_between(git: Git, old: str, new: str, paths: list[str]) -> frozenset[Line]:
    some = paths[:_MOST_PATHS]
    patch = git.raw("diff-tree", "-r", *_PATCH, old, new, "--", *some, env=_OFFLINE)
    return frozenset(_lines(patch))


def is_ancestor(git: Git, commit: str, of: str) -> bool:
    return git.maybe("merge-base", "--is-ancestor", commit, of) == ""


def lacked_by(git: Git, tip: str, commits: set[str]) -> set[str]:
    """Return those of the commits that this clone has, and a tip hasn't."""
    if not commits:
        return set()
    listed = git.maybe("rev-list", "--ignore-missing", *sorted(commits), f"^{tip}", "--")
    return commits.intersection((listed or "").split())


def is_by_others(git: Git, landing: str, tip: str) -> bool:
    """Return whether a commit has none of a branch's authors, and names none of its commits."""
    options = ("-z", "--no-show-signature", "--no-merges", f"--max-count={_MOST_COMMITS}")
    said = git("log", "-1", "--no-show-signature", "--format=%n%an <%ae>%n%B", landing, "--")
    marks = git.fields(
        "log", *options, "--format=%n%an <%x00<%ae>%x00%s", f"{landing}..{tip}", "--"
    )
    return not any(mark in said for mark in marks if mark)


def changed_by(git: Git, commits: list[str]) -> list[str]:
    options = ("--no-walk", "--ignore-missing", "--format=", "--no-show-signature", "--no-merges")
    names = ("-z", "--name-only", "--no-renames")
    return git.fields("log", *options, *names, *commits[-_MOST_COMMITS:], "--") if commits else []


def patches(git: Git, span: list[str], paths: list[str]) -> Iterator[tuple[str, set[Line]]]:
    """Yield each commit with the lines that it changes in these files, the earliest first."""
    options = (*_LOG, *_PATCH, "--format=%x00%x00%H", f"--max-count={_MOST_COMMITS}")
    log = b"\n" + git.raw("log", *options, *span, "--", *paths[:_MOST_PATHS], env=_OFFLINE)
    for entry in log.split(b"\n\0\0")[1:]:
        commit, _, patch = entry.partition(b"\n")
        yield commit.decode(), _lines(patch)


def _lines(patch: bytes) -> set[Line]:
    """Return a patch's lines. A file that has none, such as a picture, counts as one."""
    found = set()
    for part in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        about, _, hunks = part.partition(b"\n@@")
        file, *facts = about.strip().split(b"\n")
        lines = [line.rstrip() for line in hunks.split(b"\n") if line[:1] in (b"+", b"-")]
        lines = [line for line in lines if len(line) > 1]
        outcome = [
            b"+" + fact.rpartition(b"..")[2]
            for fact in facts
            if fact.startswith((b"index ", b"new mode "))
        ]
        found |= {(file, line) for line in lines or outcome}
    return found
