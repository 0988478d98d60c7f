"""The store's history and its remote, through GitPython. That is too slow to import in a hook."""

import os
import sys
from pathlib import Path
from typing import Any

import git

from cm_guard.base.errors import CmError
from cm_guard.git import runner

_NO_PROMPT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


class Unreachable(CmError):
    """The remote gave no answer, or turned us away."""


class Repository(git.Git):
    """GitPython's commands, as in `repository.merge_base(a, b)`, with cm's errors.

    `git.Repo` won't do: it takes the project's directories from a hook's environment.
    """

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home = home
        self.update_environment(**runner.VARIABLES)

    def execute(self, command: Any, **options: Any) -> Any:  # type: ignore[override]
        """Run one of GitPython's commands. With `with_exceptions=False`, a failure gives ""."""
        status, out, err = self._run(*runner.OPTIONS, *command[1:])
        if status and options.get("with_exceptions", True):
            raise runner.Git(self.home).failure(os.fsencode(err))
        return out

    def fetch_branches(self, timeout: float) -> None:
        heads = "+refs/heads/*:refs/remotes/origin/*"
        status, _, err = self._call_remote(
            timeout, "fetch", "--quiet", "--prune", "--no-tags", "origin", heads
        )
        if status:
            raise _unreachable(err, timeout)

    def push_commit(self, commit: str, branch: str, timeout: float) -> str | None:
        """Return why the remote turned the commit down, as when another machine came first."""
        status, out, err = self._call_remote(
            timeout,
            "push",
            "--porcelain",
            "--no-signed",
            "--no-follow-tags",
            "origin",
            f"{commit}:refs/heads/{branch}",
        )
        if not status:
            return None
        for line in out.splitlines():
            if line.startswith("!"):
                return line.rpartition("\t")[2]
        raise _unreachable(err, timeout)

    def _call_remote(self, timeout: float, *args: str) -> tuple[int, str, str]:
        attended = sys.stdin.isatty() and sys.stderr.isatty()
        return self._run(
            *("-c", "gc.auto=0", "-c", "maintenance.auto=false", *args),
            env={} if attended else _NO_PROMPT,
            kill_after_timeout=None if sys.platform == "win32" else timeout,
            # Without a terminal of its own, ssh can't stop to ask.
            start_new_session=not attended,
        )

    def _run(self, *args: str, **options: Any) -> tuple[int, str, str]:
        command = ["git", "-C", str(self.home), *args]
        # GitPython can add to the environment but not take from it. Git for Windows has `env` too.
        if inherited := runner.PROJECT_VARIABLES & os.environ.keys():
            command = ["env", *(f"-u{name}" for name in inherited), *command]
        answer: tuple[int, str, str] = super().execute(
            command, with_extended_output=True, with_exceptions=False, **options
        )
        return answer


def _unreachable(err: str, timeout: float) -> CmError:
    if "mismatched algorithms" in err or "hash algorithm" in err:
        return CmError(
            "the remote uses SHA-256, and a store uses SHA-1",
            fix="give one that was made with `git init --bare --object-format=sha1`",
        )
    first = next((line for line in err.splitlines() if not line.startswith("Warning")), "")
    reason = f"no answer in {timeout:g} s" if first.startswith("Timeout") else first
    return Unreachable(
        f"the remote can't be reached ({reason.removeprefix('fatal: ').strip()})",
        fix="all is saved here, so check the address and the network, and sync again",
    )
