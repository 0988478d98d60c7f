"""Which contexts' branches this clone has pushed, as the remote's reflogs tell afterwards."""

from collections import defaultdict

from cm_guard.base.rows import Rows
from cm_guard.contexts.binding import Bindings
from cm_guard.git import reflog
from cm_guard.store import claims
from cm_guard.store.context import Context


def noted(bindings: Bindings, records: dict[Context, Rows]) -> dict[Context, Rows]:
    """Return those of the records that don't know of a push yet, as they should be."""
    made: dict[str, list[tuple[int, Context]]] = defaultdict(list)
    for context, record in records.items():
        if record.one("clone") == bindings.project.clone_id or bindings.branch_of(context):
            for claim in claims.of(record):
                made[claim.name].append((claim.since, context))
    found: dict[Context, Rows] = {}
    for name, namesakes in made.items():
        if pushed := _last_pushed(bindings, name, sorted(namesakes)):
            record = found.get(pushed, records[pushed])
            found[pushed] = claims.as_pushed(record, name)
    return {context: record for context, record in found.items() if record != records[context]}


def _last_pushed(
    bindings: Bindings, name: str, namesakes: list[tuple[int, Context]]
) -> Context | None:
    """Return the context whose branch had this name at its last push."""
    project = bindings.project
    if not (second := reflog.last_push(project, name)):
        return None
    earlier = [(since // 1000, context) for since, context in namesakes if since // 1000 <= second]
    for since, context in reversed(earlier):
        if since < second or len(earlier) == 1:
            return context
        # A reflog counts in seconds, so within one the commit decides.
        branch = bindings.branch_of(context)
        commits = {origin.commit for origin in context.origins().values()}
        tip = branch and project.commit(f"refs/heads/{branch}")
        if project.commit(f"refs/remotes/origin/{name}") in {tip, *commits}:
            return context
    return None
