"""A project's index of source files. Its worktrees share one, as they do nearly all their code."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from cm_guard.base import cache
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.recall.capture.storage import Storage
from cm_guard.recall.search import code_chunks, index
from cm_guard.recall.search.index import Index, Searchable

_Answer = TypeVar("_Answer")


def listed(project: Project) -> list[Searchable]:
    """Know a file by its content where git does, so that another worktree needn't read it again."""
    found = []
    for path, blob in worktree.blob_ids(project.git).items():
        if code_chunks.is_indexed(path) and (stamp := blob or cache.stamp(project.root / path)):
            found.append(Searchable(path, f"{stamp}"))
    return found


def using(project: Project, work: Callable[[Index], _Answer]) -> _Answer:
    """Bring the index in line with this worktree, and do work on it."""
    read = partial(code_chunks.of_files, project.root)

    def updated(db: Index) -> _Answer:
        if db.update(listed(project), read):
            # A file that was edited meanwhile must not stay under the id of its old content.
            db.update(listed(project), read)
        return work(db)

    folder = Storage(project, project.settings().capture_days).folder_for_indexes()
    return index.using(folder / "code.db", updated)
