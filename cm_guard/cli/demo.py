"""`cm demo`."""

import click

from cm_guard import demo
from cm_guard.cli import output


@click.command("demo")
def demo_command() -> None:
    """Show the guards and a context's life in a temporary folder. Nothing of yours is touched.

    \b
    Example:
      cm demo
    """
    for line in demo.tour():
        if line[:1].isdigit():
            click.secho(f"\n{line}", bold=True, color=output.colourful())
        else:
            click.echo(line)
    click.echo("\nTo guard a project of your own, run `cm init` in it.")
