"""The rows of `cm list`."""

from typing import NamedTuple

from cm_guard.notes.document import Document
from cm_guard.store import Store, finished
from cm_guard.store import context as stored
from cm_guard.store.context import Context


class Row(NamedTuple):
    name: str
    project: str
    branch: str
    updated: int
    status: str


def listing(
    store: Store, project_key: str = "*", in_use: Context | None = None, *, done: bool = False
) -> dict[Context, Row]:
    """Return the open contexts that someone wrote in, or the `done` ones, the latest first."""
    rows: dict[Context, Row] = {}
    for folder in store.contexts.glob(project_key):
        over = finished.those_over(folder)
        every = stored.of_project(folder)
        if in_use and in_use.folder.parent == folder:
            # In a sandbox, this one has the saves that wait.
            every = [in_use, *(c for c in every if c.folder.name != in_use.folder.name)]
        open_ones = [c for c in every if c.folder.name not in over]
        done_ones = [c for c in every if c.folder.name in over]
        listed = [c for c in (done_ones if done else open_ones) if c.written]
        handles = _handles(listed, open_ones if done else done_ones, over)
        project = stored.project_name(folder)
        rows |= {context: _row(context, handles[context], project) for context in listed}
    return dict(sorted(rows.items(), key=lambda pair: -pair[1].updated))


def _handles(
    listed: list[Context], unlisted: list[Context], over: dict[str, finished.Entry]
) -> dict[Context, str]:
    """A name stands for its latest context, whether that is listed or not."""
    names = {context.name for context in listed} if unlisted else set()
    # The index spares reading each finished context for its name.
    namesakes = (c for c in unlisted if over.get(c.folder.name, c).name in names)
    return stored.handles([*listed, *(c for c in namesakes if c.written)])


def _row(context: Context, name: str, project: str) -> Row:
    note = Document(context.peek())
    # A hand edit leaves `updated:` alone, but each save dates its new lines.
    table = context.origins()
    updated = max((o.time for o in table.values()), default=int(context.file.stat().st_mtime))
    record = context.record()
    status = finished.described(end) if (end := finished.over(record)) else note.field("status")
    return Row(name, project, record.one("branch"), updated, status)
