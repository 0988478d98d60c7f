"""Whether a branch from a remote is the work that a context was written for. This only reads."""

from cm_guard.base.rows import Rows
from cm_guard.contexts.binding import Bindings
from cm_guard.git import reflog, refs
from cm_guard.git.project import Project
from cm_guard.notes.origins import Origin
from cm_guard.store import Store, claims
from cm_guard.store.claims import APART
from cm_guard.store.context import Context


def default_branch(project: Project) -> str | None:
    ref = project.default_branch
    return ref and ref.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/")


def is_default(project: Project, branch: str) -> bool:
    default = default_branch(project)
    if default is None:
        return branch in claims.DEFAULT_NAMES or not project.head
    return branch == default


def find(
    bindings: Bindings, branch: str, own: Context, record: Rows, others: dict[Context, Rows]
) -> tuple[Rows, Context | None]:
    """Return the context that the claims lead to, and the record with any that it is not."""
    known = {context.folder.name: other for context, other in others.items()}

    def has_left(fetched: str, made: str) -> bool:
        if fetched != own.folder.name:
            return False
        return _may_have_left(bindings, branch, Context(bindings.folder / made))

    while True:
        pairs = claims.pairs(known | {own.folder.name: record}, has_left)
        names = [name for pair in pairs if own.folder.name in pair for name in pair]
        if not (found := [Context(bindings.folder / n) for n in names if n != own.folder.name]):
            return record, None
        other = max(found, key=lambda context: context.written)
        is_free = bindings.branch_of(other) in (None, branch)
        if is_free and not is_other_work(bindings, branch, other):
            return record, other
        record = record.plus(APART, other.folder.name)


def own_commits(project: Project, tip: str) -> set[str]:
    default = project.default_branch
    return refs.own_commits(project.git, tip, default) if default and tip else set()


def last_save(context: Context) -> Origin:
    """Finishing a context dates a line of its front matter, at no commit."""
    saves = context.origins().values()
    return max(saves, key=lambda save: (bool(save.commit), save.time), default=Origin("", 0))


def is_other_work(bindings: Bindings, branch: str, context: Context) -> bool:
    """Return whether a context was last saved on commits that this branch never had."""
    project, last = bindings.project, last_save(context)
    if not last.commit or not project.default_branch or is_default(project, branch):
        return False
    theirs, ours = own_commits(project, last.commit), own_commits(project, f"refs/heads/{branch}")
    if not theirs or not ours or not theirs.isdisjoint(ours):
        return False
    if project.git.maybe("merge-base", "--is-ancestor", last.commit, project.default_branch) == "":
        return True
    # A squash leaves no commit in common either, but then the remote's branch has lived on.
    was_shared = any(claim.how != claims.MADE for claim in claims.of(context.record()))
    lived_on = was_shared and 0 < reflog.first_seen(project, branch) < last.time
    return not (lived_on or reflog.last_push(project, branch))


def _may_have_left(bindings: Bindings, branch: str, context: Context) -> bool:
    """Return whether a fetched branch may be that of a context with no push on its record.

    Its machine may have pushed since it last synced. A wrong no ends with that machine's next sync.
    """
    project, ref, last = bindings.project, f"refs/heads/{branch}", last_save(context)
    ours = own_commits(project, ref)
    if is_default(project, branch) or not ours.isdisjoint(own_commits(project, last.commit)):
        return True
    made = refs.made_since(project.git, ref, project.default_branch or ref)
    if (answer := _has_pushed(bindings, branch, context.record(), made)) is not None:
        return answer
    # Work that was there at the last save would have been under it.
    is_older = any(commit.time < last.time for commit in made) and project.commit(last.commit)
    user = (project.git.maybe("var", "GIT_COMMITTER_IDENT") or "").lower()
    is_users = any(c.email.lower() in user or user.startswith(f"{c.name.lower()} <") for c in made)
    return is_users and not is_older


def _has_pushed(
    bindings: Bindings, branch: str, record: Rows, made: list[refs.Made]
) -> bool | None:
    """Ask the clone that made a context, if it is on this machine and keeps a reflog."""
    from cm_guard.contexts import neighbours
    from cm_guard.git import clones

    project, clone_id = bindings.project, record.one("clone")
    maker: Project | None = project
    if clone_id != project.clone_id:
        trees = neighbours.worktrees_of(Store(project.store_home))
        maker = next((tree for tree in trees if tree.clone_id == clone_id), None)
    if not maker or project.config.get(f"branch.{branch}.remote", "origin") != "origin":
        return None
    if maker is not project and clones.describe(project).is_clone_of(clones.describe(maker)):
        return True
    logs_pushes = maker.is_on("core.logallrefupdates") and "remote.origin.fetch" in maker.config
    if not logs_pushes or maker.config.get("core.bare") == "true":
        return None
    since = min((claim.since for claim in claims.of(record)), default=0) // 1000
    # The reflog of a push goes with its remote-tracking branch, but that of the commits stays.
    is_its_work = not reflog.committed_here(maker, since).isdisjoint(commit.id for commit in made)
    return is_its_work or (reflog.last_push(maker, branch) or 0) // 1000 >= since
