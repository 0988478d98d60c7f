"""`cm sync --auto`: a push or a pull syncs in the background. A later hook tells of a failure."""

import os
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cm_guard.base import atomic, layout, processes, utf8
from cm_guard.base.errors import Busy
from cm_guard.git.project import store_home_of
from cm_guard.git.runner import PROJECT_VARIABLES
from cm_guard.hooks.common import find_project, say

# Every ordinary hook loads this module, so the store is imported only where it is used.
if TYPE_CHECKING:
    from cm_guard.store import Store

# As isolated as a hook, so that nothing in a project is imported.
_PROGRAM = """import sys
sys.path.append(sys.argv.pop(1))
from cm_guard.hooks.auto_sync import in_background
in_background(*sys.argv[1:])"""
# In seconds.
_LONGEST_GIT, _UNKNOWN_GIT, _LONGEST_TURN = 60, 2, 900


def after(job: str) -> None:
    """Tell of a sync that failed, once, and start the next one if git is pushing or pulling."""
    if job.startswith("store-"):
        return
    home = store_home_of(find_project())
    if (home / layout.SYNC_FAILED).exists():
        from cm_guard.store import Store
        from cm_guard.store.sync import last

        with suppress(OSError):  # A read-only store tells it again.
            (home / layout.SYNC_FAILED).unlink()
        if (outcome := last.read(Store(home))) and outcome.problem:
            say(f"the last automatic sync failed: {outcome.problem}; run `cm sync`")
    is_pulling = os.environ.get("GIT_REFLOG_ACTION", "").startswith("pull")
    is_due = job == "pre-push" or (job in ("post-merge", "post-rewrite") and is_pulling)
    if is_due and (home / layout.AUTO_SYNC).exists():
        _start(home.resolve())


def _start(home: Path) -> None:
    import subprocess

    library = Path(__file__).parents[2]
    git = processes.calling_git()
    git_pid = str(git.pid) if git else ""
    # With no terminal it can't prompt, and with none of git's pipes nobody waits for it.
    subprocess.Popen(
        [sys.executable, "-I", "-X", "utf8", "-c", _PROGRAM, library, home, git_pid],
        cwd=home,
        env={name: value for name, value in os.environ.items() if name not in PROJECT_VARIABLES},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **processes.APART,
    )


def in_background(home: str, git_pid: str) -> None:
    from cm_guard.store import Store, sync

    utf8.ensure()
    _wait_for(git_pid)
    store = Store(Path(home))
    with ExitStack() as running:
        try:
            # One sync runs and one waits. That one does the work of any that come after it.
            with atomic.Lock(store.private / "auto-sync-next", patience=0):
                running.enter_context(atomic.Lock(store.private / "auto-sync-now", _LONGEST_TURN))
        except Busy:
            return
        if sync.remote_url(store) and not _syncs(store):
            (store.home / layout.SYNC_FAILED).touch()


def _syncs(store: "Store") -> bool:
    from cm_guard.contexts import syncing

    try:
        return not syncing.run(
            store, None, remote=None, timeout=60, say=print, complain=lambda r: r.exit_code
        )
    except Exception as error:
        syncing.record_failure(store, error)
        return False


def _wait_for(git_pid: str) -> None:
    """Let git finish first. Then a branch is known to be pushed, and no hook meets our locks."""
    import psutil

    if not git_pid:
        time.sleep(_UNKNOWN_GIT)
        return
    with suppress(psutil.Error):  # It has ended already, or takes too long.
        psutil.Process(int(git_pid)).wait(_LONGEST_GIT)
