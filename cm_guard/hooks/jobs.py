"""The ordinary path of the hooks. They stop git only for a secret or a note they can't read."""

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path

from cm_guard.base import atomic, cache, config, layout
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Finding, Result
from cm_guard.contexts import view
from cm_guard.git import quick
from cm_guard.git.project import Project
from cm_guard.hooks.fast import watch
from cm_guard.notes import kinds

# Python itself exits 1 and 2, and the shim must tell a refusal from a broken install.
REFUSED = 3
_PATIENCE = 5
_MOST_SHOWN = 8


def run(job: str) -> int:
    sys.stderr.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    if job not in _JOBS:
        _say(f"there is no hook job `{job}`; the jobs are {', '.join(_JOBS)}")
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
            _say(describe(error) if known else f"{job} failed ({error!r}); please report this")
            refused = refused or step in (_secrets, _push, _store_commit, _store_push)
    return REFUSED if refused else 0


def _say(message: str) -> None:
    from cm_guard import reports

    print(reports.remark(message), file=sys.stderr)


def _complain(result: Result) -> bool:
    if result.findings or result.unchecked:
        from cm_guard import reports

        sys.stderr.write(reports.complaint(result))
    return result.exit_code != 0


@functools.cache
def _here() -> tuple[Project, Settings]:
    project = Project.require()
    try:
        settings = config.load(project.root)
        kinds.selector(settings.notes)
    except CmError as error:
        _say(f"{error}. Until then cm uses its defaults")
        return project, Settings()
    return project, settings


def _follow(job: str) -> bool:
    from cm_guard.contexts.workspace import Workspace

    project, settings = _here()
    with Workspace(project, settings, say=_say, patience=_PATIENCE) as workspace:
        workspace.arrived = job == "post-checkout"
        if job == "post-commit" and project.head and "shown" in workspace.state:
            watch.carry_over(workspace.state, project.head)
            if watch.follows_root(workspace.state):
                project.check_key()
        try:
            saved = workspace.save_edits(before_head_moved=True)
        except (CmError, OSError) as error:
            saved = Result(0, [], [describe(error)])
        if _complain(saved):
            _say("that edit is not saved, and stays on disk as it is")
    return False


def _prepare(job: str) -> bool:
    """Renew an outdated brief while cm is loaded, so that post-commit can take the hot path."""
    project, settings = _here()
    shown = cache.load(project.git_dir / layout.STATE).get("shown")
    if shown and view.is_outdated(str(project.root), str(project.common_dir), shown):
        from cm_guard.contexts.workspace import Workspace

        with Workspace(project, settings, say=_say, patience=_PATIENCE):
            pass
    return False


def _secrets(job: str) -> bool:
    from cm_guard.secrets import scan

    return _complain(scan.staged(*_here()))


def _push(job: str) -> bool:
    """Catch what skipped pre-commit, as a cherry-pick or a resolved rebase does."""
    from cm_guard.git import pushes
    from cm_guard.secrets import scan

    project, settings = _here()
    # The pre-commit framework keeps git's input to itself, and names what is pushed.
    pushed = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    lines = f"{pushed} {pushed} - 0" if pushed else sys.stdin.read()
    if not (revisions := pushes.outgoing(project, lines)):
        return False
    is_note = kinds.selector(settings.notes)
    found = scan.history(project.git, [*revisions, "--remotes"], is_note, messages=False)
    fix = "take it out of that commit (`git rebase -i`); if it is no secret, `git push --no-verify`"
    return _complain(found._replace(findings=[f._replace(fix=fix) for f in found.findings]))


def _breakage(job: str) -> bool:
    """Warn of what the staged change breaks, and leave word for the hot path."""
    project, settings = _here()
    if not project.head or project.shallow:
        return False
    state_file = project.git_dir / layout.STATE
    known = cache.load(state_file)
    learnt: view.State = {"watch": known["watch"]} if "watch" in known else {}
    findings = []
    if _may_break(project, settings, learnt):
        from cm_guard.staleness import check

        findings = check.staged(project, _notes(project, settings))
    watch.call_quiet(learnt, None if findings else project.head)
    with atomic.Lock(project.git_dir / layout.STATE_LOCK, _PATIENCE):
        cache.dump(state_file, cache.load(state_file) | learnt)
    _warn(findings, "cm stale --staged")
    if findings and settings.block_stale:
        _say("the commit is stopped because `block_stale` is set")
        return True
    return False


def _may_break(project: Project, settings: Settings, state: "view.State") -> bool:
    try:
        removed = watch.removed_words(quick.staged_paths())
    except OSError:
        return True
    try:
        return bool(removed) and not removed.isdisjoint(watch.cited(state))
    except LookupError:
        from cm_guard.staleness import prefilter

        notes = _notes(project, settings)
        words = {word for note in notes for word in prefilter.watched(note.text)}
        watch.remember(state, [note.path for note in notes], words)
        return any(word.encode() in removed for word in words)


def _arrivals(job: str) -> bool:
    """Say what a pull, merge or rebase has just made stale."""
    project, settings = _here()
    before = project.commit("ORIG_HEAD")
    if (
        before
        and before != project.head
        and not project.shallow
        and (notes := _notes(project, settings))
    ):
        from cm_guard.staleness import check

        _warn(check.errors(project, notes, before), "cm stale")
    return False


def _notes(project: Project, settings: Settings) -> list[kinds.Note]:
    """Return the project's notes and the context in use."""
    from cm_guard.notes import catalog

    places = catalog.in_project(project, settings)
    shown = cache.load(project.git_dir / layout.STATE).get("shown")
    if shown and shown["context"].startswith(shown["project"]):
        file = Path(shown["context"], layout.CONTEXT)
        places.append(catalog.Place(str(file), file, "context"))
    return list(catalog.read(places, []))


def _warn(findings: list[Finding], command: str) -> None:
    _complain(Result(0, findings[:_MOST_SHOWN]))
    if len(findings) > _MOST_SHOWN:
        _say(f"and {len(findings) - _MOST_SHOWN} more; see `{command}`")


def _store_commit(job: str) -> bool:
    from cm_guard.store.sync import guard

    return _complain(guard.staged(Project.require()))


def _store_push(job: str) -> bool:
    from cm_guard.store.sync import guard

    return _complain(guard.pushed(Project.require(), sys.stdin.read()))


_JOBS: dict[str, tuple[Callable[[str], bool], ...]] = {
    "post-checkout": (_follow,),
    "pre-commit": (_secrets, _breakage, _prepare),
    "pre-merge-commit": (_secrets,),
    "pre-push": (_push,),
    "post-commit": (_follow,),
    "post-merge": (_follow, _arrivals),
    "post-rewrite": (_follow, _arrivals),
    # The two halves of pre-commit, which the pre-commit framework runs apart.
    "secrets": (_secrets,),
    "stale": (_breakage,),
    "store-pre-commit": (_store_commit,),
    "store-pre-push": (_store_push,),
}
