"""The ordinary path of the hooks. They stop git only for a secret or a note they can't read."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path

from cm_guard.base import layout
from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Finding, Result
from cm_guard.contexts import upgrade, view
from cm_guard.contexts.state import Record, State, lock
from cm_guard.git import quick
from cm_guard.git.project import Project
from cm_guard.hooks import gate
from cm_guard.hooks.common import complain, project_and_settings, say
from cm_guard.hooks.fast import reach, watch
from cm_guard.notes import kinds

# Python itself exits 1 and 2, and the shim must tell a refusal from a broken install.
REFUSED = 3
_PATIENCE = 5
_MOST_SHOWN = 8


def run(job: str) -> int:
    sys.stderr.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    if job not in _JOBS:
        say(f"there is no hook job `{job}`; the jobs are {', '.join(_JOBS)}")
        return 2
    refused = False
    for step in _JOBS[job]:
        try:
            refused = step(job) or refused
        except ImportError as error:
            print(f"cm: a part of cm-guard is missing ({error.name})", file=sys.stderr)
            return REFUSED if refused else 1
        except Exception as error:
            known = isinstance(error, CmError | OSError)
            say(describe(error) if known else f"{job} failed ({error!r}); please report this")
            refused = refused or step in gate.STEPS
    return REFUSED if refused else 0


def _follow(job: str) -> bool:
    from cm_guard.contexts import refresh
    from cm_guard.contexts.workspace import Workspace

    project, settings = project_and_settings()

    def carry_marks_over(here: Workspace) -> None:
        here.renews_reviews = job not in ("post-commit", "post-checkout")
        if job == "post-commit" and project.head:
            reach.carry_over(here.state, project.head)
            watch.carry_marks_over(here.state, project.head)

    arrived = job == "post-checkout"
    if complain(refresh.follow(project, settings, say, arrived=arrived, before=carry_marks_over)):
        say("that edit is not saved, and stays on disk as it is")
    return False


def _renew_brief(job: str) -> bool:
    """Renew an outdated brief while cm is loaded, so that post-commit can take the hot path."""
    project, settings = project_and_settings()
    shown = State(project.git_dir).shown
    if shown and view.is_outdated(str(project.root), str(project.common_dir), shown):
        from cm_guard.contexts import refresh, workspace

        with workspace.locked(project, settings, say=say, patience=workspace.OF_A_HOOK) as here:
            here.renews_reviews = False
            refresh.refresh_files(here)
    return False


def _check_staged_change(job: str) -> bool:
    """Warn of what the staged change breaks, and tell post-commit if that is nothing."""
    project, settings = project_and_settings()
    if not project.head or project.shallow:
        return False
    upgrade.take_over(project, _PATIENCE)
    earlier = State(project.git_dir)
    findings = []
    try:
        staged = quick.staged_paths()
        may_break = _may_break(project, earlier, staged)
    except OSError:
        staged, may_break = None, True
    if may_break:
        from cm_guard.staleness import check

        findings = check.staged(project, _notes())
    _warn(findings, "cm stale --staged")
    if findings and settings.block_stale:
        say("the commit is stopped because `block_stale` is set")
        return True
    # The check is too slow to run under the lock, so the state is read again.
    with lock(project.git_dir, _PATIENCE):
        state = State(project.git_dir)
        state.watch = earlier.watch
        is_marked = findings or staged is None or watch.adds_a_cited_file(state, staged)
        state.harmless = "" if is_marked else watch.commit_being_made(project.head)
        state.save()
    return False


def _may_break(project: Project, state: State, staged: list[tuple[str, str]]) -> bool:
    if not (removed := watch.removed_words(staged)):
        return False
    if not watch.is_current(state):
        from cm_guard.staleness import check

        notes = _notes()
        words = check.watched(project, notes)
        watch.remember(state, [note.path for note in notes], words)
    return watch.cites_any(state, removed)


def _warn_of_incoming(job: str) -> bool:
    """Say what a pull, merge or rebase has just made stale."""
    project, _ = project_and_settings()
    before = project.commit("ORIG_HEAD")
    if before and before != project.head and not project.shallow and (notes := _notes()):
        from cm_guard.staleness import check

        _warn(check.errors(project, notes, before), "cm stale")
    return False


@functools.cache
def _notes() -> list[kinds.Note]:
    """Return the project's notes and the context in use."""
    from cm_guard.notes import catalog

    project, settings = project_and_settings()
    places = catalog.in_project(project, settings)
    record = Record(project.git_dir)
    if record.context and record.context.startswith(record.project):
        file = Path(record.context, layout.CONTEXT)
        places.append(catalog.NoteFile(str(file), file, "context"))
    return list(catalog.read(places, []))


def _warn(findings: list[Finding], command: str) -> None:
    complain(Result(0, findings[:_MOST_SHOWN]))
    if len(findings) > _MOST_SHOWN:
        say(f"and {len(findings) - _MOST_SHOWN} more; see `{command}`")


# Each step is given the job's name, and returns whether git must stop.
_JOBS: dict[str, tuple[Callable[[str], bool], ...]] = {
    "post-checkout": (_follow,),
    "pre-commit": (gate.scan_staged, _check_staged_change, _renew_brief),
    "pre-merge-commit": (gate.scan_staged,),
    "pre-push": (gate.scan_pushed,),
    "post-commit": (_follow,),
    "post-merge": (_follow, _warn_of_incoming),
    "post-rewrite": (_follow, _warn_of_incoming),
    # The two halves of pre-commit, which the pre-commit framework runs apart.
    "secrets": (gate.scan_staged,),
    "stale": (gate.learn, _check_staged_change),
    "store-pre-commit": (gate.scan_store_commit,),
    "store-pre-push": (gate.scan_store_push,),
}
