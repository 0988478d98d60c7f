"""How a branch came by its name, as its reflog tells. Git renames and copies that with it."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import cache
from cm_guard.git.project import Project

CREATED, RENAMED, COPIED, RESET = "created", "renamed", "copied", "reset"
_SLOW_CHECKOUT = 60


class Event(NamedTuple):
    verb: str
    time: int
    source: str  # what it was created from, or the name or commit that it had
    target: str  # the name or commit that it got


class _Entry(NamedTuple):
    commit: str
    time: int
    message: str


def events(project: Project, branch: str) -> list[Event]:
    """Return the creation, renames, copies and uses of `-B` or `-f`, oldest first. They expire."""
    found, before = [], ""
    for commit, time, message in _entries(project, f"refs/heads/{branch}"):
        # "branch: Created from HEAD", or "Branch: renamed refs/heads/a to refs/heads/b".
        words = [word.removeprefix("refs/heads/") for word in message.split(" ")]
        verb = words[1].lower() if len(words) > 3 and words[0].lower() == "branch:" else ""
        if verb == CREATED:
            found.append(Event(verb, time, words[-1], ""))
        elif verb in (RENAMED, COPIED):
            found.append(Event(verb, time, words[2], words[-1]))
        elif verb == RESET and not words[-1].endswith((f"/{branch}", "FETCH_HEAD")):
            found.append(Event(verb, time, before, commit))
        before = commit
    return _leading_to(branch, found)


def _leading_to(name: str, events: list[Event]) -> list[Event]:
    """Leave out the events of a branch that was overwritten, which reftable keeps."""
    own: list[Event] = []
    for event in reversed(events):
        if event.verb not in (RENAMED, COPIED):
            own.append(event)
        elif event.target == name:
            # A branch that is renamed or copied was made before, so a later creation is another's.
            own = [later for later in own if later.verb != CREATED]
            own.append(event)
            name = event.source
    return own[::-1]


def named_at(project: Project, branch: str) -> int | None:
    """Return the moment of a branch's last event."""
    return _moment(project, f"refs/heads/{branch}", "branch: ")


def last_push(project: Project, branch: str) -> int | None:
    """Return the moment at which this clone last pushed a branch of that name to `origin`."""
    return _moment(project, f"refs/remotes/origin/{branch}", "update by push")


def _moment(project: Project, ref: str, start: str) -> int | None:
    """Return when the last entry that starts so was made, in milliseconds.

    A reflog counts in seconds, and a script does several things in one. The file's own time is
    finer, but only tells of its last entry. For any other, this is the second's last millisecond.
    """
    entries = _entries(project, ref)
    if not (found := [entry for entry in entries if entry.message.lower().startswith(start)]):
        return None
    stamp = cache.stamp(f"{project.common_dir}/logs/{ref}")
    if stamp and found[-1] is entries[-1] and stamp[0] // 10**9 == found[-1].time:
        return stamp[0] // 10**6
    return found[-1].time * 1000 + 999


def first_seen(project: Project, branch: str) -> int:
    """Return since when this clone has known `origin`'s branch of that name, or 0."""
    entries = _entries(project, f"refs/remotes/origin/{branch}")
    return min((entry.time for entry in entries), default=0)


def _entries(project: Project, ref: str, git_dir: Path | None = None) -> list[_Entry]:
    if (project.common_dir / "reftable").is_dir():
        options = ("--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs")
        log = project.git.maybe("log", *options, ref, "--") or ""
        rows = re.findall(r"(?m)^(\w+) \S*@\{(\d+)\} (.*)", log)[::-1]
        return [_Entry(commit, int(time), message) for commit, time, message in rows]
    # Every command asks, and starting git would take longer than reading the file.
    found = []
    file = f"{git_dir or project.common_dir}/logs/{ref}"
    for line in os.fsdecode(cache.content(file)).split("\n"):
        about, _, message = line.partition("\t")
        words = about.split(" ")  # OLD NEW NAME <ADDRESS> TIME ZONE
        if len(words) > 4 and words[-2].isdecimal():
            found.append(_Entry(words[1], int(words[-2]), message))
    return found


def tips(project: Project, branch: str) -> set[str]:
    """Return the commits at which a branch has stood."""
    return {entry.commit for entry in _entries(project, f"refs/heads/{branch}")}


def made_on(project: Project, branch: str) -> list[str]:
    """Return the commits that were made on a branch, oldest first, and not just brought to it."""
    making = r"(?:commit(?: \((?:amend|cherry-pick)\))?|cherry-pick|revert|am): (?!fast-forward$)"
    entries = _entries(project, f"refs/heads/{branch}")
    return [entry.commit for entry in entries if re.match(making, entry.message)]


def first_commit(project: Project, branch: str) -> str | None:
    return next((entry.commit for entry in _entries(project, f"refs/heads/{branch}")), None)


def left_for(project: Project, branch: str, second: int) -> str | None:
    """Return what this worktree had checked out before `git switch -c` made a branch then."""
    for _, time, message in reversed(_entries(project, "HEAD", project.git_dir)):
        words = message.split(" ")  # checkout: moving from OLD to NEW
        is_there = words[0] == "checkout:" and words[-1] == branch
        if is_there and 0 <= time - second <= _SLOW_CHECKOUT:
            return words[-3]
    return None


def committed_here(project: Project, since: int) -> set[str]:
    """Return the commits that were made in a clone's main worktree since this second."""
    entries = (entry for entry in _entries(project, "HEAD") if entry.time >= since)
    return {entry.commit for entry in entries if entry.message.startswith("commit")}


def first_push(project: Project, branch: str) -> tuple[str, int] | None:
    """Return the commit and second of the push by which this clone first knew `origin`'s branch."""
    entries = _entries(project, f"refs/remotes/origin/{branch}")
    if entries and entries[0].message.startswith("update by push"):
        return entries[0].commit, entries[0].time
    return None


def is_whole(project: Project, branch: str) -> bool:
    """Return whether a branch's reflog is known to start with its first commit there."""
    return cache.content(f"{project.common_dir}/logs/refs/heads/{branch}").startswith(b"0" * 40)
