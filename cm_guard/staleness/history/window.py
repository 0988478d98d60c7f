"""The window: which commits count as new."""

import re
import time
from typing import NamedTuple

from cm_guard.base.errors import CmError
from cm_guard.git import refs
from cm_guard.git.history import History
from cm_guard.git.project import Project

_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


class Window(NamedTuple):
    """The commits that `base` doesn't have, or without one, those that landed from `since` on."""

    since: int
    base: str | None = None


def window_of(project: Project, *, since: str = "24h", base: str | None = None) -> Window:
    start = _moment(since.strip())
    if base is None:
        return Window(start)
    if commit := project.commit(base):
        return Window(start, commit)
    require_history(project)
    raise CmError(f"`{base}` is not a commit of this project", fix="check the name, or fetch it")


def require_history(project: Project) -> None:
    if project.shallow:
        raise CmError(
            "this clone is shallow, so its history can't show what went stale",
            fix="run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`",
        )


def commits_in(history: History, ref: str, window: Window) -> int:
    """Count the newest commits of a branch that are in the window."""
    if window.base:
        return history.since_commit(window.base)
    # A fast-forward lands old commits, and only the reflog knows when.
    earlier = refs.before_fast_forward(history.objects.git, ref, window.since)
    return max(history.since_time(window.since), history.since_commit(earlier) if earlier else 0)


def _moment(text: str) -> int:
    if span := re.fullmatch(r"([0-9]{1,6}) ?([mhdw])", text, re.IGNORECASE):
        return int(time.time()) - int(span[1]) * _SECONDS[span[2].lower()]

    from datetime import datetime

    try:
        moment = int(datetime.fromisoformat(text).timestamp())
    except (ValueError, OverflowError):
        raise CmError(
            f"`{text}` is not a time span or a date", fix="write it like 24h, 7d or 2026-03-01"
        ) from None
    if moment > time.time():
        raise CmError(f"`{text}` is in the future", fix="give a time that has passed")
    return moment
