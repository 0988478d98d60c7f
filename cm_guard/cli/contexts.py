"""Commands that choose and edit contexts."""

import os
import shlex
import sys

import click

from cm_guard import secrets
from cm_guard.base import processes
from cm_guard.cli import here, output
from cm_guard.contexts import actions
from cm_guard.contexts.locking import unlocked
from cm_guard.contexts.showing import refresh_after, refresh_files
from cm_guard.contexts.workspace import Workspace
from cm_guard.git.project import Project
from cm_guard.notes.document import Document


@click.command("new")
@click.argument("name")
def new_command(name: str) -> None:
    """Create a context and use it until the branch changes.

    The first branch that is called NAME, or ends in /NAME, adopts it.

    \b
    Example:
      cm new refunds
    """
    with here.workspace() as workspace:
        actions.create(workspace, name)
        refresh_files(workspace, arrived=True)
    _export(workspace)


@click.command("switch")
@click.argument("name", metavar="[[PROJECT/]NAME]", required=False)
@click.option("--auto", is_flag=True, help="Go back to the branch's own context.")
def switch_command(name: str | None, auto: bool) -> None:
    """Use another context until the branch changes. With no name, use the default context.

    A finished context is reopened. Into a pipe it prints the lines that export CM_PROJECT and
    CM_CONTEXT.

    \b
    Example:
      eval "$(cm switch refunds)"
    """
    if name and auto:
        raise click.UsageError("Give a name or --auto, not both.")
    project = Project.require()
    if name and not project.in_use:
        actions.find(unlocked(project), name)  # A mistake sets nothing up.
    with here.workspace(project) as workspace:
        chosen = None
        if name:
            chosen = actions.find(workspace, name)
        elif not auto:
            chosen = workspace.started(workspace.default).context
        refused = workspace.save_edits()
        if name and chosen:
            actions.reopen(workspace, chosen)
        workspace.choose(chosen)
        refresh_files(workspace, arrived=True)
    output.complain(refused)
    _export(workspace)


def _export(workspace: Workspace) -> None:
    if not sys.stdout.isatty():
        click.echo(f"export CM_PROJECT={shlex.quote(secrets.redact(workspace.context_label))}")
        click.echo(f"export CM_CONTEXT={shlex.quote(secrets.redact(workspace.context.name))}")
    elif not workspace.remarks:
        output.say(f"still in context {workspace.context.name}")


@click.command("edit")
def edit_command() -> int:
    """Open the context in use in $VISUAL, $EDITOR or git's core.editor, then save it.

    \b
    Example:
      EDITOR=nano cm edit
    """
    with here.workspace() as workspace:
        file = workspace.context.file
        refresh_files(workspace)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not (editor or processes.has_terminal()):
        raise click.UsageError("There is no terminal to edit in, and EDITOR is not set.")
    click.edit(filename=str(file), editor=editor or workspace.project.config.get("core.editor"))
    with here.workspace() as workspace:
        saved = workspace.save_edits()
        refresh_files(workspace)
    if saved.checked:
        output.say(f"saved {workspace.context.name}")
    elif not saved.exit_code:
        output.say("nothing new to save")
    if code := output.complain(saved):
        output.say("that edit is not saved, and stays on disk as it is")
    return code


@click.command("clear")
def clear_command() -> None:
    """Move the summaries to the archive, and keep the rest of the context.

    \b
    Example:
      cm clear
    """
    with here.workspace() as workspace:
        moved = len(Document(workspace.text()).items("summary"))
        refresh_after(workspace, lambda: actions.clear(workspace))
    output.say(
        f"summaries moved to the archive: {moved}" if moved else "there is no summary to move"
    )
