"""`cm sync`."""

import click

from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.cli import output
from cm_guard.contexts import syncing
from cm_guard.git.project import Project, store_home_of
from cm_guard.store import Store, sync


@click.command("sync")
@click.option("--remote", metavar="URL", help="A private git repository, remembered from then on.")
@click.option(
    "--timeout",
    type=click.IntRange(1),
    default=60,
    metavar="SECONDS",
    help="How long to wait for each answer of the remote.",
)
@click.option(
    "--auto/--no-auto",
    default=None,
    help="From now on, also sync in the background at each git push and pull; or stop that.",
)
def sync_command(remote: str | None, timeout: int, auto: bool | None) -> int:
    """Save, fetch, merge, scan and push every project's contexts.

    Where two machines changed one item, both versions stay, labelled, and the exit code is 1.

    \b
    Example:
      cm sync --remote git@example.com:you/notes.git
    """
    project = Project.find()
    store = Store(store_home_of(project))
    if auto is False:
        (store.home / layout.AUTO_SYNC).unlink(missing_ok=True)
        output.say("a push or a pull no longer syncs")
        if not remote:
            return 0
    if not remote and not sync.remote_url(store):
        raise CmError("the store has no remote", fix="name one with `cm sync --remote URL`")
    try:
        return syncing.run(
            store, project, remote=remote, timeout=timeout, say=output.say, complain=output.complain
        )
    finally:
        # A remote that is only out of reach has been kept.
        if auto and sync.remote_url(store):
            (store.home / layout.AUTO_SYNC).touch()
            output.say("from now on, each git push and pull also syncs")
