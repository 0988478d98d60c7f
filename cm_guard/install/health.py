"""Whether git reaches cm in a clone, in the words of `cm status`."""

from cm_guard.git.project import Project
from cm_guard.install import hooks, managers, scripts


def describe(project: Project) -> tuple[str, str]:
    """Return the state of the hooks, and the remedy or ""."""
    missing = managers.missing(project)
    if missing and (framework := _under_pre_commit(project, missing)):
        return framework
    if missing:
        silenced = any(hooks.is_present(project.common_dir, event) for event in missing)
        which = "" if len(missing) == len(hooks.EVENTS) else f": {', '.join(missing)}"
        state = "silenced by core.hooksPath" if silenced else "missing"
        return state + which, "cm init"
    if not scripts.runner_works(project.common_dir):
        return "they call a cm-guard that is gone", "cm init"
    return "installed", ""


def _under_pre_commit(project: Project, missing: list[str]) -> tuple[str, str] | None:
    from cm_guard.install import pre_commit

    if (rev := pre_commit.pinned(project)) is None:
        return None
    if not pre_commit.is_installed(project):
        return "in the pre-commit config, but not installed", "cm init --pre-commit"
    state = "run by the pre-commit framework" + (f", which pins `{rev}`" if rev else "")
    if "post-checkout" in missing:
        return f"{state}; a branch with an older pin is not followed", "cm init --pre-commit"
    return state, ""
