"""Commands that save contexts, bring back earlier saves, and sync them."""

from collections.abc import Callable

import click

from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused, Result, sum_up
from cm_guard.cli import here, output
from cm_guard.contexts import actions, changes
from cm_guard.contexts.refresh import refresh_after, refresh_files
from cm_guard.git.project import Project, store_home_of
from cm_guard.notes import revising
from cm_guard.notes.document import Document
from cm_guard.store import Store, edits, history, sync

_ENTRIES = {
    "goal": ("--goal", "Replace the goal."),
    "decisions": ("--decision", "Add a decision."),
    "constraints": ("--constraint", "Add a constraint."),
    "progress": ("--progress", "Add a line of progress."),
    "todo": ("--todo", "Add a to-do."),
    "summary": ("--summary", "Add a summary of the conversation."),
}


def _entry_options(command: Callable[..., int]) -> Callable[..., int]:
    for section, (flag, purpose) in reversed(_ENTRIES.items()):
        command = click.option(flag, section, multiple=True, metavar="TEXT", help=purpose)(command)
    return command


@click.command("save", context_settings={"allow_extra_args": True})
@_entry_options
@click.option("--done", multiple=True, metavar="PART", help="Tick a to-do, in a handoff too.")
@click.option("--drop", multiple=True, metavar="PART", help="Drop an item.")
@click.option(
    "--replace",
    multiple=True,
    nargs=2,
    metavar="PART TEXT",
    help="Replace a whole item with TEXT.",
)
@click.option("--all", "everything", is_flag=True, help="Also save every context edited by hand.")
def save_command(
    done: tuple[str, ...],
    drop: tuple[str, ...],
    replace: tuple[tuple[str, str], ...],
    everything: bool,
    **given: tuple[str, ...],
) -> int:
    """Add to the context in use, or revise it. With no option, save what you edited by hand.

    Each option may be repeated, and a TEXT of - is read from standard input. PART is a few
    words of one item. If none or several hold it, they are listed and nothing is saved. What is
    dropped or replaced goes to the archive, and `cm restore` undoes the save.

    \b
    Example:
      cm save --goal "Support partial refunds" --todo "Write the migration"
      cm save --done migration --replace Redis "Cache in process"
    """
    if click.get_current_context().args:
        raise click.UsageError(
            'Put each text in quotes after its option, as in --progress "Ported the parser".'
        )
    entries = [(key, output.text_or_input(text)) for key in _ENTRIES for text in given[key]]
    revisions = revising.listed(
        map(output.text_or_input, done),
        map(output.text_or_input, drop),
        [(output.text_or_input(old), output.text_or_input(new)) for old, new in replace],
    )
    with here.workspace() if everything else here.saving() as workspace:
        results = []
        if everything:
            results.append(workspace.save_edits())
            results.append(
                edits.save_store(workspace.store, workspace.remarks, but=workspace.folder)
            )
        if entries or revisions or not any(result.exit_code for result in results):
            try:
                results.append(Result(actions.save(workspace, entries, revisions), []))
            except Refused as refusal:
                results.append(Result(0, refusal.findings))
        refresh_files(workspace)
    saved = sum_up(results)
    if code := output.complain(saved):
        output.say("that is not saved" + (", but the rest is" if saved.checked else ""))
    elif saved.checked:
        output.say("saved every edit" if everything else f"saved {workspace.context.name}")
    else:
        output.say("nothing new to save")
    return code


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
    from cm_guard.store import undo

    with here.workspace() as workspace:
        store, context, before = workspace.store, workspace.context, Document(workspace.text())
        revision = refresh_after(
            workspace,
            lambda: undo.last_save(store, context, workspace.commit_of, workspace.remarks),
        )
        workspace.remarks += changes.described(before, context.document())
    return f"undid a save of {context.name}; `cm restore {revision}` brings it back"


def _restore(revision: str, name: str | None) -> str:
    project = Project.require()
    commit = history.resolve(Store(project.store_home), revision)
    with here.workspace(project) as workspace:
        store = workspace.store
        own = list(set(history.changed_by(store, commit, workspace.folder).values()))
        context = own[0] if len(own) == 1 else workspace.context
        context = actions.once_called(workspace, name) if name else context
        before = Document(context.peek())
        differed = refresh_after(
            workspace,
            lambda: history.restore(store, context, commit, workspace.commit_of, workspace.remarks),
        )
        workspace.remarks += changes.described(before, context.document())
    return f"{'restored' if differed else 'nothing to change in'} {context.name}"


@click.command("sync")
@click.option("--remote", metavar="URL", help="A private git repository, remembered from then on.")
@click.option(
    "--timeout",
    type=click.IntRange(1),
    default=60,
    metavar="SECONDS",
    help="How long to wait for each answer of the remote.",
)
@click.option(
    "--auto/--no-auto",
    default=None,
    help="From now on, also sync in the background at each git push and pull; or stop that.",
)
def sync_command(remote: str | None, timeout: int, auto: bool | None) -> int:
    """Save, fetch, merge, scan and push every project's contexts.

    Where two machines changed one item, both versions stay, labelled, and the exit code is 1.

    \b
    Example:
      cm sync --remote git@example.com:you/notes.git
    """
    from cm_guard.contexts import syncing

    project = Project.find()
    store = Store(store_home_of(project))
    if auto is False:
        (store.home / layout.AUTO_SYNC).unlink(missing_ok=True)
        output.say("a push or a pull no longer syncs")
        if not remote:
            return 0
    if not remote and not sync.remote_url(store):
        raise CmError("the store has no remote", fix="name one with `cm sync --remote URL`")
    try:
        return syncing.run(
            store, project, remote=remote, timeout=timeout, say=output.say, complain=output.complain
        )
    finally:
        # A remote that is only out of reach has been kept.
        if auto and sync.remote_url(store):
            (store.home / layout.AUTO_SYNC).touch()
            output.say("from now on, each git push and pull also syncs")
