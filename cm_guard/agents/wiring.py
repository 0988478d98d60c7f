"""Putting cm into the agents' settings in each worktree, and taking it out again."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from cm_guard import agents, secrets
from cm_guard.agents import merging, rescue
from cm_guard.agents.model import (
    HARMLESS_COMMANDS,
    HARMLESS_TOOLS,
    Setting,
    check_path,
    server_command,
    unparsed,
)
from cm_guard.base import atomic, cache, paths, records
from cm_guard.base.errors import CmError
from cm_guard.git import excludes, worktree
from cm_guard.git.project import Project
from cm_guard.install import config_hooks, scripts
from cm_guard.store import backups

# In a worktree's git directory: what cm has put into the agents' settings there.
_RECORD = "cm/wiring"


class _Change(NamedTuple):
    original: str | None  # the settings file before cm came, None if there was none
    added: list[Setting]


class _Record(NamedTuple):
    signature: list[str]
    changes: dict[str, _Change]  # by the file's path


def wire(project: Project, names: Sequence[str]) -> list[str]:
    """Add these agents to the wired ones and renew the wiring. Return what to tell the user."""
    wired = agents.load(n for n in agents.NAMES if n in names or n in agents.wired(project))
    if not wired:
        options = " ".join(f"--agent {name}" for name in _in_use(project.root))
        gain = "the brief"
        if "gemini" in options or "aider" in options:
            gain += ", and keep Gemini CLI or aider from skipping the commit hook"
        return [f"to give your agents {gain}, run `cm init {options}`"] if options else []
    project.remember(agents.WIRED, " ".join(wired))
    project.remember(agents.SERVER, sys.executable if agents.can_serve() else None)
    scripts.write_runner(project.common_dir)
    config_hooks.add_alias(project)
    problems = _watch(project, _read(project).changes) + _set_up(project)
    for file in (file for agent in wired.values() for file in agent.files):
        try:
            file.copy(project, "")
        except CmError as error:
            problems.append(str(error))
            continue
        if file.restore:
            # It must be ignored for the brief's sake, and a checkout may then overwrite it.
            text = cache.content(project.root / file.path).decode()
            if text == file.restore(text):
                _back_up(project, file.path, text)
    outcome = f"wired {', '.join(wired)}" + (", except for this:" if problems else "")
    return [outcome, *problems, *_advice(project, wired)]


def _news(project: Project, before: _Record) -> list[str]:
    """Tell of the kinds of settings that an upgrade has added. One worktree speaks for all."""
    is_main = project.git_dir == project.common_dir or project.config.get("core.bare") == "true"
    if not (is_main and before.signature and (new := _kinds(_read(project)) - _kinds(before))):
        return []
    files = ", ".join(sorted({path for path, *_ in new}))
    added = f"added this version's hooks and settings to {files}"
    return [added, *_advice(project, agents.wired(project))]


def _kinds(record: _Record) -> set[tuple[str, ...]]:
    return {(s.path, *s.keys) for change in record.changes.values() for s in change.added}


def _advice(project: Project, names: Iterable[str]) -> list[str]:
    """Return what these agents may now do unasked, and what the user has left to do."""
    wired, said = agents.load(names), []
    commands = [name for name, agent in wired.items() if agent.approves_commands]
    tools = [name for name, agent in wired.items() if agent.approves_tools]
    if commands:
        allowed = ", ".join(HARMLESS_COMMANDS)
        said.append(f"{' and '.join(commands)} may run these cm commands unasked: {allowed}")
    if tools and server_command(project):
        allowed = ", ".join(HARMLESS_TOOLS)
        said.append(f"{' and '.join(tools)} may call these MCP tools of cm's unasked: {allowed}")
    return said + [agent.advice for agent in wired.values() if agent.advice]


def catch_up(project: Project) -> list[str]:
    """Set a worktree up, or note the user's edits. Problems wait for `cm init` to tell."""
    remarks: list[str] = []
    with suppress(CmError):  # A damaged record must not hold up the brief.
        record = _read(project)
        remarks = _watch(project, record.changes)
        if agents.is_current(project, record.signature, record.changes):
            _write(project, _with_edits(project, record.changes))
            _remember_checked(project, record.changes)
        else:
            _set_up(project)
            remarks += _news(project, record)
    return remarks


def _with_edits(project: Project, changes: dict[str, _Change]) -> dict[str, _Change]:
    """Return the changes with what the user has added since. Git is to see such a file again."""
    tracked = worktree.tracked(project.git, list(changes))
    edited = dict(changes)
    for path in changes.keys() - tracked:
        with suppress(CmError, ValueError):
            edited[path] = changes[path]._replace(
                original=_without_ours(project, path, changes[path])
            )
        # By its name, such a file is for this machine alone.
        if edited[path].original is not None and ".local." not in path:
            excludes.show(project, path)
    return edited


def _watch(project: Project, changes: dict[str, _Change]) -> list[str]:
    own_parts: dict[str, rescue.OwnPart] = dict(_shared(agents.wired(project)))
    for path, change in changes.items():
        own_parts[path] = partial(_own_part_or_all, path, change)
    return rescue.watch(project, own_parts)


def _shared(names: Iterable[str]) -> dict[str, Callable[[str], str]]:
    """Return each generated file that holds the user's settings too, with how to get those."""
    files = (file for agent in agents.load(names).values() for file in agent.files)
    return {file.path: file.restore for file in files if file.restore}


def unwire(project: Project) -> list[str]:
    """Give one worktree's settings files back to the user. Return what was left alone."""
    changes = _read(project).changes
    shared = _shared(agents.NAMES)
    tracked = worktree.tracked(project.git, [*changes, *shared])
    problems = []
    for path, change in changes.items():
        if path not in tracked:
            with suppress(CmError, ValueError):
                _put(project.root / path, _without_ours(project, path, change))
                continue
        problems.append(f"{path} was left alone; if it names cm-guard, take that out by hand")
        _back_up(project, path, change.original)
    for path, restore in shared.items():
        text = cache.content(project.root / path).decode(errors="surrogateescape")
        if restore(text) != text and path not in tracked:
            _put(paths.writable(project.root, path), restore(text) or None)
    return problems


def _in_use(root: Path) -> list[str]:
    every = agents.load(agents.NAMES)
    return [name for name in every if any((root / sign).exists() for sign in every[name].signs)]


def _set_up(project: Project) -> list[str]:
    """Bring one worktree's settings in line with the wired agents. Return what was left alone."""
    changes = _read(project).changes
    wanted: dict[str, list[Setting]] = {path: [] for path in changes}
    for agent in agents.load(agents.wired(project)).values():
        for setting in agent.settings(project):
            if setting not in wanted.setdefault(setting.path, []):
                wanted[setting.path].append(setting)
    tracked = worktree.tracked(project.git, list(wanted))
    problems, texts = [], {}
    for path, settings in wanted.items():
        if path in tracked:
            addition = " ".join(merging.added(path, "", settings).split())
            remedy = f"; merge in {addition}" if settings else ""
            problems.append(f"{path} is tracked, so it was left alone{remedy}")
            continue
        try:
            unrecorded = _Change(None, [s for s in settings if not s.only_in_new_file])
            original = _without_ours(project, path, changes.get(path, unrecorded))
            added = list(_to_add(path, original or "", settings))
            texts[path] = merging.added(path, original or "", added) if added else original
            # No copy of a key is kept. Such a file is restored by taking cm's part out again.
            changes[path] = _Change("" if original and secrets.find(original) else original, added)
        except CmError as error:
            problems.append(str(error))
        except ValueError:
            problems.append(str(unparsed(path)))
    changes = {path: change for path, change in changes.items() if change.added}
    # The record goes first, so that no crash leaves settings that uninstall knows nothing of.
    _write(project, changes)
    # A checkout overwrites an ignored file without asking, so the user's own stay in git's sight.
    excludes.ignore(project, [path for path in changes if changes[path].original is None])
    for path, text in texts.items():
        _put(project.root / path, text)
    _watch(project, changes)  # The files that were just written need their second names.
    _remember_checked(project, changes)
    return problems


def _without_ours(project: Project, path: str, change: _Change) -> str | None:
    """Return a settings file as it would be without cm: None if there would be none."""
    check_path(project, path)
    file = project.root / path
    if not file.exists():
        # `git clean`, or a branch that tracked this path, has taken the user's settings along.
        _back_up(project, path, change.original)
        return None
    return _own_part(path, change, file.read_bytes().decode())


def _own_part_or_all(path: str, change: _Change, text: str) -> str | None:
    try:
        return _own_part(path, change, text)
    except ValueError:
        return text


def _own_part(path: str, change: _Change, text: str) -> str | None:
    if text == merging.added(path, change.original or "", change.added):
        return change.original
    rest = merging.removed(path, text, change.added)
    emptied = change.original is None and rest != text and rest.strip() in ("", "{}")
    return None if emptied else rest


def _to_add(path: str, text: str, wanted: list[Setting]) -> Iterable[Setting]:
    """Yield what to add to a file: each list after what it would hide, and no second server."""
    data = merging.load(path, text)
    for setting in wanted:
        if setting.only_in_new_file and text:
            continue
        found = merging.lookup(data, setting.keys)
        if setting.default is not None and not found:
            hidden = _in_home(setting) or setting.default
            yield setting._replace(value=hidden + setting.value)
        elif isinstance(setting.value, list) or found in (None, setting.value):
            yield setting


def _in_home(setting: Setting) -> list[Any]:
    """Return the list that the same file in the user's home folder has for a setting."""
    text = cache.content(os.path.realpath(Path.home() / setting.path)).decode(errors="replace")
    try:
        return merging.as_list(merging.lookup(merging.load(setting.path, text), setting.keys))
    except ValueError:
        return []


def _read(project: Project) -> _Record:
    def parse(stored: dict[str, Any]) -> _Record:
        changes = {
            path: _Change(original, [Setting(path, tuple(keys), value) for keys, value in added])
            for path, (original, added) in stored.get("files", {}).items()
        }
        return _Record(stored.get("for", []), changes)

    return records.read(project.git_dir / _RECORD, parse, fix="delete it, then run `cm init` again")


def _write(project: Project, changes: dict[str, _Change]) -> None:
    signature = agents.signature(project)
    files = {
        path: (change.original, [(setting.keys, setting.value) for setting in change.added])
        for path, change in changes.items()
    }
    records.write(project.git_dir / _RECORD, {"for": signature, "files": files})


def _remember_checked(project: Project, changes: dict[str, _Change]) -> None:
    checked = agents.checked_now(project, list(changes), list(_shared(agents.wired(project))))
    cache.dump(project.git_dir / agents.CHECKED, checked)


def _back_up(project: Project, path: str, text: str | None) -> None:
    if text:
        backups.keep(project.store_home, path, text.encode())


def _put(file: Path, text: str | None) -> None:
    """Write a file. None deletes it, and its folder if that is then empty."""
    if text is not None:
        if (data := text.encode(errors="surrogateescape")) != cache.content(file):
            atomic.write(file, data)
    elif file.exists():
        file.unlink()
        if not any(file.parent.iterdir()):
            file.parent.rmdir()
