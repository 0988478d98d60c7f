"""The command that finishes a context."""

import click

from cm_guard.base.errors import CmError
from cm_guard.cli import here, output
from cm_guard.contexts import actions
from cm_guard.contexts.showing import refresh_after
from cm_guard.git.project import Project
from cm_guard.store import waiting


@click.command("done")
@click.argument("name", required=False)
def done_command(name: str | None) -> None:
    """Finish a context, by default the one in use, and close its branch's handoff.

    Merging or deleting a branch finishes its context too. A finished one leaves `cm list`, and
    `cm switch NAME` reopens it.

    \b
    Example:
      cm done refunds
    """
    project = Project.require()
    if waiting.is_needed(project):
        raise CmError("the store is read-only here", fix="run `cm done` outside the sandbox")
    with here.workspace(project) as workspace:
        said = refresh_after(workspace, lambda: actions.finish(workspace, name))
    for remark in said:
        output.say(remark)
