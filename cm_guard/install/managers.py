"""Choosing how git reaches cm in a project that may already have a hook manager."""

import os

from cm_guard.base import cache
from cm_guard.git.project import Project
from cm_guard.install import config_hooks, hooks, scripts

_RUNNER = '"$(git rev-parse --git-common-dir)/cm/run"'


def connect(project: Project) -> list[str]:
    """Have git call cm, changing no tracked or global file. Return what to tell the user."""
    scripts.write_runner(project.common_dir)
    config_hooks.add(project.git, {event: event for event in hooks.EVENTS})
    own_folder, lefthook = _own_folder(project), _lefthook_files(project)
    if (not own_folder or lefthook) and config_hooks.are_supported(project.git):
        return ["hooks are installed in git's configuration, beside the ones you have"]
    if not own_folder:
        if not (absent := missing(project)):
            return ["your hooks already call cm"]
        folder = _folder(project)
        return [
            "hooks are NOT installed: they live in a folder that cm doesn't change. "
            "Add each line to its file, which must be an executable shell script:",
            *(f"  {folder}/{event}: {_line(event)}" for event in absent),
        ]
    for event in hooks.EVENTS:
        if not _named_by_lefthook(project, event):
            hooks.add(project.common_dir, event, event)
    if lefthook and not all(_named_by_lefthook(project, event) for event in hooks.EVENTS):
        return [
            "hooks are installed, but `lefthook install` replaces them. "
            "To keep them, add these lines to lefthook-local.yml:",
            *(f"  {line}" for line in map(_lefthook_line, hooks.EVENTS)),
        ]
    return ["hooks are installed"]


def connect_checkouts(project: Project) -> None:
    """Leave all to pre-commit but checkouts: the branch may pin another cm-guard, or none."""
    disconnect(project)
    scripts.write_runner(project.common_dir)
    config_hooks.add(project.git, {"post-checkout": "post-checkout"})
    if _own_folder(project):
        hooks.add(project.common_dir, "post-checkout", "post-checkout")


def disconnect(project: Project) -> None:
    hooks.remove_all(project.common_dir)
    config_hooks.remove(project.git)


def missing(project: Project) -> list[str]:
    """Return the events at which git would not reach cm."""
    own_folder, folder = _own_folder(project), project.root / _folder(project)
    by_config = config_hooks.running(project)

    def reached(event: str) -> bool:
        if event in by_config:
            return True
        if own_folder and hooks.is_present(project.common_dir, event):
            return True
        script = cache.content((folder / event).resolve())
        by_lefthook = b"lefthook" in script and _named_by_lefthook(project, event)
        return by_lefthook or (b"/cm/run" in script and not hooks.is_ours(folder / event))

    return [event for event in hooks.EVENTS if not reached(event)]


def _own_folder(project: Project) -> bool:
    """Return whether git runs the hooks in its own directory, which is ours to change."""
    return (project.root / _in_use(project)).resolve() == project.common_dir / "hooks"


def _folder(project: Project) -> str:
    # husky writes `.husky/_` afresh at each install, and people's scripts are one level up.
    return _in_use(project).removesuffix("/_")


def _in_use(project: Project) -> str:
    # Gemini CLI's shell changes the folder through the environment, for that shell alone.
    said = project.git.raw("rev-parse", "--git-path", "hooks", env={"GIT_CONFIG_COUNT": "0"})
    return os.fsdecode(said).removesuffix("\n")


def _line(event: str) -> str:
    """Return a line for a shared script. It does nothing for a teammate without cm."""
    # The runner is read in, and not started, so that it can leave the input for the lines below.
    return (
        f'cm={_RUNNER}; cm_guard() {{ . "$cm"; }}; [ ! -f "$cm" ] || cm_guard {event} "$@" || exit'
    )


def _lefthook_line(event: str) -> str:
    arguments = {"post-checkout": " {0}", "post-rewrite": " {0}", "pre-push": ' "{1}" "{2}"'}
    line = f'cm={_RUNNER}; [ ! -f "$cm" ] || sh "$cm" {event}{arguments.get(event, "")} || exit'
    stdin = ", use_stdin: true" if event == "pre-push" else ""
    return f"{event}: {{commands: {{cm-guard: {{run: '{line}'{stdin}}}}}}}"


def _lefthook_files(project: Project) -> list[bytes]:
    patterns = ("lefthook*.*", ".lefthook*.*", ".config/lefthook*.*")
    return [cache.content(file) for pattern in patterns for file in project.root.glob(pattern)]


def _named_by_lefthook(project: Project, event: str) -> bool:
    return any(f'sh "$cm" {event}'.encode() in text for text in _lefthook_files(project))
