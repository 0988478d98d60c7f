"""Which context a branch should have, and what its record should say. This only reads."""

import time
from typing import NamedTuple

from cm_guard.base import rows
from cm_guard.base.rows import Rows
from cm_guard.contexts import pushes
from cm_guard.contexts.binding import Bindings
from cm_guard.git import reflog, refs
from cm_guard.git.project import Project
from cm_guard.store import claims
from cm_guard.store import context as stored
from cm_guard.store.claims import APART, DEFAULT, Claim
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
    record = bound.record() if bound else Rows()
    if bound and bindings.was_renamed(branch):
        namesakes = stored.records(bindings.folder, record.one("branch"))
        record = pushes.noted(bindings, namesakes).get(bound, record)
    if bound and bound.written:
        return Choice(bound, _described(bindings, branch, record))
    if not bound and spare and _takes_over(bindings, branch, spare.record()):
        return Choice(spare, _described(bindings, branch, spare.record()))

    if not record:
        record = Rows().plus("clone", bindings.project.clone_id)
        # The folder of a format 1 template has no id, so another machine may have its like.
        bound = bound if bound and bound.id else None
    record = _described(bindings, branch, record)
    own = bound or Context.fresh(bindings.folder, record.one("name"))
    others = stored.records(bindings.folder, record.one("branch").rpartition("/")[2])
    others |= pushes.noted(bindings, others)
    record, other = _same_work(bindings, branch, own, record, others)
    if other := other or _from_cm_new(record.one("branch"), others):
        theirs = _described(bindings, branch, other.record())
    elif other := _old_default(bindings, branch, record):
        theirs = _renamed(other.record(), record.one("branch"), rows.moment())
    else:
        return Choice(own, record)
    return Choice(other, claims.united(theirs, record), replaces=bound)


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


def default_branch(project: Project) -> str | None:
    ref = project.default_branch
    return ref and ref.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/")


def _described(bindings: Bindings, branch: str, record: Rows) -> Rows:
    """Return a record with what has become of its branch in this clone."""
    known = record.one("branch")
    if not known:
        name = safe_name(branch)
        if not claims.is_free(record):
            record = record.setting("name", name)
        record = record.minus("claim").minus(DETACHED).setting("branch", name)
        how = claims.FETCHED if _is_fetched(bindings, branch) else claims.MADE
        record = claims.adding(record, Claim(name, how, _named_at(bindings, branch)))
        if how == claims.FETCHED and _is_default(bindings.project, branch):
            record = record.plus(DEFAULT)
    elif bindings.was_renamed(branch):
        record = _if_pushed(bindings.project, branch, known, record)
        for claim in pushes.between_renames(bindings, branch):
            record = claims.adding(record, claim)
        record = _renamed(record, safe_name(branch), _named_at(bindings, branch))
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
    now = rows.moment()
    return (
        min(reflog.named_at(bindings.project, branch) or now, now)
        if bindings.events(branch)
        else now
    )


def _is_fetched(bindings: Bindings, branch: str) -> bool:
    """Return whether a branch stands for work that was there before this clone had it."""
    project, events = bindings.project, bindings.events(branch)
    if any(event.verb == reflog.COPIED for event in events):
        return False
    if events and events[0].verb == reflog.CREATED:
        source = events[0].source.removeprefix("refs/").removeprefix("remotes/")
        remote, _, name = source.partition("/")
        from_remote = f"remote.{remote}.url" in project.config and name in (branch, "HEAD")
        is_its_own = name == branch or _is_default(project, branch)
        return len(events) == 1 and (source == "FETCH_HEAD" or (from_remote and is_its_own))
    # It came with the clone, a fetch or the first commit, or its reflog has expired.
    if _is_default(project, branch):
        return True
    if events or "remote.origin.url" not in project.config:
        return False
    if "remote.origin.fetch" in project.config:
        return project.commit(f"refs/remotes/origin/{branch}") is not None
    # A bare clone has the remote's branches as its own, and no reflog of them.
    default = project.default_branch
    return bool(default and refs.own_commits(project.git, f"refs/heads/{branch}", default))


def _is_default(project: Project, branch: str) -> bool:
    default = default_branch(project)
    if default is None:
        return branch in claims.DEFAULT_NAMES or not project.head
    return branch == default


def _takes_over(bindings: Bindings, branch: str, record: Rows) -> bool:
    """Return whether a branch was made in the detached worktree that has this record."""
    events = bindings.events(branch)
    if not record.one(DETACHED).isdecimal() or len(events) != 1 or _is_fetched(bindings, branch):
        return False
    start, made = int(record.one(DETACHED)) // 1000, events[0]
    if made.verb != reflog.CREATED:
        return False
    if made.source == "HEAD":
        return made.time >= start
    return made.time > start and time.time() - made.time < _JUST_NOW


def _same_work(
    bindings: Bindings, branch: str, own: Context, record: Rows, others: dict[Context, Rows]
) -> tuple[Rows, Context | None]:
    """Return the context that the claims lead to, and the record with any that it is not."""
    known = {context.folder.name: other for context, other in others.items()}
    while True:
        pairs = claims.pairs(known | {own.folder.name: record})
        names = [name for pair in pairs if own.folder.name in pair for name in pair]
        if not (found := [Context(bindings.folder / n) for n in names if n != own.folder.name]):
            return record, None
        other = max(found, key=lambda context: context.written)
        is_free = bindings.branch_of(other) in (None, branch)
        if is_free and not _is_other_work(bindings, branch, other):
            return record, other
        record = record.plus(APART, other.folder.name)


def _is_other_work(bindings: Bindings, branch: str, context: Context) -> bool:
    """Return whether a context was last saved on commits that this branch never had."""
    project = bindings.project
    last = max(context.origins().values(), key=lambda origin: origin.time, default=None)
    if not last or not last.commit or not project.default_branch or _is_default(project, branch):
        return False
    theirs, ours = (
        refs.own_commits(project.git, tip, project.default_branch)
        for tip in (last.commit, f"refs/heads/{branch}")
    )
    if not theirs or not ours or not theirs.isdisjoint(ours):
        return False
    if project.git.maybe("merge-base", "--is-ancestor", last.commit, project.default_branch) == "":
        return True
    # A squash leaves no commit in common either, but then the remote's branch has lived on.
    was_shared = any(claim.how != claims.MADE for claim in claims.of(context.record()))
    lived_on = was_shared and 0 < reflog.first_seen(project, branch) < last.time
    return not (lived_on or reflog.last_push(project, branch))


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
        bindings.was_renamed(branch) and _is_default(project, branch)
    )
    if not is_default or not is_sure:
        return None
    for context, other in stored.of_default_branches(bindings.folder).items():
        names = {other.one("branch"), bindings.branch_of(context)} - {branch}
        if context.written and names.isdisjoint(refs.branches(project.git)):
            return context
    return None
