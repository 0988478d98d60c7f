"""Following the branch: which context a worktree uses, and keeping what it shows current."""

from collections.abc import Callable

from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Result
from cm_guard.contexts import generated
from cm_guard.contexts.workspace import Workspace
from cm_guard.git.project import Project
from cm_guard.store import Store

__all__ = ["Workspace", "refresh", "refresh_everywhere"]


def refresh(
    project: Project, say: Callable[[str], None] = lambda _: None, *, check_key: bool = False
) -> Result:
    """Save the contexts' edits and rewrite the generated files, if cm is in use here."""
    if "cm.project" not in project.config:
        return Result(0, [])
    with Workspace(project, say=say) as workspace:
        if check_key:
            project.check_key()
        return workspace.save_edits()


def refresh_everywhere(store: Store, say: Callable[[str], None]) -> None:
    """Rewrite the generated files of every worktree on this machine."""
    for root in generated.registered(store.home):
        try:
            if (project := Project.find(root)) and project.root == root:
                project.store_home = store.home
                with Workspace(project, say=say):
                    pass
        except (CmError, OSError) as error:
            say(f"the brief in {root} may be old: {describe(error)}")
