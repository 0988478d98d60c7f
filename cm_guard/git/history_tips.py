"""Where branches stand and stood, and what is not committed yet."""

import os
import re
from itertools import pairwise

from cm_guard.git.objects import Change, parse_changes
from cm_guard.git.project import Project
from cm_guard.git.runner import Git, GitError


def branches(git: Git) -> dict[str, tuple[str, str]]:
    """Return each branch's full name and commit. One that only a remote has counts too."""
    rows = git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
    found: dict[str, tuple[str, str]] = {}
    for row in filter(None, rows.split("\n")):
        ref, _, commit = row.partition(" ")
        found.setdefault(re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", ref), (ref, commit))
    return found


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


def uncommitted(git: Git, *, staged: bool) -> list[Change]:
    """Return how the index, or else the worktree, differs from HEAD."""
    which = ["--cached"] if staged else []
    return parse_changes(git.raw("diff-index", *which, "--raw", "-z", "--no-renames", "HEAD", "--"))


def ignored(git: Git, paths: list[str]) -> set[str]:
    if not paths:
        return set()
    asked = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
    command = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z")
    try:
        found = os.fsdecode(git.raw(*command, stdin=asked)).split("\0")
    except GitError:
        # That is git's answer when none of them is ignored.
        return set()
    return {path.removeprefix("./") for path in found}


def last_edits(project: Project, folder: str, *, additions: bool = True) -> dict[str, int]:
    """Return when each tracked file of a folder was last changed, in a commit or since."""
    if not project.head:
        return {}
    names = ("-z", "--name-only", "--no-renames")
    options = (
        f"--diff-filter={'AM' if additions else 'M'}",
        "--no-show-signature",
        "--format=/%at",
    )
    found: dict[str, int] = {}
    time = 0
    for field in project.git.fields("log", *names, *options, "HEAD", "--", folder):
        if field.startswith("/"):
            time = int(field[1:])
        else:
            found.setdefault(field.removeprefix("\n"), time)
    for path in project.git.fields("diff", *names, "--diff-filter=M", "HEAD", "--", folder):
        found[path] = int((project.root / path).stat().st_mtime)
    return found
