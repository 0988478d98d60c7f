"""Putting cm into the agents' settings in each worktree, and taking it out again."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from cm_guard import agents, secrets
from cm_guard.agents import advice, merging, record, rescue
from cm_guard.agents.model import Setting, check_path, unparsed
from cm_guard.agents.record import Change
from cm_guard.base import atomic, cache, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.git import excludes, worktree
from cm_guard.git.project import Project
from cm_guard.install import config_hooks, scripts
from cm_guard.store import backups


def wire(project: Project, names: Sequence[str]) -> list[str]:
    """Add these agents to the wired ones and renew the wiring. Return what to tell the user."""
    wired = agents.load(n for n in agents.NAMES if n in names or n in agents.wired(project))
    if not wired:
        return advice.to_wire(project)
    project.remember(agents.WIRED, " ".join(wired))
    project.remember(layout.MCP_PYTHON, sys.executable if agents.can_serve() else None)
    scripts.write_runner(project.common_dir)
    config_hooks.add_alias(project)
    problems = _watch(project, record.read(project).changes) + _set_up(project, puts_back=True)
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
    return [outcome, *problems, *advice.once_wired(project)]


def catch_up(project: Project) -> list[str]:
    """Set a worktree up, or note the user's edits. Problems wait for `cm init` to tell."""
    remarks: list[str] = []
    with suppress(CmError):  # A damaged record must not hold up the brief.
        last = record.read(project)
        remarks = _watch(project, last.changes)
        has_all = all((project.root / path).exists() for path in last.changes)
        if has_all and last.signature == agents.signature(project):
            edited = _with_edits(project, last.changes)
            record.write(project, edited)
            for path in _show_the_users(project, edited):
                remarks.append(
                    f"git now sees {path}, since it has settings of yours; "
                    "cm's part of it is for this machine, so commit only your own"
                )
            _remember_checked(project, edited)
        else:
            _set_up(project, puts_back=False)
            remarks += advice.after_an_upgrade(project, last)
    return remarks


def _with_edits(project: Project, changes: dict[str, Change]) -> dict[str, Change]:
    """Return the changes with what the user has added since."""
    tracked = worktree.tracked(project.git, list(changes))
    edited = dict(changes)
    for path in changes.keys() - tracked:
        with suppress(CmError, ValueError):
            edited[path] = changes[path]._replace(
                original=_without_ours(project, path, changes[path])
            )
    return edited


def _show_the_users(project: Project, changes: dict[str, Change]) -> list[str]:
    """A checkout overwrites an ignored file without asking, so git must see the user's settings.

    Return the files that were hidden until now.
    """
    # By its name, a local file is for this machine alone.
    theirs = [p for p in changes if changes[p].original is not None and ".local." not in p]
    return [path for path in theirs if excludes.show(project, path)]


def _watch(project: Project, changes: dict[str, Change]) -> list[str]:
    return rescue.watch(project, own_parts(project, changes))


def own_parts(project: Project, changes: dict[str, Change]) -> dict[str, rescue.OwnPart]:
    """Return each file that may hold the user's settings beside cm's, with how to get those."""
    found: dict[str, rescue.OwnPart] = dict(_shared(agents.wired(project)))
    for path, change in changes.items():
        found[path] = partial(_own_part_or_all, path, change)
    return found


def _shared(names: Iterable[str]) -> dict[str, Callable[[str], str]]:
    """Return each generated file that holds the user's settings too, with how to get those."""
    files = (file for agent in agents.load(names).values() for file in agent.files)
    return {file.path: file.restore for file in files if file.restore}


def unwire(project: Project) -> list[str]:
    """Give one worktree's settings files back to the user. Return what was left alone."""
    changes = record.read(project).changes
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


def _set_up(project: Project, *, puts_back: bool) -> list[str]:
    """Bring one worktree's settings in line with the wired agents. Return what was left alone.

    `puts_back` also adds again what the user has taken out of cm's part.
    """
    changes = record.read(project).changes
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
            unrecorded = Change(None, [s for s in settings if not s.only_in_new_file])
            original = _without_ours(project, path, changes.get(path, unrecorded))
            added = list(_to_add(path, original or "", settings))
            text = merging.added(path, original or "", added) if added else original
            if text and not puts_back and path in changes:
                text = merging.removed(path, text, _taken_out(project, path, changes[path], added))
            texts[path] = text
            # No copy of a key is kept. Such a file is restored by taking cm's part out again.
            changes[path] = Change("" if original and secrets.find(original) else original, added)
        except CmError as error:
            problems.append(str(error))
        except ValueError:
            problems.append(str(unparsed(path)))
    changes = {path: change for path, change in changes.items() if change.added}
    # The record goes first, so that no crash leaves settings that uninstall knows nothing of.
    record.write(project, changes)
    excludes.ignore(project, [path for path in changes if changes[path].original is None])
    _show_the_users(project, changes)
    for path, text in texts.items():
        _put(project.root / path, text)
    _watch(project, changes)  # The files that were just written need their second names.
    _remember_checked(project, changes)
    return problems


def _without_ours(project: Project, path: str, change: Change) -> str | None:
    """Return a settings file as it would be without cm: None if there would be none."""
    check_path(project, path)
    file = project.root / path
    if not file.exists():
        # `git clean`, or a branch that tracked this path, has taken the user's settings along.
        _back_up(project, path, change.original)
        return None
    return _own_part(path, change, file.read_bytes().decode())


def _taken_out(project: Project, path: str, change: Change, wanted: list[Setting]) -> list[Setting]:
    """Return those of the wanted settings that cm added before, and the user has deleted."""
    if not (project.root / path).exists():
        return []
    data = merging.load(path, (project.root / path).read_bytes().decode())
    earlier = {setting.keys: setting.value for setting in change.added}
    gone = []
    for setting in (setting for setting in wanted if setting.keys in earlier):
        found = merging.lookup(data, setting.keys)
        if found is None:
            gone.append(setting)
        elif isinstance(found, list):
            items = [item for item in merging.as_list(earlier[setting.keys]) if item not in found]
            gone.append(setting._replace(value=items))
    return gone


def _own_part_or_all(path: str, change: Change, text: str) -> str | None:
    try:
        return _own_part(path, change, text)
    except ValueError:
        return text


def _own_part(path: str, change: Change, text: str) -> str | None:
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


def _remember_checked(project: Project, changes: dict[str, Change]) -> None:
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
