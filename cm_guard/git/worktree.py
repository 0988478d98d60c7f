"""Which files of a worktree have changed, and when."""

import os
from collections.abc import Collection

from cm_guard.git.objects import Change, parse_changes
from cm_guard.git.project import Project
from cm_guard.git.runner import Git, GitError

_RECENT_COMMITS = 20
_NAMES = ("--name-only", "--no-renames", "--no-ext-diff", "-z")


def uncommitted(git: Git, *, staged: bool) -> list[Change]:
    """Return how the index, or else the worktree, differs from HEAD."""
    which = ["--cached"] if staged else []
    return parse_changes(git.raw("diff-index", *which, "--raw", "-z", "--no-renames", "HEAD", "--"))


def tracked(git: Git, paths: Collection[str]) -> list[str]:
    """Return those of the paths that git tracks."""
    return git.fields("ls-files", "-z", "--", *paths) if paths else []


def blob_ids(git: Git) -> dict[str, str]:
    """Return each file that isn't ignored, with its blob's id, or "" if it may differ from that."""
    kinds = ("--stage", "--modified", "--others", "--exclude-standard")
    found: dict[str, str] = {}
    for row in git.fields("ls-files", "-z", "-v", *kinds):
        if row.startswith("?"):
            found[row[2:]] = ""
            continue
        about, _, path = row.partition("\t")
        tag, mode, blob, _ = about.split()
        # A modified file is listed again, with another tag. A link's blob isn't what it leads to.
        found[path] = blob if tag == "H" and mode.startswith("100") else ""
    return found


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


def changed(project: Project) -> list[str]:
    """Return the files that the branch has added or changed, committed or not."""
    git, main = project.git, project.default_branch
    base = (main and git.maybe("merge-base", main, "HEAD")) or project.head or "--cached"
    edited = git.fields("diff", *_NAMES, "--diff-filter=d", base, "--")
    return edited + git.fields("ls-files", "-z", "--others", "--exclude-standard")


def touched(project: Project) -> dict[str, float]:
    """Return 1 for each file that the branch changed, and less for those of the latest commits."""
    try:
        weights = dict.fromkeys(changed(project), 1.0)
        log = project.git(
            "log", f"-{_RECENT_COMMITS}", "--no-show-signature", "--format=%x01", *_NAMES
        )
    except GitError:
        return {}  # There is no commit yet, or a partial clone lacks the trees.
    for age, commit in enumerate(log.split("\1")[1:]):
        paths = [path for path in commit.lstrip("\0\n").split("\0") if path]
        # A sweeping commit says little about any one of its files.
        weight = 0.8 * 0.9**age * min(1, 10 / max(len(paths), 1))
        weights = dict.fromkeys(paths, weight) | weights
    return weights
