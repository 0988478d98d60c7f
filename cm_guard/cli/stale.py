"""`cm stale` and `cm ack`."""

import os
from collections.abc import Callable
from typing import TypeVar

import click

from cm_guard.base import layout
from cm_guard.base.finding import Result
from cm_guard.base.progress import bar
from cm_guard.cli import output
from cm_guard.git.project import Project
from cm_guard.notes import catalog
from cm_guard.notes.kinds import Note
from cm_guard.staleness import check
from cm_guard.staleness.history.window import Window, window_of

_Command = TypeVar("_Command", bound=Callable[..., object])


def window_options(command: _Command) -> _Command:
    """Add `--since`, `--base` and `--new-only`."""
    options = (
        click.option("--new-only", is_flag=True, help="Report only what is new."),
        click.option("--base", metavar="REV", help="What came after this commit is new."),
        click.option(
            "--since", default="24h", metavar="WHEN", help="What is new: 24h, 7d or a date."
        ),
    )
    for option in options:
        command = option(command)
    return command


def format_option(command: _Command) -> _Command:
    return output.format_option(command, "prompt")


def report(project: Project, result: Result, form: str) -> int:
    """Print the result of a check for stale lines, and return the exit code."""
    if form == "prompt":
        from cm_guard.staleness import evidence

        result = evidence.attached(project, result)
    code = output.report(result, form)
    if not result.checked and not result.unchecked and form != "markdown":
        from cm_guard.reports.words import WHERE_NOTES_ARE

        output.say(f"no notes in {project.root}; {WHERE_NOTES_ARE}")
    return code


@click.command()
@click.argument("names", metavar="[NOTE]...", nargs=-1)
@window_options
@click.option("--staged", is_flag=True, help="Report what the staged change would break.")
@click.option("--fix", is_flag=True, help="Rewrite what has one sure answer.")
@format_option
def stale_command(
    names: tuple[str, ...],
    since: str,
    base: str | None,
    new_only: bool,
    staged: bool,
    fix: bool,
    form: str,
) -> int:
    """Find the lines of notes that commits have made untrue.

    \b
    Example:
      cm stale --since 7d CLAUDE.md
    """
    if staged and fix:
        raise click.UsageError("--fix follows commits, so it can't go with --staged.")
    project = Project.require()
    window = window_of(project, since=since, base=base)
    settings = project.settings()
    places = catalog.named(names, project) if names else catalog.everything(project, settings)
    unchecked: list[str] = []
    if fix:
        _fix(project, list(catalog.read(places, [])), window)
    notes = list(catalog.read(places, unchecked))
    if staged:
        found = check.staged(project, notes)
    else:
        with bar("Checking") as progress:
            found = check.errors_and_reviews(
                project, notes, window, new_only=new_only, progress=progress
            )
    return report(project, Result(len(notes), found, unchecked), form)


def _fix(project: Project, notes: list[Note], window: Window) -> None:
    from cm_guard.contexts import refresh
    from cm_guard.staleness import fix

    done = fix.fix(project, notes, window)
    for problem in done:
        change = f"`{fix.old_text(problem)}` as `{problem.verdict.rewrite}`"
        output.say(f"{problem.note}:{problem.line}: rewrote {change}")
    if done:
        refresh.refresh(project)


@click.command()
@click.argument("targets", metavar="NOTE[:LINE]...", nargs=-1, required=True)
@click.option("--since", default="30d", metavar="WHEN", help="How far back to answer reviews.")
@click.option("--base", metavar="REV", help="Answer what `cm stale --base REV` reports.")
def ack_command(targets: tuple[str, ...], since: str, base: str | None) -> int:
    """Record that lines, or whole notes, are still true.

    It answers what is reported now, and what your uncommitted changes would cause.

    \b
    Example:
      cm ack memory/handoffs/orders.md:12 CLAUDE.md:7,31
    """
    from cm_guard.contexts import refresh
    from cm_guard.staleness import acknowledge

    project = Project.require()
    window = window_of(project, since=since, base=base)
    asked = {target: _lines_of(project, target) for target in targets}
    answered = acknowledge.ack(project, list(asked.values()), window)
    for (target, (note, _)), recorded in zip(asked.items(), answered, strict=True):
        share = "" if note.kind == "context" else f"; commit {layout.PROJECT_ACKS} to share that"
        if recorded:
            output.say(f"{target} is recorded as still true{share}")
        else:
            output.say(f"nothing is reported for {target}, so nothing was recorded")
    if any(answered):
        refresh.refresh(project)
    return 0


def _lines_of(project: Project, target: str) -> tuple[Note, set[int]]:
    """Read `NOTE`, `NOTE:12` or `NOTE:12,31`. No lines means the whole note."""
    name, _, lines = target.rpartition(":")
    if os.path.exists(target) or not all(line.isdecimal() for line in lines.split(",")):
        name, lines = target, ""
    # Reports name a note from the root, and people paste that from any folder.
    if not os.path.exists(name) and (project.root / name).exists():
        name = str(project.root / name)
    if os.path.isdir(name):
        raise click.UsageError(f"{name} is a folder; name its notes.")
    (place,) = catalog.named([name], project)
    return place.read(), {int(line[:12]) for line in lines.split(",") if line}
