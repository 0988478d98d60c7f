"""The ordinary path of the hooks. They stop git only for a secret or a note they can't read."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from cm_guard.base.errors import CmError, describe
from cm_guard.hooks.common import complain, project_and_settings, say
from cm_guard.hooks.fast import PAST_THE_GATE

# Python itself exits 1 and 2, and the shim must tell a refusal from a broken install.
REFUSED = 3
# These run most often, and load none of the checks.
_FOLLOWING = ("post-checkout", "post-commit")
# Each step is given the job's name, and returns whether git must stop.
_Step = Callable[[str], bool]


def run(job: str) -> int:
    steps, guards = _steps(job)
    if not steps:
        return 2
    refused = False
    for step in steps:
        try:
            refused = step(job) or refused
        except ImportError as error:
            print(f"cm: a part of cm-guard is missing ({error.name})", file=sys.stderr)
            return REFUSED if refused else 1
        except Exception as error:
            known = isinstance(error, CmError | OSError)
            say(describe(error) if known else f"{job} failed ({error!r}); please report this")
            refused = refused or step in guards
    if refused:
        say(f"the {'push' if job.endswith('push') else 'commit'} is refused, for the reason above")
    else:
        with suppress(CmError, OSError, ImportError):  # The steps have said what is wrong.
            from cm_guard.hooks import auto_sync

            auto_sync.after(job)
    return REFUSED if refused else 0


def _follow(job: str) -> bool:
    from cm_guard.contexts import refresh
    from cm_guard.contexts.workspace import Workspace

    project, settings = project_and_settings()

    def carry_marks_over(here: Workspace) -> None:
        here.renews_reviews = job not in _FOLLOWING
        here.after_a_merge = job == "post-merge"
        if job == "post-commit" and project.head:
            from cm_guard.hooks.fast import marks, reach

            reach.carry_over(here.state, project.head)
            marks.carry_over(here.state, project.head)

    arrived = job == "post-checkout"
    if complain(refresh.follow(project, settings, say, arrived=arrived, before=carry_marks_over)):
        say("that edit is not saved, and stays on disk as it is")
    return False


def _steps(job: str) -> tuple[Sequence[_Step], Sequence[_Step]]:
    """Return a job's steps, and those steps that stop git if they fail."""
    if job in _FOLLOWING:
        return [_follow], []
    from cm_guard.hooks import gate, staleness

    jobs: dict[str, list[_Step]] = {
        "pre-commit": [gate.scan_staged, staleness.check_staged_change, staleness.renew_brief],
        PAST_THE_GATE: [staleness.check_staged_change, staleness.renew_brief],
        "pre-merge-commit": [gate.scan_staged],
        "pre-push": [gate.scan_pushed],
        "post-merge": [_follow, staleness.warn_of_incoming],
        "post-rewrite": [_follow, staleness.warn_of_incoming],
        # The two halves of pre-commit, which the pre-commit framework runs apart.
        "secrets": [gate.scan_staged],
        "stale": [gate.learn, staleness.check_staged_change],
        "store-pre-commit": [gate.scan_store_commit],
        "store-pre-push": [gate.scan_store_push],
    }
    if job not in jobs:
        say(f"there is no hook job `{job}`; the jobs are {', '.join([*_FOLLOWING, *jobs])}")
    return jobs.get(job, []), gate.STEPS
