"""How a branch came by its name, as its reflog tells. Git renames and copies that with it."""

import os
import re
from typing import NamedTuple

from cm_guard.base import cache
from cm_guard.git.project import Project

CREATED, RENAMED, COPIED = "created", "renamed", "copied"


class Event(NamedTuple):
    verb: str
    time: int
    source: str  # what it was created from, or the name that it had
    target: str


def events(project: Project, branch: str) -> list[Event]:
    """Return the creation, the renames and the copies, oldest first. Old ones expire."""
    found = []
    for time, message in _entries(project, f"refs/heads/{branch}"):
        # "branch: Created from HEAD", or "Branch: renamed refs/heads/a to refs/heads/b".
        words = [word.removeprefix("refs/heads/") for word in message.split(" ")]
        verb = words[1].lower() if len(words) > 3 and words[0].lower() == "branch:" else ""
        if verb == CREATED:
            found.append(Event(verb, time, words[-1], ""))
        elif verb in (RENAMED, COPIED):
            found.append(Event(verb, time, words[2], words[-1]))
    return found


def last_push(project: Project, branch: str) -> int:
    """Return when this clone last pushed a branch of that name to `origin`, or 0."""
    entries = _entries(project, f"refs/remotes/origin/{branch}")
    return max((time for time, message in entries if message == "update by push"), default=0)


def first_seen(project: Project, branch: str) -> int:
    """Return since when this clone has known `origin`'s branch of that name, or 0."""
    return min((time for time, _ in _entries(project, f"refs/remotes/origin/{branch}")), default=0)


def _entries(project: Project, ref: str) -> list[tuple[int, str]]:
    if (project.common_dir / "reftable").is_dir():
        options = ("--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs")
        log = project.git.maybe("log", *options, ref, "--") or ""
        rows = re.findall(r"@\{(\d+)\} (.*)", log)[::-1]
        return [(int(time), message) for time, message in rows]
    # Every command asks, and starting git would take longer than reading the file.
    lines = os.fsdecode(cache.content(f"{project.common_dir}/logs/{ref}")).split("\n")
    parts = (line.partition("\t") for line in lines)
    rows = [(about.rsplit(" ", 2)[1], message) for about, _, message in parts if "> " in about]
    return [(int(time), message) for time, message in rows if time.isdecimal()]
