"""Noticing that a branch was merged or deleted. Git has no hook that says either.

So each refresh compares the list of branches, and those that work is merged into, with what it saw
last time.
"""

import os
from collections import defaultdict
from contextlib import suppress
from typing import Any

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.contexts import same_work, tips
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import refs, standing, undoing
from cm_guard.git.runner import Git
from cm_guard.store import finished
from cm_guard.store.finished import Entry


def catch_up(workspace: Workspace) -> None:
    """Finish and reopen contexts. What a busy or read-only store can't take is tried next time."""
    project, after_a_merge = workspace.project, workspace.after_a_merge
    if not project.head or refs.being_rebased(project):
        return
    file = project.common_dir / layout.SURVEY
    last = cache.load(file)
    if last.get("by") != cache.installation():
        last = {"default": None, "parents": {}, "bound": {}, "verdicts": {}, "own": None}
    default = same_work.default_branch(project)
    own = workspace.own.context
    merged = {f: entry for f, entry in finished.index(workspace.folder).items() if entry.landing}
    now: dict[str, Any] = last | {
        "by": cache.installation(),
        "default": refs.tips(project, default) if default else [],
        "parents": _parents(workspace, merged),
        "bound": dict.fromkeys(workspace.bindings.folders),
        "own": (own.folder.name, project.head) if finished.ending(own.record()) else None,
    }
    if now == last and not after_a_merge:
        return
    with suppress(CmError, OSError, Refused):
        known = set(tips.noted(project.common_dir))
        for folder in now["bound"].keys() - known:
            tips.note(project.common_dir, folder, "", [])
        if after_a_merge or now["default"] != last["default"]:
            due = known | now["bound"].keys()
        else:
            gone = known - now["bound"].keys()
            due = {f for f in gone if f in last["bound"] or f not in last["verdicts"]}
        # The default branch's own context never ends, and most surveys have no other to look at.
        due.discard(workspace.default.context.folder.name)
        undone = _in_doubt(project.git, merged, last["default"] or [], now["default"])
        for parent, after in now["parents"].items():
            its = {folder: entry for folder, entry in merged.items() if entry.into == parent}
            before = last["parents"].get(parent) or [entry.landing for entry in its.values()]
            undone += _in_doubt(project.git, its, before, after)
        if due or undone or now["own"]:
            from cm_guard.contexts.endings import Judge

            judge = Judge(workspace, last["verdicts"])
            for folder in undone:
                judge.reconsider(folder)
            if now["own"]:
                judge.reopen_if_alive(own)
            for folder in sorted(due):
                judge.settle(folder)
            now["verdicts"] = judge.verdicts
        if after_a_merge or now["default"] != last["default"]:
            now["fetched"] = _settle_fetched(workspace, known | now["bound"].keys(), last, now)
        cache.dump(file, now)


def _settle_fetched(
    workspace: Workspace, local: set[str], last: dict[str, Any], now: dict[str, Any]
) -> dict[str, Any]:
    """Look at the open contexts whose branch was never checked out here."""
    watched = last.get("fetched", {})
    folders = set(watched)
    if workspace.after_a_merge and "remote.origin.url" in workspace.project.config:
        folders.update(os.listdir(workspace.folder) if workspace.folder.is_dir() else ())
    if folders:
        folders -= local | finished.index(workspace.folder).keys()
    folders = {folder for folder in folders if (workspace.folder / folder).is_dir()}
    if not folders:
        return {}
    from cm_guard.contexts import elsewhere

    return elsewhere.settle(workspace, folders, watched, last["default"] or [], now["default"])


def _parents(workspace: Workspace, merged: dict[str, Entry]) -> dict[str, list[str]]:
    """Return the tips of the other branches that work is merged into, by context folder."""
    branches = workspace.bindings.folders
    folders = branches.keys() & {entry.into for entry in merged.values()}
    return {folder: refs.tips(workspace.project, branches[folder]) for folder in folders}


def _in_doubt(git: Git, merged: dict[str, Entry], before: list[str], after: list[str]) -> list[str]:
    """Return the merged contexts whose merge a branch's move may have undone."""
    if not merged or not any(before) or not any(after) or before == after:
        return []
    old, new = ([tip for tip in side if tip] for side in (before, after))
    # A revert by hand changes the same files as the work did.
    by_files = defaultdict(list)
    for commit, paths in undoing.files_of_commits(git, old, new).items():
        by_files[" ".join(sorted(map(standing.digest, paths)))].append(commit)
    pairs = [(e.landing, commit) for e in merged.values() for commit in by_files[e.changed]]
    undone = undoing.by_a_move(git, old, new) | undoing.contradicted(git, pairs)
    return [folder for folder, entry in merged.items() if entry.landing in undone]
