"""The steps that warn of what a commit or a pull makes stale, and prepare its brief."""

import functools
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cm_guard.base import layout
from cm_guard.base.finding import Finding, Result
from cm_guard.contexts import upgrade, view
from cm_guard.contexts.state import State, lock
from cm_guard.git import diffs
from cm_guard.git.project import Project
from cm_guard.hooks.common import complain, project_and_settings, say
from cm_guard.hooks.fast import marks, reach, watch
from cm_guard.notes import kinds

if TYPE_CHECKING:
    from cm_guard.notes.catalog import NoteFile

_PATIENCE = 5
_MOST_SHOWN = 8
# Two steps of pre-commit ask, and git is run once.
_staged = functools.cache(diffs.staged)


def renew_brief(job: str) -> bool:
    """Renew an outdated brief while cm is loaded, so that post-commit can take the hot path."""
    project, settings = project_and_settings()
    shown = State(project.git_dir).shown
    # A handoff at the root loads only while it is tracked, which its content doesn't show.
    handoffs = layout.root_handoffs(str(project.root))
    is_staged = handoffs and project.head and not set(handoffs).isdisjoint(_staged().paths)
    if shown and (is_staged or view.is_outdated(str(project.root), str(project.common_dir), shown)):
        from cm_guard.contexts import locking, showing
        from cm_guard.store import waiting

        if waiting.is_needed(project):
            return False
        with locking.locked(project, settings, say=say, patience=locking.OF_A_HOOK) as here:
            here.renews_reviews = False
            if is_staged:
                view.outdate(here.state)
            showing.refresh_files(here)
    return False


def check_staged_change(job: str) -> bool:
    """Warn of what the staged change breaks, and tell post-commit if that is nothing."""
    project, settings = project_and_settings()
    if not project.head or project.shallow:
        return False
    upgrade.take_over(project, _PATIENCE)
    findings = []
    if _may_break(project, _staged()):
        from cm_guard.staleness import check

        findings = check.staged(project, _notes())
    _warn(findings, "cm stale --staged")
    if findings and settings.block_stale:
        say("the commit is stopped because `block_stale` is set")
        return True
    # The check is too slow to run under the lock, so the state is read again. A sandbox may
    # keep it read-only.
    with suppress(OSError), lock(project.git_dir, _PATIENCE):
        state = State(project.git_dir)
        state.harmless = ""
        if not findings:
            marks.tell_post_commit(state, project.head, _staged())
        state.save()
    return False


def _may_break(project: Project, diff: diffs.Diff) -> bool:
    try:
        if not (removals := watch.Removals(diff)):
            return False
        watched = watch.WatchList(State(project.git_dir))
    except (OSError, LookupError):
        return True
    if not watched.is_current:
        _renew(project, watched)
    return removals.weaken_any(watched.tables)


def _renew(project: Project, watched: watch.WatchList) -> None:
    """Read the notes that the list lacks. One that can't be read refers to nothing."""
    from cm_guard.notes import catalog

    places = _contexts()
    if watched.notes is None:
        watched.notes = [place.path for place in _in_project()]
        places += _in_project()
    lacking = watched.lacks([place.path for place in places])
    for path in lacking:
        watched.learn(path, {})
    if notes := list(catalog.read((place for place in places if place.path in lacking), [])):
        from cm_guard.base.content_cache import ContentCache
        from cm_guard.staleness.parsed_note import parsed
        from cm_guard.staleness.watched import table_of

        for each in parsed(notes, ContentCache(project.common_dir)):
            watched.learn(each.note.path, table_of(each.claims))
    if (project.git_dir / layout.STATE).exists():
        with suppress(OSError):
            watched.save()


def warn_of_incoming(job: str) -> bool:
    """Say what a pull, merge or rebase has just made stale."""
    project, _ = project_and_settings()
    before = project.commit("ORIG_HEAD")
    if not before or not project.head or before == project.head or project.shallow:
        return False
    with suppress(OSError):
        diff = diffs.between(before, project.head)
        has_same_notes = reach.misses(State(project.git_dir), project.head, diff.paths)
        if has_same_notes and not _may_break(project, diff):
            return False
    if notes := _notes():
        from cm_guard.staleness import check

        _warn(check.errors(project, notes, before), "cm stale")
    return False


@functools.cache
def _in_project() -> "list[NoteFile]":
    from cm_guard.notes import catalog

    return catalog.in_project(*project_and_settings())


def _contexts() -> "list[NoteFile]":
    from cm_guard.notes import catalog

    project, _ = project_and_settings()
    return [
        catalog.NoteFile(file, Path(file), "context") for file in watch.contexts(project.git_dir)
    ]


def _notes() -> list[kinds.Note]:
    from cm_guard.notes import catalog

    return list(catalog.read([*_in_project(), *_contexts()], []))


def _warn(findings: list[Finding], command: str) -> None:
    complain(Result(0, findings[:_MOST_SHOWN]))
    if len(findings) > _MOST_SHOWN:
        say(f"and {len(findings) - _MOST_SHOWN} more; see `{command}`")
