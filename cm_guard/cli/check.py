"""`cm check`."""

import click

from cm_guard.base.progress import bar
from cm_guard.cli.stale import format_option, report, window_options
from cm_guard.git.project import Project
from cm_guard.notes import catalog


@click.command("check")
@click.argument("names", metavar="[NOTE]...", nargs=-1)
@window_options
@format_option
def check_command(
    names: tuple[str, ...], since: str, base: str | None, new_only: bool, form: str
) -> int:
    """Check the notes for secrets, stale lines and flaws such as conflict markers.

    \b
    Example:
      cm check --base origin/main --new-only
    """
    from cm_guard import check
    from cm_guard.staleness.history.window import window_of

    project = Project.require()
    window = window_of(project, since=since, base=base)
    settings = project.settings()
    places = (
        catalog.named(names, project, others=True)
        if names
        else catalog.all_guarded(project, settings)
    )
    with bar("Checking") as progress:
        result = check.run(project, places, settings, window, new_only=new_only, progress=progress)
    if form != "markdown":
        return report(project, result, form)

    from cm_guard.git import addresses
    from cm_guard.reports import markdown

    page = markdown.Page(markdown.window_words(since, base), new_only=new_only)
    if project.head and (repository := addresses.on_github(addresses.origin(project.git))):
        page = page.linked(f"{addresses.GITHUB}/{repository}", project.head)
    click.echo(markdown.render(result, page), nl=False)
    return result.exit_code
