"""Is all well? Each thing that could be wrong, with its remedy."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cm_guard.base import context_link, layout
from cm_guard.base.errors import CmError
from cm_guard.base.progress import Progress
from cm_guard.check import secrets_in
from cm_guard.contexts import membership
from cm_guard.contexts.workspace import Workspace
from cm_guard.install import health
from cm_guard.notes import catalog, entries
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note, only_notes
from cm_guard.staleness import check
from cm_guard.store import Store, edits, finished, sync, waiting
from cm_guard.store import context as stored
from cm_guard.store.context import Context
from cm_guard.store.sync import last

# A note's path, and a line of it.
_Place = tuple[str, int | None]


class Line(NamedTuple):
    topic: str
    state: str
    remedy: str = ""
    error: bool = False


def lines(workspace: Workspace, progress: Progress | None = None) -> Iterator[Line]:
    project, context = workspace.project, workspace.context
    yield Line("project", _project(workspace))
    yield Line("branch", project.branch or "detached HEAD")
    yield Line("context", _context(workspace))
    file = f"{context_link.name_for(project.root, context.folder)}/{layout.CONTEXT}"
    if project.in_use and context.exists and not context_link.target(project.root):
        yield Line("file", f"{file} (there is no link at {layout.CONTEXT_LINK})")

    notes = []
    for place in catalog.all_guarded(project, workspace.settings):
        try:
            notes.append(place.read())
        except CmError as error:
            yield Line("notes", error.problem, error.fix, error=True)

    def places(well: Line, remedy: str, find: Callable[[], Sequence[_Place]]) -> Line:
        try:
            found = find()
        except CmError as error:
            return Line(well.topic, f"not checked: {error.problem}", error.fix)
        named = (f"{file if path == str(context.file) else path}:{line}" for path, line in found)
        return (
            Line(well.topic, _few(list(dict.fromkeys(named))), remedy, error=True)
            if found
            else well
        )

    # A secret comes first, since no save gets past it.
    yield places(
        Line("secrets", "none"),
        "cm scan --fix",
        lambda: [(finding.path, finding.line) for finding in secrets_in(project, notes)],
    )
    yield from _edits(workspace)
    yield places(
        Line("stale", "no errors (`cm stale` also lists lines to review)"),
        "cm stale",
        lambda: check.erring_lines(project, only_notes(notes), progress),
    )
    yield from _sync(workspace.store, notes)
    yield Line("hooks", *health.describe(project))


def _context(workspace: Workspace) -> str:
    context = workspace.context
    is_superseded = (
        context.written and stored.called(context.folder.parent, context.name) != context
    )
    name = context.full_name if is_superseded else context.name
    name += " (chosen by hand)" if workspace.chosen else ""
    end = finished.over(context.record())
    return f"{name} ({finished.described(end)})" if end else name


def _edits(workspace: Workspace) -> Iterator[Line]:
    project = workspace.project
    unsaved = edits.unsaved(workspace.store, workspace.folder)
    if edited := [context.name for context in unsaved if context.written or context.holds_rules]:
        yield Line("edits", f"unsaved in {_few(edited)}", "cm save --all")
    if deleted := [c.name for c in unsaved if not c.written and not c.holds_rules]:
        yield Line("edits", f"{_few(deleted)} deleted", "cm log, then cm restore REV, to undo")
    trees = [project, *waiting.other_worktrees(project)]
    counts = {tree.root: len(saves) for tree in trees if (saves := waiting.saves(tree))}
    for root, count in counts.items():
        folder = layout.WAITING if root == project.root else root / layout.WAITING
        yield Line("edits", f"saves that wait in {folder} for a hook outside: {count}")
    if not counts and not unsaved:
        yield Line("edits", "all saved")
    files = sorted(workspace.context.folder.glob("[!.]*"))
    if strays := [f.name for f in files if not f.is_dir() and not layout.is_context_file(f.name)]:
        yield Line("edits", f"cm never saves {_few(strays)}", "write in a Markdown file")


def _project(workspace: Workspace) -> str:
    """Return the name that `cm init --project` takes, and this clone's own if that is another."""
    label = workspace.label
    name = (
        membership.handle(workspace.store, workspace.folder) if workspace.folder.is_dir() else label
    )
    return name if name == label else f"{name} (here called {label})"


def _few(names: Sequence[str]) -> str:
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if len(names) > 2 else "")


def _sync(store: Store, notes: list[Note]) -> Iterator[Line]:
    rivals = [
        Context(note.file.parent).name if note.kind == "context" else note.path
        for note in only_notes(notes)
        if entries.labelled_lines(Document(note.text))
    ]
    has_remote = sync.remote_url(store)
    if rivals:
        remedy = "delete one of each `[sync conflict` pair, then cm save"
        yield Line("sync", f"conflict in {_few(rivals)}", remedy, error=True)
    elif not has_remote:
        yield Line("sync", "no remote, so the notes are on this machine only")
    elif count := sync.unpushed(store):
        yield Line("sync", f"unpushed saves: {count}", "cm sync")
    else:
        yield Line("sync", "all pushed")
    if has_remote and not rivals:
        yield _last_sync(store)


def _last_sync(store: Store) -> Line:
    outcome = last.read(store)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(outcome.time)) if outcome else "unknown"
    if (store.home / layout.AUTO_SYNC).exists():
        when += " (syncs at each push and pull)"
    if outcome and outcome.problem:
        return Line("last sync", f"{when}, failed: {outcome.problem}", "cm sync")
    return Line("last sync", when)
