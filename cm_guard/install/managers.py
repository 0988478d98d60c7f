"""Choosing how git reaches cm in a project that may already have a hook manager."""

from cm_guard.base import cache
from cm_guard.git.project import Project
from cm_guard.install import hooks

_RUNNER = '"$(git rev-parse --git-common-dir)/cm/run"'


def connect(project: Project) -> list[str]:
    """Have git call cm, changing no tracked or global file. Return what to tell the user."""
    hooks.write_runner(project.common_dir)
    own_folder, lefthook = _own_folder(project), _lefthook_files(project)
    if (not own_folder or lefthook) and _has_config_hooks(project):
        for event in hooks.EVENTS:
            project.remember(f"hook.cm-{event}.event", event)
            project.remember(f"hook.cm-{event}.command", f"sh {_RUNNER} {event}")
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


def disconnect(project: Project) -> None:
    hooks.remove_all(project.common_dir)
    for event in hooks.EVENTS:
        if f"hook.cm-{event}.event" in project.config:
            project.git.maybe("config", "--local", "--remove-section", f"hook.cm-{event}")


def missing(project: Project) -> list[str]:
    """Return the events at which git would not reach cm."""
    own_folder, folder = _own_folder(project), project.root / _folder(project)

    def reached(event: str) -> bool:
        if f"hook.cm-{event}.event" in project.config and _has_config_hooks(project):
            switches = (f"hook.{name}.enabled" for name in (event, f"cm-{event}"))
            return all(map(project.is_on, switches))
        if own_folder and hooks.is_present(project.common_dir, event):
            return True
        script = cache.content((folder / event).resolve())
        by_lefthook = b"lefthook" in script and _named_by_lefthook(project, event)
        return by_lefthook or (b"/cm/run" in script and not hooks.is_ours(folder / event))

    return [event for event in hooks.EVENTS if not reached(event)]


def _own_folder(project: Project) -> bool:
    """Return whether git runs the hooks in its own directory, which is ours to change."""
    in_use = (project.root / project.git("rev-parse", "--git-path", "hooks")).resolve()
    return in_use == project.common_dir / "hooks"


def _folder(project: Project) -> str:
    # husky writes `.husky/_` afresh at each install, and people's scripts are one level up.
    return project.git("rev-parse", "--git-path", "hooks").removesuffix("/_")


def _has_config_hooks(project: Project) -> bool:
    return project.git.version() >= (2, 54)


def _line(event: str, arguments: str = ' "$@"') -> str:
    """Return a line for a shared script. It does nothing for a teammate without cm."""
    return f'cm={_RUNNER}; [ ! -f "$cm" ] || sh "$cm" {event}{arguments} || exit'


def _lefthook_line(event: str) -> str:
    arguments = " {0}" if event in ("post-checkout", "post-rewrite") else ""
    stdin = ", use_stdin: true" if event == "pre-push" else ""
    return f"{event}: {{commands: {{cm-guard: {{run: '{_line(event, arguments)}'{stdin}}}}}}}"


def _lefthook_files(project: Project) -> list[bytes]:
    patterns = ("lefthook*.*", ".lefthook*.*", ".config/lefthook*.*")
    return [cache.content(file) for pattern in patterns for file in project.root.glob(pattern)]


def _named_by_lefthook(project: Project, event: str) -> bool:
    return any(f'sh "$cm" {event}'.encode() in text for text in _lefthook_files(project))


def framework_installed(project: Project) -> bool:
    """Return whether git calls pre-commit or prek at a commit and at a checkout."""
    folder = project.root / _folder(project)
    configured = {value for key, value in project.config.items() if key.startswith("hook.")}
    return all(
        hooks.framework_of(folder / event) or event in configured
        for event in ("pre-commit", "post-checkout")
    )
