"""`cm mcp`."""

import sys

import click

from cm_guard import agents
from cm_guard.base.errors import CmError


@click.command("mcp")
@click.option("--allow-run", is_flag=True, help="Offer a tool that runs any shell command.")
def mcp_command(allow_run: bool) -> None:
    """Serve the brief, saving and recall to an agent, over standard input and output.

    \b
    Example:
      claude mcp add cm-guard -- cm mcp
    """
    if not agents.can_serve():
        raise CmError(
            "the server needs version 2 of the MCP SDK",
            fix=f"install cm-guard from its source with the `mcp` extra, "
            f"or run `{sys.executable} -m pip install 'mcp>=2,<3'`",
        )
    from cm_guard import mcp_server

    mcp_server.build(allow_run=allow_run).run()
