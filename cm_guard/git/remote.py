"""Git over the network, through GitPython, whose time-out ends git's helpers too."""

import os
import sys
from pathlib import Path
from unittest import mock

from cm_guard.base.errors import CmError
from cm_guard.git.runner import environment

_NO_PROMPT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


class Unreachable(CmError):
    """The remote gave no answer, or turned us away."""


class Remote:
    """The `origin` of the store."""

    def __init__(self, home: Path, timeout: float) -> None:
        self.home = home
        self.timeout = timeout

    def fetch(self) -> None:
        heads = "+refs/heads/*:refs/remotes/origin/*"
        status, _, err = self._run("fetch", "--quiet", "--prune", "--no-tags", "origin", heads)
        if status:
            raise self._unreachable(err)

    def push(self, commit: str, branch: str) -> str | None:
        """Return why the remote turned the commit down, as when another machine came first."""
        status, out, err = self._run(
            "push", "--porcelain", "origin", f"{commit}:refs/heads/{branch}"
        )
        if not status:
            return None
        for line in out.splitlines():
            if line.startswith("!"):
                return line.rpartition("\t")[2]
        raise self._unreachable(err)

    def _run(self, *args: str) -> tuple[int, str, str]:
        attended = sys.stdin.isatty() and sys.stderr.isatty()
        variables = environment(foreign=True) | ({} if attended else _NO_PROMPT)
        # GitPython can add to the environment but not take from it.
        with mock.patch.dict(os.environ, variables, clear=True):
            import git

            status, out, err = git.Repo(self.home).git.execute(
                ["git", "-c", "gc.auto=0", "-c", "maintenance.auto=false", *args],
                with_extended_output=True,
                with_exceptions=False,
                kill_after_timeout=None if sys.platform == "win32" else self.timeout,
                # Without a terminal of its own, ssh can't stop to ask.
                start_new_session=not attended,
            )
        return status, out, err

    def _unreachable(self, err: str) -> Unreachable:
        first = next((line for line in err.splitlines() if not line.startswith("Warning")), "")
        reason = f"no answer in {self.timeout:g} s" if first.startswith("Timeout") else first
        return Unreachable(
            f"the remote can't be reached ({reason.removeprefix('fatal: ').strip()})",
            fix="all is saved here, so check the address and the network, and sync again",
        )
