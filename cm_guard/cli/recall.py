"""Commands that keep a command's output and find it again."""

import signal
import sys
from typing import get_args

import click

from cm_guard.cli import output
from cm_guard.git.project import Project
from cm_guard.recall import Mode


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option(
    "--mode", type=click.Choice(get_args(Mode)), default="auto", help="The kind of output."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="End the command and its children after this long.",
)
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND|-")
def run_command(mode: str, timeout: float | None, command: tuple[str, ...]) -> int:
    """Run a command, keep its output redacted, and exit as it did.

    Short output is printed. Long output becomes a digest, with a handle for `cm recall`.
    A COMMAND of - reads a pipe instead.

    \b
    Example:
      cm run -- pytest -v
    """
    from cm_guard.recall.capture import run

    def interrupt(number: int, _: object) -> None:
        raise KeyboardInterrupt(number)

    piped = command == ("-",)
    if piped and timeout:
        raise click.UsageError("A pipe has no command for --timeout to end.")
    # Whoever stops cm means the command too, and still wants what it printed.
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, interrupt)
    outcome = run.run(Project.require(), () if piped else command, mode=mode, timeout=timeout)
    for stream, text in outcome.shown:
        click.echo(text, (sys.stdout, sys.stderr)[stream], nl=False)
    for remark in outcome.remarks:
        output.say(remark)
    return outcome.code


class _Query(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Let a query's words start with a dash, as `-Werror` does."""
        known = {name for param in self.get_params(ctx) for name in param.opts} | {"--"}
        args = [f" {a}" if a[:1] == "-" and a.partition("=")[0] not in known else a for a in args]
        return super().parse_args(ctx, args)


@click.command("recall", cls=_Query)
@click.argument("query", nargs=-1)
@click.option("-n", "most", type=click.IntRange(1, 100), default=5, help="How many lines to show.")
@click.option("--raw", "handle", metavar="HANDLE", help="Print what a handle stands for.")
@click.option("--lines", "span", metavar="A:B", default="", help="With --raw, only these lines.")
def recall_command(query: tuple[str, ...], most: int, handle: str | None, span: str) -> None:
    """Search the output that `cm run` kept, and this project's notes and archives.

    \b
    Example:
      cm recall connection refused
      cm recall --raw 3fa9c1d2 --lines 120:160
    """
    from cm_guard.recall.search import lookup

    if bool(query) == (handle is not None) or (span and query):
        raise click.UsageError("Give a QUERY, or --raw HANDLE with or without --lines.")
    if handle is not None:
        click.echo(lookup.raw(Project.require(), handle, span), nl=False)
    elif found := lookup.find(Project.require(), " ".join(query), most):
        click.echo(found, nl=False)
    else:
        output.say("nothing found")
