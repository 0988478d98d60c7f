"""The project that a command was run in."""

from contextlib import AbstractContextManager

from cm_guard.cli import output
from cm_guard.contexts.locking import for_saving, locked
from cm_guard.contexts.refresh import for_reading
from cm_guard.contexts.workspace import Workspace
from cm_guard.git.project import Project


def workspace(project: Project | None = None) -> AbstractContextManager[Workspace]:
    """Return the workspace of a command that changes something."""
    return locked(project or Project.require(), say=output.say)


def saving(project: Project) -> AbstractContextManager[Workspace]:
    """Return the workspace of `cm save`, which works in a sandbox too."""
    return for_saving(project, output.say)


def reading() -> Workspace:
    return for_reading(Project.require(), output.say)
