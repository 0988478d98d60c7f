"""Commands that write the team's notes under memory/."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from cm_guard import memory
from cm_guard.base.finding import Refused, Result
from cm_guard.cli import here, output
from cm_guard.contexts.refresh import refresh_after


@contextmanager
def _gated() -> Iterator[None]:
    """A refusal names a line of the note, so add that the line was never written."""
    try:
        yield
    except Refused as refusal:
        code = output.complain(Result(0, refusal.findings))
        output.say("nothing was written")
        raise click.exceptions.Exit(code) from None


@click.command("handoff")
@click.argument("name")
@click.argument("dash", metavar="[-]", type=click.Choice(["-"]), required=False)
def handoff_command(name: str, dash: str | None) -> None:
    """Write memory/handoffs/NAME.md from the current context and the branch's changes.

    With `-`, standard input gives fields as Markdown, under the headings Role, Objective,
    Constraints, Progress, Decisions, Next Steps and Shared Resources. Running it again updates
    the file and keeps hand edits.

    \b
    Example:
      cm handoff refunds
    """
    from cm_guard.memory import handoff

    given = output.text_or_input(dash) if dash else None
    with _gated(), here.workspace() as workspace:
        path, warnings = refresh_after(
            workspace,
            lambda: handoff.write(workspace.work, workspace.label, name, given, workspace.remarks),
        )
    click.echo(path)
    if warnings:
        output.complain(Result(0, warnings))


@click.command("teach")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--kind",
    type=click.Choice(list(memory.RULE_FILES)),
    help="The default is style, or decision with --when.",
)
@click.option("--when", default="", metavar="CONDITION", help="When it holds. A decision needs it.")
def teach_command(words: tuple[str, ...], kind: str | None, when: str) -> None:
    """Add one rule to memory/, unless it is there. TEXT `-` reads standard input.

    Style and preferences are in every brief. Decisions and conventions load when the task calls
    for them.

    \b
    Example:
      cm teach --kind decision --when "memory is under 1 GB" "Cache in process, not in Redis"
    """
    from cm_guard.memory import teach

    text = output.text_or_input(" ".join(words))
    with _gated(), here.workspace() as workspace:
        root, language = workspace.project.root, workspace.settings.language
        path, added = refresh_after(workspace, lambda: teach.add(root, text, kind, when, language))
    output.say(f"added to {path}" if added else f"{path} has that rule already")
