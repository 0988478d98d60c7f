"""Keeping the agents' settings wired. Most refreshes find them unchanged, and load no more."""

from cm_guard import agents
from cm_guard.base import cache
from cm_guard.git.project import Project


def renew_settings(project: Project, remarks: list[str]) -> list[str]:
    """Put cm into the wired agents' settings where this worktree lacks it, and notice edits.

    Return the files that hold the user's settings and only change when someone edits them.
    """
    if not agents.wired(project):
        return []
    checked = cache.load(project.git_dir / agents.CHECKED)
    if checked != agents.checked_now(project, checked.get("files", []), checked.get("shared", [])):
        from cm_guard.agents import wiring

        remarks += wiring.catch_up(project)
        checked = cache.load(project.git_dir / agents.CHECKED)
    return [f"{project.root}/{path}" for path in checked.get("files", [])]
