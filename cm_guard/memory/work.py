"""What a brief or a handoff is about."""

from typing import NamedTuple

from cm_guard.base.config import Settings
from cm_guard.git import quick, standing
from cm_guard.git.project import Project
from cm_guard.store import claims
from cm_guard.store.context import Context


class Work(NamedTuple):
    """A worktree's branch with its context, and the project's `default` context."""

    project: Project
    settings: Settings
    branch: str | None
    context: Context
    default: Context
    # The contexts of the branches that this one was made from, the nearest first.
    parents: tuple[Context, ...] = ()
    # The refs whose commits are not this work's. The default branch has none.
    bases: tuple[str, ...] = ()

    def standing(self) -> standing.BranchCommits:
        """Return the work's commits. Its `unsaved` says how many came after the last save."""
        saves = [origin for origin in self.context.origins().values() if origin.commit]
        saved = max((origin.time for origin in saves), default=0)
        saved_at = sorted({origin.commit for origin in saves if origin.time == saved})
        if not saves and not self.bases:
            # What the default branch had before its context began is nobody's unsaved work.
            start = self.context.record().one(claims.START)
            saved_at = [start if self.context.exists else self.project.head or ""]
        question = (list(self.bases), saved_at, saved)
        head = self.project.head
        # A new branch has no commits of its own, which `git switch -c` has no time to ask.
        is_new = any(
            quick.commit_at(str(self.project.common_dir), ref) == head for ref in self.bases
        )
        return standing.BranchCommits(self.project.git.raw, None if is_new else head, question)
