"""The project that a command was run in."""

from contextlib import AbstractContextManager

from cm_guard.cli import output
from cm_guard.contexts.workspace import Workspace, locked
from cm_guard.git.project import Project


def workspace(*, check_key: bool = False) -> AbstractContextManager[Workspace]:
    return locked(Project.require(), say=output.say, check_key=check_key)
