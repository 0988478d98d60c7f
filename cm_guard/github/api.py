"""GitHub's REST API for one repository, through `gh`."""

import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from cm_guard.base.errors import CmError

_T = TypeVar("_T")
_PAUSES = (1, 5)
_QUIET = {"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false", "NO_COLOR": "1"}


class Outage(CmError):
    """GitHub failed or could not be reached, so another try may work."""


class Api:
    def __init__(self, address: str, token: str) -> None:
        self.address = address
        self.env = {**os.environ, **_QUIET, "GH_TOKEN": token, "GH_ENTERPRISE_TOKEN": token}

    def get(self, path: str) -> Any:
        return json.loads(self._gh(path))

    def every(self, path: str) -> list[Any]:
        """Return the items on all pages of a list."""
        rows = self._gh(path, "--paginate", "--jq", ".[]").split("\n")
        return [json.loads(row) for row in rows if row]

    def send(self, method: str, path: str, data: Mapping[str, object]) -> Any:
        return json.loads(self._gh(path, "-X", method, "--input", "-", body=json.dumps(data)))

    def _gh(self, path: str, *options: str, body: str = "") -> str:
        command = ["gh", "api", f"{self.address}/{path}", *options]
        try:
            done = subprocess.run(
                command, input=body, env=self.env, capture_output=True, encoding="utf-8", timeout=60
            )
        except FileNotFoundError:
            raise CmError("gh is not on PATH", fix="install GitHub's CLI on the runner") from None
        except subprocess.TimeoutExpired:
            raise Outage("GitHub did not answer", fix="the next run will catch up") from None
        if done.returncode:
            raise _failure(done.stderr.strip().removeprefix("gh: ").partition("\n")[0])
        return done.stdout


def patiently(job: Callable[[], _T]) -> _T:
    """Run a job again after an outage. It starts over, since a failed write may have landed."""
    for pause in _PAUSES:
        try:
            return job()
        except Outage:
            time.sleep(pause)
    return job()


def _failure(reason: str) -> CmError:
    problem = f"GitHub answered: {reason}"
    # GitHub forbids trying again before a limit resets, which can be an hour away.
    if re.search(r"rate limit|HTTP 429", reason, re.IGNORECASE):
        return CmError(problem, fix="the next run will catch up")
    if "HTTP 410" in reason:
        return CmError(problem, fix="turn issues on, or give the action `issue: false`")
    if "HTTP 4" in reason:
        return CmError(problem, fix="give the job `issues: write` and `actions: read`")
    return Outage(problem, fix="the next run will catch up")
