"""Putting cm into the agents' settings in each worktree, and taking it out again."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cm_guard import agents
from cm_guard.agents import carriers, codex, merging, routes
from cm_guard.agents.merging import Entry
from cm_guard.base import atomic, cache, paths
from cm_guard.base.errors import CmError
from cm_guard.git import excludes
from cm_guard.git.project import Project
from cm_guard.install import hooks
from cm_guard.store import backups

# A settings file before cm came, None if there was none, and the entries that cm added.
Change = tuple[str | None, list[Entry]]

_TRUST = {
    "codex": "Codex reads the brief once you have marked this project as trusted",
    "gemini": "Gemini CLI reads the brief only in a folder that it trusts",
}


class _Tracked(ValueError):
    """Git tracks the settings file."""


def wire(project: Project, names: Sequence[str]) -> list[str]:
    """Add these agents to the wired ones and renew the wiring. Return what to tell the user."""
    wired = [name for name in agents.NAMES if name in (*names, *agents.wired(project))]
    if not wired:
        options = " ".join(f"--agent {name}" for name in routes.in_use(project.root))
        return [f"to give your agents the brief, run `cm init {options}`"] if options else []
    project.remember(agents.WIRED, " ".join(wired))
    project.remember(agents.SERVER, sys.executable if agents.can_serve() else None)
    hooks.write_runner(project.common_dir)
    problems = set_up(project)
    for copy in carriers.of(project, "", problems):
        # It must be ignored for the brief's sake, and a checkout may then overwrite it.
        own = cache.content(project.root / copy.path).decode() if copy.shared else ""
        if own == codex.restored(own):
            _keep(project, copy.path, own)
    outcome = f"wired {', '.join(wired)}" + ", except for this:" * bool(problems)
    return [outcome, *problems, *(line for name, line in _TRUST.items() if name in names)]


def set_up(project: Project) -> list[str]:
    """Bring one worktree's settings in line with the wired agents. Return what was left alone."""
    record = cache.load(project.git_dir / agents.RECORD)
    earlier: dict[str, Change] = record.get("files", {})
    wanted = routes.settings(project)
    tracked = _tracked(project, [*wanted, *earlier])
    problems, changes, texts = [], dict(earlier), {}
    for path in earlier | wanted:
        ours = wanted.get(path, [])
        try:
            original = _without_ours(project, path, earlier.get(path, (None, ours)), tracked)
            entries = _entries(path, original or "", ours)
            texts[path] = merging.added(path, original or "", entries) if entries else original
            changes[path] = (original, entries)
        except (CmError, ValueError) as error:
            problems.append(_left_alone(path, error, ours))
    changes = {path: change for path, change in changes.items() if change[1]}
    # The record goes first, so that no crash leaves entries that uninstall knows nothing of.
    cache.dump(
        project.git_dir / agents.RECORD, {"for": agents.signature(project), "files": changes}
    )
    # A checkout overwrites an ignored file without asking, so the user's own stay in git's sight.
    excludes.ignore(project, [path for path, (original, _) in changes.items() if original is None])
    for path, text in texts.items():
        _put(project.root / path, text)
    return problems


def unwire(project: Project) -> list[str]:
    """Give one worktree's settings files back to the user. Return what was left alone."""
    changes: dict[str, Change] = cache.load(project.git_dir / agents.RECORD).get("files", {})
    tracked = _tracked(project, [*changes, carriers.CODEX_CONFIG])
    problems = []
    for path, change in changes.items():
        try:
            _put(project.root / path, _without_ours(project, path, change, tracked))
        except (CmError, ValueError):
            problems.append(f"{path} was left alone; if it names cm-guard, take that out by hand")
            _keep(project, path, change[0])
    file = project.root / carriers.CODEX_CONFIG
    text = cache.content(file).decode(errors="surrogateescape")
    if (own := codex.restored(text)) != text and carriers.CODEX_CONFIG not in tracked:
        _put(paths.writable(project.root, carriers.CODEX_CONFIG), own or None)
    return problems


def _without_ours(project: Project, path: str, change: Change, tracked: list[str]) -> str | None:
    """Return a settings file as it would be without cm: None if there would be none."""
    original, entries = change
    if path in tracked:
        raise _Tracked
    file = Path(carriers.place(project, path))
    if not file.exists():
        # `git clean`, or a branch that tracked this path, has taken the user's settings along.
        _keep(project, path, original)
        return None
    text = file.read_bytes().decode()
    if text == merging.added(path, original or "", entries):
        return original
    rest = merging.removed(path, text, entries)
    emptied = original is None and rest != text and rest.strip() in ("", "{}")
    return None if emptied else rest


def _entries(path: str, text: str, wanted: list[Entry]) -> list[Entry]:
    """Return what to add to a file: each list after what it would hide, and no second server."""
    data, entries = merging.load(path, text), list[Entry]()
    for keys, value in wanted:
        found = merging.lookup(data, keys)
        if isinstance(value, list):
            entries.append((keys, value if found else routes.inherited(path, keys) + value))
        elif found in (None, value):
            entries.append((keys, value))
    return entries


def _left_alone(path: str, error: Exception, wanted: list[Entry]) -> str:
    if isinstance(error, CmError):
        return str(error)
    if not isinstance(error, _Tracked):
        return f"{path} can't be parsed, so it was left alone; correct it, then run `cm init` again"
    addition = " ".join(merging.added(path, "", wanted).split())
    return f"{path} is tracked, so it was left alone" + f"; merge in {addition}" * bool(wanted)


def _tracked(project: Project, paths: list[str]) -> list[str]:
    return project.git.fields("ls-files", "-z", "--", *paths) if paths else []


def _keep(project: Project, path: str, text: str | None) -> None:
    if text:
        backups.keep(project.store_home, path, text.encode())


def _put(file: Path, text: str | None) -> None:
    if text is not None:
        if (data := text.encode(errors="surrogateescape")) != cache.content(file):
            atomic.write(file, data)
    elif file.exists():
        file.unlink()
        if not any(file.parent.iterdir()):
            os.rmdir(file.parent)
