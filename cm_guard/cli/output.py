"""How commands print: data to stdout, talk to stderr, and never a secret."""

import os
import sys
import time
from collections.abc import Callable
from typing import TextIO, TypeVar

import click

from cm_guard.base.finding import Result

_Command = TypeVar("_Command", bound=Callable[..., object])


def say(message: str) -> None:
    """Tell the user something in one line."""
    from cm_guard import reports

    click.echo(reports.remark(message), err=True)


def text_or_input(text: str) -> str:
    """Return an argument, or standard input where it is `-`."""
    if text != "-":
        return text
    from cm_guard.base import files

    if sys.stdin.isatty():
        say(f"type the text, then {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'}")
    raw = sys.stdin.buffer.read(files.NOTE_LIMIT + 1)
    return files.without_bom(files.decode("standard input", raw))


def moment(seconds: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def table(rows: list[list[str]]) -> None:
    """Print users' words in columns, redacted and unable to drive the terminal."""
    from unicodedata import east_asian_width

    from cm_guard import secrets

    def width(cell: str) -> int:
        return len(cell) + sum(east_asian_width(c) in "WF" for c in cell if not c.isascii())

    rows = [[cell if cell.isprintable() else repr(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = (zip(row, widths, strict=True) for row in rows)
    lines = ("  ".join(cell + " " * (room - width(cell)) for cell, room in row) for row in padded)
    click.echo(secrets.redact("\n".join(line.rstrip() for line in lines)))


def format_option(command: _Command, *more: str) -> _Command:
    """Add `--format`, which arrives as `form`."""
    forms = click.Choice(["text", "json", "markdown", "github", "sarif", *more])
    return click.option("--format", "form", type=forms, default="text", help="Report format.")(
        command
    )


def report(result: Result, form: str) -> int:
    """Print the result of a check and return the exit code."""
    from cm_guard import reports

    click.echo(reports.render(result, form, colour=colourful()), nl=False)
    for problem in result.unchecked:
        say(problem)
    return result.exit_code


def complain(result: Result) -> int:
    """Print why a write was refused, if it was, and return the exit code."""
    from cm_guard import reports

    click.echo(reports.complaint(result, colour=colourful(sys.stderr)), nl=False, err=True)
    return result.exit_code


def colourful(stream: TextIO | None = None) -> bool:
    return (stream or sys.stdout).isatty() and not os.environ.get("NO_COLOR")
