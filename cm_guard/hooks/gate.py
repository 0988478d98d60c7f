"""The steps that keep a secret from being committed or pushed."""

import os
import sys

from cm_guard.git.project import Project
from cm_guard.hooks.common import complain, project_and_settings
from cm_guard.notes import kinds


def scan_staged(job: str) -> bool:
    from cm_guard.secrets import scan

    return complain(scan.staged(*project_and_settings()))


def scan_pushed(job: str) -> bool:
    """Catch what skipped pre-commit, as a cherry-pick or a resolved rebase does."""
    from cm_guard.git import pushes
    from cm_guard.secrets import scan

    project, settings = project_and_settings()
    # The pre-commit framework keeps git's input to itself, and names what is pushed.
    pushed = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    lines = f"{pushed} {pushed} - 0" if pushed else sys.stdin.read()
    if not (revisions := pushes.outgoing(project, lines)):
        return False
    is_note = kinds.selector(settings.notes)
    found = scan.history(project.git, [*revisions, "--remotes"], is_note, messages=False)
    fix = "take it out of that commit (`git rebase -i`); if it is no secret, `git push --no-verify`"
    return complain(found._replace(findings=[f._replace(fix=fix) for f in found.findings]))


def scan_store_commit(job: str) -> bool:
    from cm_guard.store.sync import guard

    return complain(guard.staged(Project.require()))


def scan_store_push(job: str) -> bool:
    from cm_guard.store.sync import guard

    return complain(guard.pushed(Project.require(), sys.stdin.read()))


# If one of these fails, nothing was checked, so git stops.
STEPS = (scan_staged, scan_pushed, scan_store_commit, scan_store_push)
