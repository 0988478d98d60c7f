"""What a brief or a handoff is about."""

from typing import NamedTuple

from cm_guard.base.config import Settings
from cm_guard.git.project import Project
from cm_guard.store.context import Context


class Work(NamedTuple):
    """A worktree's branch with its context, and the project's `default` context."""

    project: Project
    settings: Settings
    branch: str | None
    context: Context
    default: Context
