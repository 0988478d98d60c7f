"""Installing cm's hooks through pre-commit or prek, in place of cm's own hook files."""

import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from cm_guard.base import atomic, files, paths, processes
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.install import hooks
from cm_guard.install import pre_commit_config as config
from cm_guard.install import source as sources
from cm_guard.install.pre_commit_config import FILE

# The stages that cm installed, which are the only ones that it may uninstall.
_OURS = "cm.precommitstages"


def is_installed(project: Project) -> bool:
    """Return whether git calls pre-commit or prek at a commit and at a checkout."""
    return {"pre-commit", "post-checkout"} <= _managers(project).keys()


def pinned(project: Project) -> str | None:
    """Return the `rev` of cm's hooks, or None if the config is broken or names none of them."""
    try:
        return config.pinned(files.read_or_empty(paths.readable(project.root, FILE)))
    except CmError:
        return None


def add(project: Project, source: str | None) -> list[str]:
    """Add the hooks to the config, install their stages, and return what to tell the user."""
    file = project.root / FILE
    if file.is_symlink():
        raise CmError(f"{FILE} is a link", fix="add cm's hooks to the real file by hand")
    if (project.root / "prek.toml").exists():
        raise CmError(f"prek.toml hides {FILE}", fix="add cm's hooks to prek.toml by hand")
    old = files.read_or_empty(file)
    managers = _managers(project)
    new, lines = old if source is None else config.removed(old), []
    if not config.has_hooks(new):
        if not (found := sources.find(source)):
            raise CmError(
                "pre-commit needs an address to get cm-guard from, and this copy records none",
                fix="run `cm init --pre-commit --source URL[@COMMIT]`",
            )
        ours = project.config.get(_OURS, "").split()
        new = config.added(new, found, [stage for stage in managers if stage not in ours])
        lines = [
            f"added hooks from {found} to {FILE}",
            f"run `git add {FILE}` now: while it has unstaged changes, commits fail",
        ]
        if found.local:
            lines.append("only this machine can read that; for a team, give `--source URL`")
    installed = _install(project, managers)
    if new == old:
        return installed + _about_pin(config.pinned(old), source)
    atomic.write(file, new)
    return lines + installed


def _about_pin(rev: str | None, source: str | None) -> list[str]:
    found = sources.find(source)
    if not rev or (found and found.ref == rev):
        return [f"{FILE} already runs cm's hooks"]
    return [
        f"{FILE} pins cm-guard at `{rev}`, and upgrading `cm` doesn't change that",
        "to raise it, edit `rev` there",
    ]


def remove(project: Project) -> list[str]:
    """Undo `add`, and return what to tell the user."""
    file = project.root / FILE
    old = "" if file.is_symlink() else files.read_or_empty(file)
    new = old if pinned(project) is None else config.removed(old)
    lines = []
    managers = _managers(project)
    stages = [stage for stage in project.config.get(_OURS, "").split() if stage in managers]
    if stages and (command := _command(managers)):
        _run(project, command, "uninstall", stages)
        lines.append(f"uninstalled the stages {', '.join(stages)}")
    project.remember(_OURS, None)
    if new != old:
        if new:
            atomic.write(file, new)
        else:
            file.unlink()
        lines.append(f"took cm's hooks out of {FILE}; commit that")
    if pinned(project) is not None:
        lines.append(f"{FILE} names hooks of cm's that `cm init` did not add; remove them by hand")
    return lines


def _install(project: Project, managers: dict[str, str]) -> list[str]:
    stages = [stage for stage in config.STAGES if stage not in managers]
    if not stages:
        return []
    if not (command := _command(managers)):
        raise CmError(
            "neither pre-commit nor prek is installed",
            fix="install one of them, or run `cm init` without `--pre-commit`",
        )
    # Without this option, checking out a branch that is older than the config fails.
    _run(project, command, "install", stages, "--allow-missing-config")
    project.remember(_OURS, " ".join(sorted({*project.config.get(_OURS, "").split(), *stages})))
    return [f"installed the stages {', '.join(stages)}"]


def _managers(project: Project) -> dict[str, str]:
    """Return the stages that git already hands to pre-commit or prek, each with its tool."""
    folder = Path(project.git("rev-parse", "--path-format=absolute", "--git-path", "hooks"))
    # On a new git, prek registers itself in the configuration and writes no file.
    registered = project.git.maybe("config", "--get-all", "prek.managedHook") or ""
    found = dict.fromkeys(registered.split(), "prek")
    for stage in config.STAGES:
        if tool := hooks.framework_of((folder / stage).resolve()):
            found[stage] = tool
    return found


def _command(managers: dict[str, str]) -> list[str] | None:
    """Return how to run the tool that is in use here, or else whichever there is."""
    for tool in (*managers.values(), "pre-commit", "prek"):
        with suppress(FileNotFoundError):
            if path := shutil.which(processes.program(tool)):
                return [path]
    return [sys.executable, "-P", "-m", "pre_commit"] if find_spec("pre_commit") else None


def _run(project: Project, command: list[str], verb: str, stages: list[str], *more: str) -> None:
    done = subprocess.run(
        [*command, verb, *more, *(f"--hook-type={stage}" for stage in stages)],
        cwd=project.root,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        reason = (done.stderr + done.stdout).strip().partition("\n")[0]
        raise CmError(
            f"{Path(command[-1]).name} could not {verb} its hooks ({reason})",
            fix="put that right and try again",
        )
