"""Which files the work in a worktree has been at."""

from cm_guard.git.project import Project
from cm_guard.git.runner import GitError

_RECENT_COMMITS = 20
_NAMES = ("--name-only", "--no-renames", "--no-ext-diff", "-z")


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
