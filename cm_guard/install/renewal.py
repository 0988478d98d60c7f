"""Replacing the scripts that an older cm installed, so that nobody has to run `cm init` again."""

from contextlib import suppress
from pathlib import Path

from cm_guard.base.errors import CmError
from cm_guard.git.runner import Git
from cm_guard.install import config_hooks, hooks


def renew() -> None:
    """Renew the scripts of the project or store that a hook runs in. A removed hook stays so."""
    # Where nothing can be written, the old scripts go on working.
    with suppress(CmError, OSError):
        here = Git(Path.cwd())
        git_dir = Path(here("rev-parse", "--path-format=absolute", "--git-common-dir"))
        jobs = hooks.installed(git_dir)
        for event, job in jobs.items():
            hooks.add(git_dir, event, job)
        in_files = {event for event, job in jobs.items() if job == event}
        config_hooks.add(here, in_files | config_hooks.installed(here))
        # This comes last, since it is what says that the rest is done.
        hooks.write_runner(git_dir, keep_store=True)
