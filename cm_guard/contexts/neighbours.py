"""The other worktrees on this machine."""

import os
from collections.abc import Iterator
from contextlib import suppress

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError
from cm_guard.contexts.state import Record
from cm_guard.git.project import Project
from cm_guard.store import Store, worktrees


def worktrees_of(store: Store) -> Iterator[Project]:
    """Yield this machine's worktrees that use a store, and have not gone on to another."""
    for root in worktrees.registered(store.home):
        with suppress(CmError, OSError):
            tree = Project.find(root, foreign=True)
            if not tree or tree.root != root or not tree.in_use:
                continue
            chosen = os.fsdecode(cache.content(tree.common_dir / layout.CHOSEN_STORE))
            last = Record(tree.git_dir).home or chosen
            if not os.path.isdir(last) or store.home.samefile(last):
                tree.store_home = store.home
                yield tree
