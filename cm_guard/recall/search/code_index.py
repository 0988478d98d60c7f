"""A worktree's index of its source files."""

import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from cm_guard.base import cache
from cm_guard.git.project import Project
from cm_guard.recall.capture.storage import Storage
from cm_guard.recall.search import code_chunks, index
from cm_guard.recall.search.index import Index, Searchable

_Answer = TypeVar("_Answer")

_LARGEST_FILE = 500_000


def listed(project: Project) -> list[Searchable]:
    paths = project.git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    stamps = {p: cache.stamp(f"{project.root}/{p}") for p in filter(code_chunks.is_indexed, paths)}
    return [
        Searchable(path, f"{stamp}")
        for path, stamp in stamps.items()
        if stamp and stamp[1] < _LARGEST_FILE
    ]


def using(
    project: Project, files: Sequence[Searchable], work: Callable[[Index], _Answer]
) -> _Answer:
    """Read those of the files that changed into the index, and do work on it."""

    def updated(db: Index) -> _Answer:
        db.update(files, partial(code_chunks.of_files, project.root))
        return work(db)

    folder = Storage(project, project.settings().capture_days).folder_for_indexes()
    return index.using(folder / f"code-{zlib.crc32(bytes(project.root)):08x}.db", updated)
