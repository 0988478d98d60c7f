"""`cm status`."""

import click

from cm_guard import status
from cm_guard.base.progress import bar
from cm_guard.cli import here, output


@click.command("status")
def status_command() -> int:
    """Say whether all is well, and what to run where it isn't.

    It exits 1 for a secret, a stale line, a sync conflict or a note that can't be read.

    \b
    Example:
      cm status
    """
    workspace = here.reading()
    with bar("Checking") as progress:
        lines = list(status.lines(workspace, progress))
    output.table(
        [[line.topic, line.state + (line.remedy and f"  ->  {line.remedy}")] for line in lines]
    )
    return int(any(line.error for line in lines))
