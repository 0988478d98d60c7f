"""After a sync: a fetched branch that was written in learns which context was its own all along."""

from contextlib import suppress

from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.base.rows import Rows
from cm_guard.contexts import choosing, same_work
from cm_guard.contexts.binding import Bindings
from cm_guard.git import reflog
from cm_guard.notes import origins
from cm_guard.notes.document import Document, Item
from cm_guard.store import Store, claims, disk, joining, saving
from cm_guard.store import context as stored
from cm_guard.store.claims import Claim
from cm_guard.store.context import Context


def rebind(store: Store, bindings: Bindings, remarks: list[str]) -> None:
    known = stored.records(bindings.folder)
    for branch in bindings.branches:
        context, name = bindings.bound(branch), stored.safe_name(branch)
        if not context or not context.written:
            continue
        others = {c: r for c, r in known.items() if c != context and c.id and _claim(r, name)}
        if others and choosing.is_fetched(bindings, branch):
            with suppress(Refused, CmError), store.locked():
                if context.id:
                    _join_unpushed(store, bindings, branch, context, others)
                else:
                    remarks += _leave_format_1(store, bindings, branch, context, others)


def _claim(record: Rows, name: str) -> Claim | None:
    return next((claim for claim in claims.of(record) if claim.name == name), None)


def _join_unpushed(
    store: Store, bindings: Bindings, branch: str, context: Context, others: dict[Context, Rows]
) -> None:
    """The records alone join no context whose push they lack. This clone's commits may."""
    _, other = same_work.find(bindings, branch, context, context.record(), others)
    if other and (other := other.followed()) != context:
        joining.contexts(store, context, other)


def _leave_format_1(
    store: Store, bindings: Bindings, branch: str, old: Context, others: dict[Context, Rows]
) -> list[str]:
    """Version 0.1 gave a branch the context of its name, though that may have been a dead one's."""
    project, name = bindings.project, stored.safe_name(branch)
    fetched_at = reflog.named_at(project, branch)
    if not fetched_at or same_work.is_default(project, branch):
        return []
    record = claims.adding(Rows(), Claim(name, claims.FETCHED, fetched_at))
    _, own = same_work.find(bindings, branch, old, record, others)
    if not own:
        return []
    saving.save(store, old, "edited", project.commit(f"refs/heads/{branch}"))
    table, tips = old.origins(), reflog.tips(project, branch)
    since = {id for id, at in table.items() if at.time >= fetched_at // 1000 and at.commit in tips}
    note = old.document()
    items = [item for s in note.sections for item in note.items_in(note.content(s))]
    lines = {item: _ids(note, item) for item in items}
    late = [item for item in items if lines[item] & since]
    earlier = [item for item in items if item not in late]
    if not earlier:
        joining.contexts(store, old, own)
        return []
    commits = {table[id].commit for item in earlier for id in lines[item] if id in table}
    ours = same_work.own_commits(project, f"refs/heads/{branch}")
    if any(ours & same_work.own_commits(project, commit) for commit in commits):
        return []  # The earlier lines are about this branch's commits too.
    if late:
        theirs = {layout.CONTEXT: note.without(earlier).text, layout.ORIGINS: origins.table(table)}
        _move_lines(store, old, own, theirs, {item.text for item in late})
    bindings.bind(branch, own)
    return [
        f"version 0.1 gave {name} the context of an earlier branch; what you wrote in it has moved "
        f"to the branch's own, and `cm switch {old.full_name}` shows the rest"
    ]


def _ids(note: Document, item: Item) -> set[str]:
    return {origins.line_id(line) for line in note.lines[item.start : item.end] if line.strip()}


def _move_lines(
    store: Store, old: Context, own: Context, theirs: disk.Texts, late: set[str]
) -> None:
    def without_them(texts: disk.Texts) -> disk.Texts:
        note = Document(texts[layout.CONTEXT])
        moved = (item for item in note.all_items() if item.text in late)
        return texts | {layout.CONTEXT: note.without(moved).text}

    def with_them(texts: disk.Texts) -> disk.Texts:
        return joining.united_texts(texts, theirs, past={})

    saving.save(store, own, "took in what was saved elsewhere", None, with_them)
    saving.save(store, old, "gave up a later branch's lines", None, without_them)
