"""`cm log` and `cm restore`."""

import shlex

import click

from cm_guard.cli import here, output
from cm_guard.contexts import actions, changes
from cm_guard.contexts.showing import refresh_after
from cm_guard.git.project import Project
from cm_guard.notes.document import Document
from cm_guard.store import Store, history, undo


@click.command("log")
@click.argument("name", required=False)
@click.option("-n", "most", type=click.IntRange(1), default=30, help="How many saves to list.")
def log_command(name: str | None, most: int) -> None:
    """List the latest saves of this project's contexts, or of one, even a deleted one.

    \b
    Example:
      cm log refunds
    """
    workspace = here.reading()
    context = actions.once_called(workspace, name) if name else None
    saves = history.saves(workspace.store, workspace.folder, context, most)
    if saves:
        output.table([[save.revision, output.moment(save.time), save.subject] for save in saves])
    else:
        output.say("nothing has been saved yet")


@click.command("restore")
@click.argument("revision", metavar="[REV]", required=False)
@click.argument("name", required=False)
def restore_command(revision: str | None, name: str | None) -> None:
    """Undo the last save of the context in use. Run it again to undo the one before.

    With a REV from `cm log`, bring a context back as it was at that save: NAME, or else the one
    that the save changed, or else the one in use. Either is itself a save, so nothing is lost.

    \b
    Example:
      cm restore
      cm restore 3f9c2ab
    """
    output.say(_undo() if revision is None else _restore(revision, name))


def _undo() -> str:
    with here.workspace() as workspace:
        store, context, before = workspace.store, workspace.context, Document(workspace.text())
        files = changes.other_files(context)
        revision = refresh_after(
            workspace,
            lambda: undo.last_save(store, context, workspace.commit_of, workspace.remarks),
        )
        workspace.remarks += changes.described(before, context.document())
        workspace.remarks += changes.of_files(files, changes.other_files(context))
    back = f"cm restore {revision} {shlex.quote(context.name)}"
    return f"undid a save of {context.name}; `{back}` brings it back"


def _restore(revision: str, name: str | None) -> str:
    project = Project.require()
    commit = history.resolve(Store(project.store_home), revision)
    with here.workspace(project) as workspace:
        store = workspace.store
        own = list(set(history.changed_by(store, commit, workspace.folder).values()))
        context = own[0] if len(own) == 1 else workspace.context
        context = actions.once_called(workspace, name) if name else context
        before, files = Document(context.peek()), changes.other_files(context)
        differed = refresh_after(
            workspace,
            lambda: history.restore(store, context, commit, workspace.commit_of, workspace.remarks),
        )
        workspace.remarks += changes.described(before, context.document())
        workspace.remarks += changes.of_files(files, changes.other_files(context))
    return f"{'restored' if differed else 'nothing to change in'} {context.name}"
