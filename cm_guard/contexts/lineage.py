"""Which branch a branch was made from. Its context shows that one's, and copies nothing."""

from itertools import pairwise

from cm_guard.base import rows
from cm_guard.contexts import same_work
from cm_guard.contexts.binding import Bindings
from cm_guard.git import merges, reflog, refs
from cm_guard.store import claims, finished
from cm_guard.store.context import Context

_MOST_PARENTS = 8


def made_from(bindings: Bindings, branch: str) -> Context | None:
    """Return the context of a new branch's source, unless that is the default one or in doubt."""
    project, events = bindings.project, bindings.events(branch)
    if not events or events[0].verb != reflog.CREATED:
        return None
    if any(event.verb == reflog.COPIED for event in events):
        return None
    source = events[0].source.removeprefix("refs/remotes/").removeprefix("origin/")
    if source == "HEAD":
        first_name = events[1].source if events[1:] and events[1].verb == reflog.RENAMED else branch
        left = reflog.left_for(project, first_name, events[0].time)
        source = left or _checked_out_at_start(bindings, branch)
    if not source or source == branch or same_work.is_default(project, source):
        return None
    return bindings.bound(source)


def _checked_out_at_start(bindings: Bindings, branch: str) -> str:
    """`git worktree add -b` doesn't say whose HEAD it took. Return the only branch that fits."""
    start = reflog.first_commit(bindings.project, branch)
    others = refs.checked_out(bindings.project.git).items()
    fitting = [name for name, commit in others if commit == start and name != branch]
    return fitting[0] if len(fitting) == 1 else ""


def parent_of(context: Context) -> Context | None:
    name = context.record().one(claims.PARENT)
    return Context(context.folder.with_name(name)).followed() if rows.is_folder_name(name) else None


def start_of(context: Context) -> str:
    """Return the commit at which a context's branch began, or "" if that isn't known."""
    start = context.record().one(claims.START)
    return start if start.isalnum() else ""


def parents(bindings: Bindings, context: Context) -> tuple[Context, ...]:
    """Return the contexts that one descends from and is still built on, the nearest first."""
    found = [context]
    while (parent := parent_of(found[-1])) and parent not in found and len(found) <= _MOST_PARENTS:
        found.append(parent)
    forks = {parent: start_of(child) for child, parent in pairwise(found)}
    asked = set(forks.values()) - {"", bindings.project.head or ""}
    left = merges.lacked_by(bindings.project.git, "HEAD", asked)
    return tuple(p for p, fork in forks.items() if fork not in left or _keeps(bindings, p, fork))


def _keeps(bindings: Bindings, parent: Context, fork: str) -> bool:
    """Return whether HEAD, moved off a fork, is still built on that parent's work."""
    project = bindings.project
    if (end := finished.ending(parent.record())) and end.landing:
        return True
    theirs = same_work.own_commits(project, fork)
    if theirs and (branch := bindings.branch_of(parent)):
        theirs |= same_work.own_commits(project, f"refs/heads/{branch}")
    theirs -= same_work.own_commits(project, start_of(parent))
    return not theirs or not theirs.isdisjoint(same_work.own_commits(project, "HEAD"))
