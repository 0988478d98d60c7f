"""The store's history and its remote, through GitPython. That is too slow to import in a hook."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import git

from cm_guard.base import processes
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

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"the remote can't be reached ({reason})",
            fix="all is saved here, so check the address and the network, and sync again",
        )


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
            raise _failure(err)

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
        raise _failure(err)

    def _call_remote(self, timeout: float, *args: str) -> tuple[int, str, str]:
        upkeep = ("-c", "gc.auto=0", "-c", "maintenance.auto=false")
        return self._run(*upkeep, *args, timeout=timeout, unattended=not processes.has_terminal())

    def _run(
        self, *args: str, timeout: float | None = None, unattended: bool = False
    ) -> tuple[int, str, str]:
        command = [processes.program("git"), "-C", str(self.home), *args]
        # Without a terminal of its own, ssh can't stop to ask.
        options: dict[str, Any] = (
            {"env": _NO_PROMPT, "start_new_session": True} if unattended else {}
        )
        with _without_project_variables():
            started = super().execute(command, as_process=True, **options)
        child = started.proc
        try:
            # GitPython's own time-out works on neither Windows nor macOS.
            out, err = child.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            processes.end(child, has_session=unattended)
            started.proc = None  # Closing its pipes could wait for an orphan that holds them.
            raise Unreachable(f"no answer in {timeout:g} s") from None
        return child.returncode, os.fsdecode(out).removesuffix("\n"), os.fsdecode(err)


@contextmanager
def _without_project_variables() -> Iterator[None]:
    """GitPython can add to the environment, but not take from it."""
    taken = {name: os.environ.pop(name) for name in runner.PROJECT_VARIABLES & os.environ.keys()}
    try:
        yield
    finally:
        os.environ.update(taken)


def _failure(err: str) -> CmError:
    if "mismatched algorithms" in err or "hash algorithm" in err:
        return CmError(
            "the remote uses SHA-256, and a store uses SHA-1",
            fix="give one that was made with `git init --bare --object-format=sha1`",
        )
    first = next((line for line in err.splitlines() if not line.startswith("Warning")), "")
    return Unreachable(first.removeprefix("fatal: ").strip())
