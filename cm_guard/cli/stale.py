"""`cm stale` and `cm ack`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from cm_guard.base import config, files, layout
from cm_guard.base.finding import Result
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


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """Give `stale.check` a bar on a terminal. A quick run neither shows nor loads it."""
    if not sys.stderr.isatty():
        yield None
        return

    import time

    start = time.monotonic()
    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not bars and time.monotonic() - start > 0.5:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # Its thread would keep the check to one core.
            bars.append(tqdm(total=total, leave=False, bar_format="Checking {l_bar}{bar}|"))
        for bar in bars:
            bar.total = total
            bar.update(done - bar.n)

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()


@click.command()
@click.argument("names", metavar="[NOTE]...", nargs=-1)
@window_options
@click.option("--staged", is_flag=True, help="Report what the staged change would break.")
@click.option("--fix", is_flag=True, help="Rewrite renamed paths and moved line numbers.")
@output.format_option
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
    settings = config.load(project.root)
    places = catalog.named(names, project) if names else catalog.everything(project, settings)
    unchecked: list[str] = []
    if fix:
        _fix(project, list(catalog.read(places, [])), window)
    notes = list(catalog.read(places, unchecked))
    if staged:
        found = check.staged(project, notes)
    else:
        with progress_bar() as progress:
            found = check.errors_and_reviews(
                project, notes, window, new_only=new_only, progress=progress
            )
    return output.report(Result(len(notes), found, unchecked), form)


def _fix(project: Project, notes: list[Note], window: Window) -> None:
    from cm_guard.contexts import refresh
    from cm_guard.staleness import fix

    done = fix.fix(project, notes, window)
    for problem in done:
        change = f"`{problem.text}` as `{problem.verdict.rewrite}`"
        output.say(f"{problem.note}:{problem.line}: rewrote {change}")
    if done:
        refresh.refresh(project)


@click.command()
@click.argument("target", metavar="NOTE[:LINE]")
@click.option("--since", default="30d", metavar="WHEN", help="How far back to answer reviews.")
@click.option("--base", metavar="REV", help="Answer what `cm stale --base REV` reports.")
def ack_command(target: str, since: str, base: str | None) -> int:
    """Record that a line, or a whole note, is still true.

    It answers what is reported now, and what your uncommitted changes would cause.

    \b
    Example:
      cm ack memory/handoffs/orders.md:12
    """
    from cm_guard.contexts import refresh
    from cm_guard.staleness import acknowledge

    project = Project.require()
    name, _, line = target.rpartition(":")
    if os.path.exists(target) or not line.isdecimal():
        name, line = target, ""
    # Reports name a note from the root, and people paste that from any folder.
    if not os.path.exists(name) and (project.root / name).exists():
        name = str(project.root / name)
    if os.path.isdir(name):
        raise click.UsageError(f"{name} is a folder; name one note.")
    (place,) = catalog.named([name], project)
    note = Note(*place, files.read(place.file, place.path))
    window = window_of(project, since=since, base=base)
    if acknowledge.ack(project, note, int(line[:12]) if line else None, window):
        refresh.refresh(project)
        share = "" if note.kind == "context" else f"; commit {layout.PROJECT_ACKS} to share that"
        output.say(f"{target} is recorded as still true{share}")
    else:
        output.say(f"nothing is reported for {target}, so nothing was recorded")
    return 0
