"""`cm list`."""

import click

from cm_guard.cli import output
from cm_guard.contexts.listing import listing
from cm_guard.contexts.refresh import for_reading
from cm_guard.git.project import Project, store_home_of
from cm_guard.store import Store


@click.command("list")
@click.option("--all", "everywhere", is_flag=True, help="List the contexts of every project.")
@click.option("--done", is_flag=True, help="List the finished contexts instead.")
def list_command(everywhere: bool, done: bool) -> None:
    """List the project's open contexts, the latest first. A star marks the one in use.

    \b
    Example:
      cm list --all
    """
    current, key = None, "*"
    if project := Project.find() if everywhere else Project.require():
        current = for_reading(project, output.say).context
        key = "*" if everywhere else project.key
    store = Store(store_home_of(project))
    listed = listing(store, key, current, done=done)
    rows = [
        [
            f"{'*' if context == current else ' '} {row.name}",
            row.project,
            row.branch or "-",
            output.moment(row.updated),
            row.status,
        ]
        for context, row in listed.items()
    ]
    if rows:
        output.table([["  name", "project", "branch", "updated", "status"], *rows])
        if current and not current.written and current not in listed and not done:
            output.say(f"{current.name} is in use, and is listed once you save something in it")
    elif done:
        output.say("no context is finished")
    elif listing(store, key, done=True):
        output.say("every context is finished; see `cm list --done`")
    else:
        output.say('no context has been written in yet; try `cm save --goal "..."`')
