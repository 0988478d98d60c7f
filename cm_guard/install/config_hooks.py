"""Hooks in the clone's configuration, which git 2.54 runs whatever `core.hooksPath` says.

An older git ignores them. Each stands back if a hook file is about to do its job.
"""

import os
from collections.abc import Mapping

from cm_guard.base import layout
from cm_guard.git import config
from cm_guard.git.project import Project
from cm_guard.git.runner import Git

# Git adds the hook's arguments. It is asked where the script is only if that isn't plain to see.
_COMMAND = (
    "cm_dir=${GIT_DIR:-.git}; "
    '[ -f "$cm_dir/cm/run" ] || cm_dir=$(git rev-parse --git-common-dir); '
    'cm_guard() { [ ! -f "$cm_dir/cm/by-config" ] || . "$cm_dir/cm/by-config"; }; cm_guard'
)
_ALIAS = '!cm_guard() { sh "$(git rev-parse --git-common-dir)/cm/run" "$@" || true; }; cm_guard'


def add_alias(project: Project) -> None:
    """Let an agent on Windows reach cm through git, which has the `sh` that PowerShell lacks."""
    if os.name == "nt":
        project.remember(f"alias.{layout.HOOK_ALIAS}", _ALIAS)


def add(git: Git, jobs: Mapping[str, str]) -> None:
    """Have git run a job at each of these events."""
    present = _entries(git)
    for event, job in jobs.items():
        for key, value in (("command", f"{_COMMAND} {job}"), ("event", event)):
            if present.get(f"hook.cm-{event}.{key}") != value:
                config.put(git, f"hook.cm-{event}.{key}", value)


def remove(git: Git) -> None:
    for event in installed(git):
        config.remove_section(git, f"hook.cm-{event}")


def installed(git: Git) -> dict[str, str]:
    """Return the job of each event."""
    return {
        key.removeprefix("hook.cm-").removesuffix(".command"): command.split()[-1]
        for key, command in _entries(git).items()
        if key.startswith("hook.cm-") and key.endswith(".command") and "/cm/run" in command
    }


def running(project: Project) -> set[str]:
    """Return the events at which this git calls cm through its configuration."""
    if not are_supported(project.git):
        return set()
    return {
        event
        for event in installed(project.git)
        if project.is_on(f"hook.{event}.enabled") and project.is_on(f"hook.cm-{event}.enabled")
    }


def are_supported(git: Git) -> bool:
    return git.version() >= (2, 54)


def _entries(git: Git) -> dict[str, str]:
    listed = git.maybe("config", "-z", "--get-regexp", r"^hook\.") or ""
    return dict(entry.partition("\n")[::2] for entry in listed.split("\0"))
