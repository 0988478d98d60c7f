"""The command that prints what an agent should know."""

import click

from cm_guard.brief import phases
from cm_guard.cli import here, output


@click.command("brief")
@click.option("--task", default="", help="Add the rules and the code that this task calls for.")
@click.option(
    "--budget", type=click.IntRange(min=1), metavar="TOKENS", help="In place of `brief_budget`."
)
@click.option(
    "--phase",
    type=click.Choice(list(phases.SHARES)),
    default=phases.DEFAULT,
    help="Shift the layers' shares. `review` loads every rule.",
)
@click.option("--load", multiple=True, metavar="NAME", help="Add this note or folder of memory/.")
@click.option("--check-in", is_flag=True, help="Have the agent restate its task first.")
@click.option("--explain", is_flag=True, help="Also show the tokens of each layer, on stderr.")
def brief_command(
    task: str, budget: int | None, phase: str, load: tuple[str, ...], check_in: bool, explain: bool
) -> None:
    """Print the standing rules, the project's memory and the current task, within a budget.

    The goal, the constraints and the prohibitions are never trimmed.

    \b
    Example:
      cm brief --task "refund part of an order" --budget 4000
    """
    from cm_guard import brief
    from cm_guard.brief import page

    task = output.text_or_input(task)
    workspace = here.reading()
    made = brief.compose(
        workspace.work,
        workspace.stale_lines,
        task=task,
        budget=budget,
        phase=phase,
        check_in=check_in,
        load=load,
    )
    click.echo(made.text, nl=False)
    if made.over:
        output.say(f"the essentials alone exceed the budget of {made.budget} tokens, and were kept")
    if explain:
        sizes = page.sizes(made.text, made.layers)
        rows = [("Layer", "Tokens", "Share")]
        shares = {layer: f"{share}%" for layer, share in phases.SHARES[phase].items()}
        rows += [(layer, str(size), shares.get(layer, "")) for layer, size in sizes.items()]
        rows += [("Total", str(sum(sizes.values())), ""), ("Budget", str(made.budget), "")]
        for row in rows:
            click.echo("{:<18}{:>7}{:>7}".format(*row).rstrip(), err=True)
