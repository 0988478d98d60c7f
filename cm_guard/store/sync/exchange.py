"""`cm sync`: fetch, merge aside, scan, push. The store is locked only for the local steps."""

import os
import random
import time
from typing import NamedTuple

from cm_guard.base import atomic, layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Result
from cm_guard.base.store_format import check_format
from cm_guard.git import commits, objects
from cm_guard.git.repository import Unreachable
from cm_guard.notes import merge
from cm_guard.store import Store, moving, saving
from cm_guard.store.context import Context
from cm_guard.store.sync import ASIDE, guard, remote_url

_TRACKING = "refs/remotes/origin/"
_ATTEMPTS = 6


class Outcome(NamedTuple):
    received: int
    sent: int
    conflicts: list[Context]
    deleted: list[Context]
    # Why nothing was sent, if a save that hasn't left this machine holds a secret.
    withheld: Result


def _set_remote(store: Store, url: str | None) -> None:
    if remote_url(store):
        store.repository.remote("remove", "origin")
    if url:
        # Git would take a relative path from the store's folder, not from the user's.
        address = os.path.abspath(url) if os.path.exists(url) else url
        store.repository.remote("add", "--", "origin", address)


def exchange(store: Store, url: str | None, timeout: float, project_key: str | None) -> Outcome:
    """Sync with `url`, or else the last remote. One that fails doesn't replace one that worked."""
    with store.locked():
        known = remote_url(store)
        if url and url != known:
            _set_remote(store, url)
    try:
        return _exchange(store, timeout, project_key)
    except CmError as error:
        # A first remote that is only out of reach stays, to be tried again.
        if url and url != known and (known or not isinstance(error, Unreachable)):
            with store.locked():
                _set_remote(store, known)
        raise


def _exchange(store: Store, timeout: float, project_key: str | None) -> Outcome:
    repository = store.repository
    received, conflicts, deleted = 0, list[Context](), list[Context]()
    with atomic.Lock(store.private / "sync-lock", timeout):
        for attempt in range(_ATTEMPTS):
            repository.fetch_branches(timeout)
            with store.locked():
                branch, theirs = _remote_branch(store, project_key)
                if theirs:
                    received += _count(store, theirs, "--not", "HEAD")
                    before = repository.rev_parse("HEAD")
                    conflicts += _take_in(store, theirs)
                    moved = moving.contexts_among(store, commits.changed(store.git, before, "HEAD"))
                    deleted += [context for context in moved if not context.exists]
                tip = repository.rev_parse("HEAD")
            outgoing = [tip, "--not", "--remotes=origin"]
            withheld = guard.outgoing(store.git, outgoing)
            if withheld.exit_code or tip == theirs:
                return Outcome(received, 0, conflicts, deleted, withheld)
            sent = _count(store, *outgoing)
            if not (refusal := repository.push_commit(tip, branch, timeout)):
                return Outcome(received, sent, conflicts, deleted, withheld)
            time.sleep(random.uniform(0, 0.1 * 2**attempt))
    raise CmError(
        f"the remote turned the push down: {refusal}",
        fix="everything is saved on this machine, so put that right and sync again",
    )


def _count(store: Store, *revisions: str) -> int:
    return int(store.repository.rev_list("--count", "--no-merges", *revisions, "--", "contexts"))


def _remote_branch(store: Store, project_key: str | None) -> tuple[str, str | None]:
    """Return the remote's branch to use and its tip, unless it is some other repository."""
    rows = store.repository.for_each_ref("--format=%(refname:lstrip=3) %(objectname)", _TRACKING)
    tips = {name: tip for name, tip in map(str.split, rows.splitlines()) if name != "HEAD"}
    own = store.ref.removeprefix("refs/heads/")
    names = sorted(tips, key=lambda name: name != own)
    versions = objects.blobs(store.git, [f"{tips[name]}:{layout.VERSION}" for name in names])
    for name, version in zip(names, versions, strict=True):
        if version is not None:
            check_format(version, "the remote")
            return name, tips[name]
    for name in names:
        root = store.repository.rev_list("--first-parent", "--max-parents=0", tips[name])
        is_project = project_key and root.startswith(project_key)
        if is_project or not all(map(moving.is_starter, commits.tree(store.git, tips[name]))):
            raise CmError(
                "the remote holds something other than a store of notes, so nothing was sent",
                fix="give an empty, private repository with `cm sync --remote URL`",
            )
    return (names[0], tips[names[0]]) if names else (own, None)


def _take_in(store: Store, theirs: str) -> list[Context]:
    ours = store.repository.rev_parse("HEAD")
    base = store.repository.merge_base(ours, theirs, with_exceptions=False) or None
    if base == theirs:
        return []
    if base == ours:
        moving.move_to(store, theirs)
        return []
    changed = commits.changed(store.git, base, theirs)
    contexts = moving.contexts_among(store, changed)
    sides = [saving.committed(store, contexts, commit) for commit in (base, ours, theirs)]
    # Files that are not cm's are carried along, as theirs unless we changed them too.
    others = set(changed) - set(commits.changed(store.git, base, ours))
    carried = sorted(path for path in others if not moving.contexts_among(store, [path]))
    files = dict(
        zip(carried, objects.blobs(store.git, [f"{theirs}:{p}" for p in carried]), strict=True)
    )
    conflicts = []
    for context in contexts:
        versions = [side[context] for side in sides]
        merged = merge.context(*versions)
        for name, text in merged.items():
            files[f"{context.tracked_as}/{name}"] = None if text is None else text.encode()
        if merge.conflicts([texts[layout.CONTEXT] for texts in versions], merged[layout.CONTEXT]):
            conflicts.append(context)
    store.repository.update_ref("-d", ASIDE)
    commits.commit(store.git, ASIDE, [ours, theirs], "merge", files)
    moving.move_to(store, store.repository.rev_parse(ASIDE))
    return conflicts
