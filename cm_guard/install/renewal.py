"""Replacing the scripts that an older cm installed, so that nobody has to run `cm init` again."""

from contextlib import suppress
from pathlib import Path

from cm_guard.base import cache
from cm_guard.base.errors import CmError
from cm_guard.git.runner import Git


def renew_here() -> None:
    """Renew the scripts of the project or store that a hook runs in."""
    with suppress(CmError):
        renew(Path(Git(Path.cwd())("rev-parse", "--path-format=absolute", "--git-common-dir")))


def renew(git_dir: Path) -> None:
    """Renew a repository's scripts if they are old and no other copy's. A removed hook stays so."""
    runner = cache.content(git_dir / "cm" / "run")
    if not runner or f"cm_version={cache.installation()}\n".encode() in runner:
        return
    from cm_guard.install import config_hooks, hooks, scripts

    # Where nothing can be written, the old scripts go on working.
    with suppress(CmError, OSError):
        if scripts.belong_to_another_copy(git_dir):
            return
        jobs = hooks.installed(git_dir)
        for event, job in jobs.items():
            hooks.add(git_dir, event, job)
        git = Git(git_dir, foreign=True)
        config_hooks.add(git, config_hooks.installed(git) or jobs)
        # This comes last, since it is what says that the rest is done.
        scripts.write_runner(git_dir, keep_store=True)
