"""The project that a command was run in."""

from cm_guard.cli import output
from cm_guard.contexts.workspace import Workspace
from cm_guard.git.project import Project


def workspace() -> Workspace:
    return Workspace(Project.require(), say=output.say)
