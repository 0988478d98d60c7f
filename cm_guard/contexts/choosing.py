"""Which context a branch should have, and what its record should say. This only reads."""

import time
from typing import NamedTuple

from cm_guard.base import rows
from cm_guard.base.rows import Rows
from cm_guard.contexts import lineage, pushes, same_work
from cm_guard.contexts.binding import Bindings
from cm_guard.git import reflog, refs
from cm_guard.git.project import Project
from cm_guard.store import claims
from cm_guard.store import context as stored
from cm_guard.store.claims import DEFAULT, Claim
from cm_guard.store.context import Context, safe_name

# A row of the record of a detached worktree's own context: when it was made.
DETACHED = "detached"
# A hook runs within so many seconds of the command that made a branch.
_JUST_NOW = 10


class Choice(NamedTuple):
    """A context, which may not exist yet, with the record that it should have."""

    context: Context
    record: Rows
    # A context that the branch had until now, and that nobody wrote in.
    replaces: Context | None = None


def for_branch(bindings: Bindings, branch: str, spare: Context | None = None) -> Choice:
    """Return a branch's context. A new one may take over `spare`, the worktree's last."""
    bound = bindings.bound(branch)
    if bound and bound.written:
        return Choice(bound, _described(bindings, branch, _record_of(bindings, branch, bound)))
    if not bound and spare and _takes_over(bindings, branch, spare.record()):
        return Choice(spare, _described(bindings, branch, spare.record()))
    return _adopted_or(bindings, branch, _empty(bindings, branch, bound))


def _record_of(bindings: Bindings, branch: str, context: Context) -> Rows:
    """Return a context's record, with any push under the name that its branch has just lost."""
    record = context.record()
    if not bindings.was_renamed(branch):
        return record
    namesakes = stored.records(bindings.folder, record.one("branch"))
    return pushes.noted(bindings, namesakes).get(context, record)


def _empty(bindings: Bindings, branch: str, bound: Context | None) -> Choice:
    """Return the context that nobody has written in, which a branch has or would get."""
    if bound and (record := _record_of(bindings, branch, bound)):
        return Choice(bound, _described(bindings, branch, record))
    record = _described(bindings, branch, Rows().plus("clone", bindings.project.clone_id))
    project = bindings.project
    if same_work.is_default(project, branch):
        if tip := refs.tips(project, branch)[0]:
            record = record.plus(claims.START, tip)
    else:
        if start := reflog.first_commit(project, branch):
            record = record.plus(claims.START, start)
        if parent := lineage.made_from(bindings, branch):
            record = record.plus(claims.PARENT, parent.folder.name)
    # The folder of a format 1 template has no id, so another machine may have its like.
    if bound and bound.id:
        return Choice(bound, record)
    return Choice(Context.fresh(bindings.folder, record.one("name")), record)


def _adopted_or(bindings: Bindings, branch: str, empty: Choice) -> Choice:
    """Return a context that is waiting for this branch, or else its empty one."""
    name = empty.record.one("branch")
    others = stored.records(bindings.folder, name.rpartition("/")[2])
    others |= pushes.noted(bindings, others)
    record = empty.record
    if claims.is_pushed(others.get(empty.context, Rows()), name):
        record = claims.as_pushed(record, name)
    record, other = same_work.find(bindings, branch, empty.context, record, others)
    other = other or _from_cm_new(name, others)
    if other:
        theirs = _described(bindings, branch, other.record())
    elif other := _old_default(bindings, branch, record):
        theirs = _renamed(other.record(), name, rows.moment())
    else:
        return Choice(empty.context, record)
    had = empty.context if empty.context == bindings.bound(branch) else None
    return Choice(other, claims.united(theirs, record), replaces=had)


def for_detached(bindings: Bindings) -> Choice:
    """Return a context for a worktree that starts on no branch."""
    name = safe_name(f"detached-{bindings.project.root.name}")
    record = Rows().plus("name", name).plus("clone", bindings.project.clone_id)
    return Choice(Context.fresh(bindings.folder, name), record.plus(DETACHED, str(rows.moment())))


def for_name(bindings: Bindings, name: str) -> Choice:
    """Return a context that belongs to no branch yet."""
    name = safe_name(name)
    record = claims.adding(Rows().plus("name", name), Claim(name, claims.NAMED, rows.moment()))
    return Choice(Context.fresh(bindings.folder, name), record)


def _described(bindings: Bindings, branch: str, record: Rows) -> Rows:
    """Return a record with what has become of its branch in this clone."""
    known = record.one("branch")
    if not known:
        name = safe_name(branch)
        if not claims.is_free(record):
            record = record.setting("name", name)
        record = record.minus("claim").minus(DETACHED).setting("branch", name)
        how = claims.FETCHED if is_fetched(bindings, branch) else claims.MADE
        record = claims.adding(record, Claim(name, how, _named_at(bindings, branch)))
        if how == claims.FETCHED and same_work.is_default(bindings.project, branch):
            record = record.plus(DEFAULT)
    elif bindings.was_renamed(branch):
        record = _if_pushed(bindings.project, branch, known, record)
        for claim in pushes.between_renames(bindings, branch):
            record = claims.adding(record, claim)
        record = _renamed(record, safe_name(branch), _named_at(bindings, branch))
    if pushed := bindings.pushed_as(branch):
        name, second = pushed
        record = claims.adding(record, Claim(safe_name(name), claims.PUSHED, second * 1000 + 999))
    return _if_pushed(bindings.project, branch, branch, record)


def _renamed(record: Rows, name: str, since: int) -> Rows:
    old = record.one("branch")
    if old == name:
        return record
    if record.one("name") == old:
        record = record.setting("name", name)
    # The old name stays a claim only where other clones may know the work by it.
    record = record.minus("claim", old, claims.MADE).setting("branch", name)
    return claims.adding(record, Claim(name, claims.MADE, since))


def _if_pushed(project: Project, branch: str, name: str, record: Rows) -> Rows:
    """Return a record that says so if the branch follows the remote's branch of this name."""
    follows = project.config.get(f"branch.{branch}.merge") == f"refs/heads/{name}"
    return claims.as_pushed(record, name) if follows else record


def _named_at(bindings: Bindings, branch: str) -> int:
    project, now = bindings.project, rows.moment()
    if not bindings.events(branch) or not (moment := reflog.named_at(project, branch)):
        return now
    push = reflog.last_push(project, branch) if claims.is_to_the_second(moment) else None
    if push and push // 1000 == moment // 1000 and _was_at_remote(project, branch):
        moment = push  # Only the second is known, but the branch had its name when it was pushed.
    return min(moment, now)


def _was_at_remote(project: Project, branch: str) -> bool:
    return project.commit(f"refs/remotes/origin/{branch}") in reflog.tips(project, branch)


def is_fetched(bindings: Bindings, branch: str) -> bool:
    """Return whether a branch stands for work that was there before this clone had it."""
    project, events = bindings.project, bindings.events(branch)
    if any(event.verb == reflog.COPIED for event in events):
        return False
    if events and events[0].verb == reflog.CREATED:
        source = events[0].source.removeprefix("refs/").removeprefix("remotes/")
        remote, _, name = source.partition("/")
        from_remote = f"remote.{remote}.url" in project.config and name in (branch, "HEAD")
        is_its_own = name == branch or same_work.is_default(project, branch)
        return len(events) == 1 and (source == "FETCH_HEAD" or (from_remote and is_its_own))
    # It came with the clone, a fetch or the first commit, or its reflog has expired.
    if same_work.is_default(project, branch):
        return True
    if events or "remote.origin.url" not in project.config:
        return False
    if "remote.origin.fetch" in project.config:
        return project.commit(f"refs/remotes/origin/{branch}") is not None
    # A bare clone has the remote's branches as its own, and no reflog of them.
    default = project.default_branch
    return bool(default and refs.own_commits(project.git, f"refs/heads/{branch}", default))


def _takes_over(bindings: Bindings, branch: str, record: Rows) -> bool:
    """Return whether a branch was made in the detached worktree that has this record."""
    events = bindings.events(branch)
    if not record.one(DETACHED).isdecimal() or len(events) != 1 or is_fetched(bindings, branch):
        return False
    start, made = int(record.one(DETACHED)) // 1000, events[0]
    if made.verb != reflog.CREATED:
        return False
    if made.source == "HEAD":
        return made.time >= start
    return made.time > start and time.time() - made.time < _JUST_NOW


def _from_cm_new(branch: str, others: dict[Context, Rows]) -> Context | None:
    for name in (branch, branch.rpartition("/")[2]):
        for context, record in others.items():
            if claims.is_free(record) and record.one("name") == name and context.written:
                return context
    return None


def _old_default(bindings: Bindings, branch: str, record: Rows) -> Context | None:
    """Return the context of an earlier default branch whose place this one has taken.

    The remote may have renamed that one, or a new history may have been given its name.
    """
    project = bindings.project
    # A clone of one branch can't tell which others there are.
    sees_all = "*" in project.config.get("remote.origin.fetch", "")
    is_sure = sees_all or not project.head or branch in claims.DEFAULT_NAMES
    is_default = record.has(DEFAULT) or (
        bindings.was_renamed(branch) and same_work.is_default(project, branch)
    )
    if not is_default or not is_sure:
        return None
    for context, other in stored.of_default_branches(bindings.folder).items():
        names = {other.one("branch"), bindings.branch_of(context)} - {branch}
        if context.written and names.isdisjoint(refs.branches(project.git)):
            return context
    return None
