"""Where branches stand, and where they stood."""

import re
from itertools import pairwise
from typing import NamedTuple

from cm_guard.git import quick
from cm_guard.git.project import Project
from cm_guard.git.runner import Git


def branches(git: Git) -> dict[str, tuple[str, str]]:
    """Return each branch's full name and commit. One that only a remote has counts too."""
    rows = git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
    found: dict[str, tuple[str, str]] = {}
    for row in filter(None, rows.split("\n")):
        ref, _, commit = row.partition(" ")
        found.setdefault(re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", ref), (ref, commit))
    return found


def both(branch: str) -> tuple[str, ...]:
    """Return the full names of a branch here and on `origin`. Either may not exist."""
    return f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"


def tips(project: Project, branch: str) -> list[str]:
    """Return the commits of `both`, with "" for one that doesn't exist."""
    if (project.common_dir / "reftable").is_dir():
        return [project.commit(ref) or "" for ref in both(branch)]
    return [quick.commit_at(str(project.common_dir), ref) for ref in both(branch)]


def commits(git: Git, *options: str) -> dict[str, str]:
    """Return the commit of each branch here and on `origin`, by its full name."""
    asked = (*options, "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes/origin")
    rows = (row.partition(" ") for row in git("for-each-ref", *asked).split("\n") if row)
    return {ref: commit for ref, _, commit in rows}


def latest_unmerged(git: Git, target: str, most: int) -> dict[str, str]:
    """Like `commits`, for the branches last committed to whose commits a target lacks."""
    return commits(git, f"--no-merged={target}", "--sort=-committerdate", f"--count={most}")


def checked_out(git: Git) -> dict[str, str]:
    """Return the commit of each branch that a worktree is on."""
    listing = "\n".join(git.fields("worktree", "list", "--porcelain", "-z"))
    rows = re.findall(r"(?m)^HEAD (\w+)\nbranch refs/heads/(.*)", listing)
    return {branch: commit for commit, branch in rows}


def before_fast_forward(git: Git, ref: str, since: int) -> str | None:
    """Return where a branch stood before its first fast-forward since this time, if it had one."""
    options = ("--walk-reflogs", "--date=unix", "--format=%H %gd %gs")
    log = git.maybe("log", *options, "--no-show-signature", "--max-count=1000", ref, "--")
    rows = re.findall(r"^(\w+) \S*@\{(\d+)\} (.*)", log or "", re.MULTILINE)
    found = None
    for (_, time, action), (earlier, _, _) in pairwise(rows):
        if int(time) >= since and re.match(r"(?i)(?:pull|merge|fetch)\b.*: fast-forward", action):
            found = earlier
    return found


def being_rebased(project: Project) -> str | None:
    """Return the branch that a rebase in progress will end on."""
    state = project.git_dir / "rebase-apply"
    if (state / "head-name").exists() or not (state / "rebasing").exists():
        return quick.rebasing(str(project.git_dir))
    # `git rebase --apply` names it only once it stops, but has noted where it stood.
    asked = ("--format=%(refname:lstrip=2)", "--points-at=ORIG_HEAD", "refs/heads")
    found = (project.git.maybe("for-each-ref", *asked) or "").split()
    return found[0] if len(found) == 1 else None


def own_commits(git: Git, tip: str, default: str) -> set[str]:
    """Return the commits that were made on a branch, in a form that a rebase doesn't change.

    They still count once they have been merged, unless that was a fast-forward.
    """
    # `--exclude-first-parent-only` goes wrong where commits have one date.
    trunk = set((git.maybe("rev-list", "--first-parent", "-5000", default, "--") or "").split())
    options = ("--first-parent", "--no-show-signature", "-500", "--format=%H %at %s")
    rows = (row.partition(" ") for row in (git.maybe("log", *options, tip, "--") or "").split("\n"))
    return {about for commit, _, about in rows if commit and commit not in trunk}


class Made(NamedTuple):
    id: str
    time: int
    name: str
    email: str  # in angle brackets


def made_since(git: Git, tip: str, default: str) -> list[Made]:
    """Return when and by whom a branch's commits were made, but for those that were merged."""
    options = (
        "--first-parent",
        "--no-show-signature",
        "-500",
        "--format=%H%x09%ct%x09%cn%x09<%ce>",
    )
    log = git.maybe("log", *options, tip, f"^{default}", "--") or ""
    rows = (row.split("\t", 3) for row in log.split("\n") if row)
    return [Made(id, int(time), name, email) for id, time, name, email in rows]
