"""The `cm` command. A command's module is imported only when that command runs."""

import gc
import os
import sys
from importlib import import_module

from cm_guard.cli import interrupts  # isort: skip  # noqa: F401

import click

from cm_guard.base import utf8
from cm_guard.base.errors import CmError, NoSingleMatch, describe, is_closed_pipe
from cm_guard.base.finding import Refused, Result

# Job, then each command with its module and summary. The module calls it `NAME_command`.
JOBS = {
    "Set up": {
        "init": ("setup", "Install the hooks in this project"),
        "uninstall": ("setup", "Remove the hooks and keep the notes"),
        "status": ("status", "Say whether all is well"),
        "shell-init": ("setup", "Print completion and a prompt reminder for a shell"),
        "demo": ("demo", "Show it all at work in a throw-away project"),
    },
    "Contexts": {
        "new": ("contexts", "Create a context and use it"),
        "switch": ("contexts", "Use another context until the branch changes"),
        "list": ("listing", "List the contexts"),
        "cat": ("cat", "Print the context in use, redacted"),
        "edit": ("contexts", "Edit the context in use, then save it"),
        "clear": ("contexts", "Move the summaries to the archive"),
        "done": ("done", "Finish a context, and close its handoff"),
    },
    "Keep": {
        "save": ("save", "Add to the context in use, or revise it"),
        "log": ("history", "List earlier saves"),
        "restore": ("history", "Undo the last save, or bring back an earlier one"),
        "sync": ("sync", "Exchange saves with a git remote"),
    },
    "Guard": {
        "scan": ("scan", "Find secrets in notes"),
        "stale": ("stale", "Find lines that commits have made untrue"),
        "ack": ("stale", "Record that a stale line is still true"),
        "check": ("check", "Run every check"),
    },
    "Hand over": {
        "handoff": ("memory", "Write a handoff for the next session"),
        "teach": ("memory", "Add a rule for every later session, or drop one"),
        "brief": ("brief", "Print what an agent should know, within a budget"),
    },
    "Recall": {
        "run": ("recall", "Run a command, keep its output, print a digest"),
        "recall": ("recall", "Search kept output and notes"),
        "mcp": ("mcp", "Serve the brief, saving and recall over MCP"),
    },
}
_COMMANDS = {name: entry for job in JOBS.values() for name, entry in job.items()}
# What other tools call these commands.
_ELSEWHERE = {"undo": "restore", "revert": "restore", "show": "cat", "ls": "list", "add": "save"}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for close in get_close_matches(args[0], [*_COMMANDS, *_ELSEWHERE], n=1, cutoff=0.7):
                meant = _ELSEWHERE.get(close, close)
                raise CmError(f"there is no command {args[0]}", fix=f"did you mean `cm {meant}`?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{name:10}", entry[1]) for name, entry in commands.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cm-guard", message="cm-guard %(version)s")
def cm() -> None:
    """Keep your agent's notes on the right branch, free of secrets, true and saved.

    Start with `cm demo`, or with `cm init` in a project.
    """


def main() -> None:
    utf8.ensure()
    # Most of a short command is imports, which leave no garbage to collect.
    gc.set_threshold(100_000)
    try:
        code = _run()
        sys.stdout.flush()
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        os._exit(141)
    gc.freeze()
    sys.exit(code)


def _run() -> int:
    from cm_guard.cli import output

    try:
        # On Windows, click would expand the `*` and `$NAME` in what a user saves.
        code = cm.main(prog_name="cm", standalone_mode=False, windows_expand_args=False)
        return int(code or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        ctx = getattr(error, "ctx", None)
        hint = f" See `{ctx.command_path} --help`." if ctx else ""
        message = error.format_message()
        output.say((message if message.endswith((".", "?", "?)")) else f"{message}.") + hint)
    except click.Abort as abort:
        # Click reports an EOFError as it does Ctrl-C.
        if not isinstance(abort.__cause__, EOFError):
            return 130
        _report_fault()
    except Refused as refusal:
        return output.complain(Result(0, refusal.findings))
    except NoSingleMatch as error:
        from cm_guard import reports

        click.echo(reports.candidates(error), err=True)
    except (CmError, OSError) as error:
        if is_closed_pipe(error):
            raise
        output.say(describe(error))
    except Exception:
        _report_fault()
    return 2


def _report_fault() -> None:
    """Left to Python, a fault would exit 1, which means a finding, and might quote a secret."""
    import traceback

    from cm_guard import secrets
    from cm_guard.cli import output

    click.echo(secrets.redact(traceback.format_exc()), err=True, nl=False)
    output.say("this is a fault in cm-guard; please report it with the lines above")
