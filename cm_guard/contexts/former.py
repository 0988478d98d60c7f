"""The bindings that `cm uninstall` took away, and those that format 1 had only by name."""

from cm_guard.contexts.binding import Bindings
from cm_guard.git import clones
from cm_guard.store import claims
from cm_guard.store import context as stored
from cm_guard.store.context import Context


def bindings_of(bindings: Bindings) -> dict[str, Context]:
    """Return the contexts of the unbound branches, for a clone about to join its project."""
    project, known = bindings.project, stored.records(bindings.folder)
    members = clones.of_project(bindings.folder)
    left = {member.id for member in members if member.standing == clones.LEFT}
    own = [c for c in known if c.written and (not c.id or known[c].one("clone") in left)]
    if not own:
        return {}
    own.sort(key=lambda context: claims.latest(known[context]))
    by_branch = {known[context].one("branch"): context for context in own}
    found = {}
    listed = project.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
    for branch in filter(None, listed.split("\n")):
        context = by_branch.get(stored.safe_name(branch))
        is_free = context and not bindings.bound(branch) and not bindings.branch_of(context)
        if context and is_free and not _is_younger(bindings, branch, context):
            found[branch] = context
    return found


def _is_younger(bindings: Bindings, branch: str, context: Context) -> bool:
    if not context.id:
        # Format 1's hooks bound each branch that was checked out, so an unbound one is new.
        return bindings.project.in_use and branch == bindings.project.branch
    named = max((event.time for event in bindings.events(branch)), default=0)
    return named > claims.latest(context.record()) // 1000
