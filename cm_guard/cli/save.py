"""`cm save`."""

from collections.abc import Callable

import click

from cm_guard.base.finding import Refused, Result, sum_up
from cm_guard.cli import here, output
from cm_guard.contexts import actions
from cm_guard.contexts.showing import refresh_files
from cm_guard.git.project import Project
from cm_guard.notes import revising
from cm_guard.store import edits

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
    dropped or replaced goes to the archive, and `cm restore` undoes a context's last save.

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
    project = Project.require()
    is_first_use = not project.in_use
    with here.workspace(project) if everything else here.saving(project) as workspace:
        results, changed = [], []
        if everything:
            results.append(workspace.save_edits())
            results.append(
                edits.save_store(workspace.store, workspace.remarks, but=workspace.folder)
            )
        if entries or revisions or not any(result.exit_code for result in results):
            try:
                changed = actions.save(workspace, entries, revisions)
                results.append(Result(len(changed), []))
            except Refused as refusal:
                results.append(Result(0, refusal.findings))
        refresh_files(workspace)
    saved = sum_up(results)
    if code := output.complain(saved):
        output.say("that is not saved" + (", but the rest is" if saved.checked else ""))
    elif saved.checked:
        output.say("saved every edit" if everything else f"saved {' and '.join(changed)}")
    else:
        output.say("nothing new to save")
    if is_first_use:
        output.say("`cm init` installs the hooks that follow your branches and guard your commits")
    return code
