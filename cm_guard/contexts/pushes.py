"""Which contexts' branches this clone has pushed, as the remote's reflogs tell afterwards."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from cm_guard.base.rows import Rows
from cm_guard.contexts.binding import Bindings
from cm_guard.git import reflog
from cm_guard.store import claims
from cm_guard.store.claims import Claim
from cm_guard.store.context import Context, safe_name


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


def between_renames(bindings: Bindings, branch: str) -> Iterator[Claim]:
    """Yield a claim for each name that a branch got, was pushed under and lost, unseen by cm."""
    for got, lost in pairwise(bindings.renames(branch)):
        push = reflog.last_push(bindings.project, got.target)
        if push and got.time <= push // 1000 <= lost.time:
            yield Claim(safe_name(got.target), claims.PUSHED, got.time * 1000 + 999)


def _last_pushed(
    bindings: Bindings, name: str, namesakes: list[tuple[int, Context]]
) -> Context | None:
    """Return the context whose branch had this name at its last push."""
    if not (push := reflog.last_push(bindings.project, name)):
        return None
    for since, context in reversed(namesakes):
        is_rough = claims.is_to_the_second(since) or claims.is_to_the_second(push)
        if is_rough and since // 1000 == push // 1000:
            if len(namesakes) == 1 or _is_at_remote(bindings, name, context):
                return context
        elif since <= push:
            return context
    return None


def _is_at_remote(bindings: Bindings, name: str, context: Context) -> bool:
    project, branch = bindings.project, bindings.branch_of(context)
    commits = {origin.commit for origin in context.origins().values()}
    tip = branch and project.commit(f"refs/heads/{branch}")
    return project.commit(f"refs/remotes/origin/{name}") in {tip, *commits}
