"""`cm sync`: fetch, merge aside, scan, push. The store is locked only for the local steps."""

import os
import random
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from cm_guard.base import atomic, layout, windows
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Result
from cm_guard.base.store_format import check_format
from cm_guard.git import clones, commits, objects
from cm_guard.git.repository import Unreachable
from cm_guard.notes import merge
from cm_guard.store import Store, joining, moving, parting, saving
from cm_guard.store.context import Context
from cm_guard.store.sync import ASIDE, count_saves, guard, remote_url

_TRACKING = "refs/remotes/origin/"
_ATTEMPTS = 6


@dataclass
class Outcome:
    received: int = 0
    sent: int = 0
    conflicts: list[Context] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    # Each project that has moved out of one of format 1, with that one.
    parted: list[tuple[Path, Path]] = field(default_factory=list)
    # Why nothing was sent, if a save that hasn't left this machine holds a secret.
    withheld: Result = field(default_factory=lambda: Result(0, []))


def _set_remote(store: Store, url: str | None) -> None:
    if remote_url(store):
        store.repository.remote("remove", "origin")
    if url:
        store.repository.remote("add", "--", "origin", url)


def _tips(store: Store) -> dict[str, str]:
    """Return the remote's branches as they were last fetched."""
    rows = store.repository.for_each_ref("--format=%(refname:lstrip=3) %(objectname)", _TRACKING)
    return {name: tip for name, tip in map(str.split, rows.splitlines()) if name != "HEAD"}


def exchange(store: Store, url: str | None, timeout: float, root: str) -> Outcome:
    """Sync with `url`, or else the last remote. One that fails doesn't replace one that worked.

    `root` is the first commit of the project that cm was called in, which is never the remote.
    """
    # Git would take a relative path from the store's folder, not from the user's.
    url = os.path.abspath(url) if url and os.path.exists(url) else url
    with store.locked():
        known, pushed = remote_url(store), _tips(store)
        if url and url != known:
            _set_remote(store, url)
    try:
        return _exchange(store, timeout, root)
    except CmError as error:
        # A first remote that is only out of reach stays, to be tried again.
        if url and url != known and (known or not isinstance(error, Unreachable)):
            with store.locked():
                _set_remote(store, known)
                for name, tip in pushed.items():
                    store.repository.update_ref(f"{_TRACKING}{name}", tip)
        raise


def _exchange(store: Store, timeout: float, root: str) -> Outcome:
    repository = store.repository
    outcome = Outcome()
    with atomic.Lock(store.private / "sync-lock", timeout):
        for attempt in range(_ATTEMPTS):
            repository.fetch_branches(timeout)
            with store.locked():
                branch, theirs = _remote_branch(store, root)
                if theirs:
                    outcome.received += count_saves(store, theirs, "--not", "HEAD")
                    base = repository.merge_base("HEAD", theirs, with_exceptions=False) or None
                    outcome.parted += parting.step_aside(store, base, theirs)
                    before = repository.rev_parse("HEAD")
                    outcome.conflicts += _take_in(store, base, theirs)
                    outcome.deleted += _deleted_since(store, before)
                joining.join_all_due(store)
                tip = repository.rev_parse("HEAD")
            outgoing = [tip, "--not", "--remotes=origin"]
            outcome.withheld = guard.outgoing(store.git, outgoing)
            if outcome.withheld.exit_code or tip == theirs:
                return outcome
            sent = count_saves(store, *outgoing)
            if not (refusal := repository.push_commit(tip, branch, timeout)):
                return replace(outcome, sent=sent)
            time.sleep(random.uniform(0, 0.1 * 2**attempt))
    raise CmError(
        f"the remote turned the push down: {refusal}",
        fix="everything is saved on this machine, so put that right and sync again",
    )


def _deleted_since(store: Store, commit: str) -> list[str]:
    """Return the names of the contexts that are gone, and have not moved."""
    changed = moving.contexts_among(store, commits.changed(store.git, commit, "HEAD"))
    live = clones.projects(store.contexts)
    gone = [c for c in changed if c.folder.parent in live and not c.followed().exists]
    texts = saving.committed(store, gone, commit)
    return [context.name for context in gone if layout.CONTEXT in texts[context]]


def _remote_branch(store: Store, root: str) -> tuple[str, str | None]:
    """Return the remote's branch to use and its tip, unless it is some other repository."""
    tips = _tips(store)
    own = store.ref.removeprefix("refs/heads/")
    names = sorted(tips, key=lambda name: name != own)
    versions = objects.blobs(store.git, [f"{tips[name]}:{layout.VERSION}" for name in names])
    for name, version in zip(names, versions, strict=True):
        if version is not None:
            check_format(version, "the remote")
            return name, tips[name]
    for name in names:
        first = store.repository.rev_list("--first-parent", "--max-parents=0", tips[name])
        is_project = root and first.startswith(root)
        if is_project or not all(map(moving.is_starter, commits.tree(store.git, tips[name]))):
            raise CmError(
                "the remote holds something other than a store of notes, so nothing was sent",
                fix="give an empty, private repository with `cm sync --remote URL`",
            )
    return (names[0], tips[names[0]]) if names else (own, None)


def _check_names(store: Store, commit: str) -> None:
    for path in commits.tree(store.git, commit):
        if not windows.can_name(path):
            raise CmError(
                f"the remote has {path}, and Windows allows no such name",
                fix="rename it on the machine that made it, and sync there first",
            )


def _take_in(store: Store, base: str | None, theirs: str) -> list[Context]:
    ours = store.repository.rev_parse("HEAD")
    if base == theirs:
        return []
    if os.name == "nt":
        _check_names(store, theirs)
    if base == ours:
        moving.move_to(store, theirs)
        return []
    changed = commits.changed(store.git, base, theirs)
    contexts = moving.contexts_among(store, changed)
    sides = [saving.committed(store, contexts, commit) for commit in (base, ours, theirs)]
    # Files that are not cm's are carried along, as theirs unless we changed them too.
    others = set(changed) - {layout.VERSION} - set(commits.changed(store.git, base, ours))
    carried = sorted(path for path in others if not moving.contexts_among(store, [path]))
    files = dict(
        zip(carried, objects.blobs(store.git, [f"{theirs}:{p}" for p in carried]), strict=True)
    )
    conflicts = []
    for context in contexts:
        versions = [side[context] for side in sides]
        merged = merge.context(*versions)
        for name in versions[1] | merged:
            files[f"{context.tracked_as}/{name}"] = (
                merged[name].encode() if name in merged else None
            )
        before = ["\n".join(texts.values()) for texts in versions]
        if any(merge.conflicts(before, text) for text in merged.values()):
            conflicts.append(context)
    for path in filter(moving.is_project_record, changed):
        files[path] = merge.file(path, *moving.texts_of(store, path, [base, ours, theirs])).encode()
    store.repository.update_ref("-d", ASIDE)
    commits.commit(store.git, ASIDE, [ours, theirs], "merge", files)
    moving.move_to(store, store.repository.rev_parse(ASIDE))
    return conflicts
