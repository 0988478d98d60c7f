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
from cm_guard.git.project import Project
from cm_guard.install import hooks, managers, scripts
from cm_guard.notes import catalog, entries
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note, only_notes
from cm_guard.staleness import check
from cm_guard.store import Store, edits, finished, sync, waiting
from cm_guard.store import context as stored
from cm_guard.store.context import Context
from cm_guard.store.sync import last


class Line(NamedTuple):
    topic: str
    state: str
    remedy: str = ""
    error: bool = False


def lines(workspace: Workspace, progress: Progress | None = None) -> Iterator[Line]:
    project, context = workspace.project, workspace.context
    yield Line("project", _project(workspace))
    yield Line("branch", project.branch or "detached HEAD")
    name = context.name
    if (
        context.folder.exists()
        and stored.called(context.folder.parent, name) != context
        and context.written
    ):
        name = context.full_name  # A later context has its name.
    name += " (chosen by hand)" if workspace.chosen else ""
    end = finished.over(context.record())
    yield Line("context", f"{name} ({finished.described(end)})" if end else name)
    file = f"{context_link.name_for(project.root, context.folder)}/{layout.CONTEXT}"
    if project.in_use and context.exists and not context_link.target(project.root):
        yield Line("file", f"{file} (there is no link at {layout.CONTEXT_LINK})")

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
    beside = (file.name for file in sorted(context.folder.glob("[!.]*")) if not file.is_dir())
    if strays := [name for name in beside if not layout.is_context_file(name)]:
        yield Line("edits", f"cm never saves {_few(strays)}", "write in a Markdown file")

    notes = []
    for place in catalog.all_guarded(project, workspace.settings):
        try:
            notes.append(place.read())
        except CmError as error:
            yield Line("notes", error.problem, error.fix, error=True)
    short = {str(context.file): file}
    yield _places(
        "secrets",
        lambda: [(f.path, f.line) for f in secrets_in(project, notes)],
        "cm scan --fix",
        short,
    )
    yield _places(
        "stale", lambda: check.erring_lines(project, only_notes(notes), progress), "cm stale", short
    )
    yield _sync(workspace, notes)
    if sync.remote_url(workspace.store):
        yield _last_sync(workspace.store)
    yield _hooks(workspace)


def _project(workspace: Workspace) -> str:
    """Return the name that `cm init --project` takes, and this clone's own if that is another."""
    label = workspace.label
    name = (
        membership.handle(workspace.store, workspace.folder) if workspace.folder.is_dir() else label
    )
    return name if name == label else f"{name} (here called {label})"


def _few(names: Sequence[str]) -> str:
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if len(names) > 2 else "")


def _places(
    topic: str,
    find: Callable[[], Sequence[tuple[str, int | None]]],
    remedy: str,
    short: dict[str, str],
) -> Line:
    try:
        found = find()
    except CmError as error:
        return Line(topic, f"not checked: {error.problem}", error.fix)
    places = list(dict.fromkeys(f"{short.get(path, path)}:{line}" for path, line in found))
    return Line(topic, _few(places), remedy, error=True) if places else Line(topic, "none")


def _sync(workspace: Workspace, notes: list[Note]) -> Line:
    rivals = [
        Context(note.file.parent).name if note.kind == "context" else note.path
        for note in only_notes(notes)
        if entries.labelled_lines(Document(note.text))
    ]
    if rivals:
        remedy = "delete one of each `[sync conflict` pair, then cm save"
        return Line("sync", f"conflict in {_few(rivals)}", remedy, error=True)
    if not sync.remote_url(workspace.store):
        return Line("sync", "no remote, so the notes are on this machine only")
    if count := sync.unpushed(workspace.store):
        return Line("sync", f"unpushed saves: {count}", "cm sync")
    return Line("sync", "all pushed")


def _last_sync(store: Store) -> Line:
    outcome = last.read(store)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(outcome.time)) if outcome else "unknown"
    if (store.home / layout.AUTO_SYNC).exists():
        when += " (syncs at each push and pull)"
    if outcome and outcome.problem:
        return Line("last sync", f"{when}, failed: {outcome.problem}", "cm sync")
    return Line("last sync", when)


def _hooks(workspace: Workspace) -> Line:
    project = workspace.project
    missing = managers.missing(project)
    if missing and _is_in_pre_commit(project):
        if managers.framework_installed(project):
            return Line("hooks", "run by the pre-commit framework")
        return Line("hooks", "in the pre-commit config, but not installed", "cm init --pre-commit")
    if missing:
        silenced = any(hooks.is_present(project.common_dir, event) for event in missing)
        which = "" if len(missing) == len(hooks.EVENTS) else f": {', '.join(missing)}"
        state = "silenced by core.hooksPath" if silenced else "missing"
        return Line("hooks", state + which, "cm init")
    if not scripts.runner_works(project.common_dir):
        return Line("hooks", "they call a cm-guard that is gone", "cm init")
    return Line("hooks", "installed")


def _is_in_pre_commit(project: Project) -> bool:
    from cm_guard.install import pre_commit

    return pre_commit.configured(project)
