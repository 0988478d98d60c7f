"""Saving a user's own settings from git, which overwrites a file that it ignores without asking.

Each settings file that cm writes in has a second name in the git directory: a hard link. That
still holds the text after a checkout, a pull or `git clean` has taken the file away.
"""

import os
from collections.abc import Callable, Mapping

from cm_guard.base import atomic, cache, layout
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.store import backups

# Returns a file's text without what cm put there.
OwnPart = Callable[[str], str | None]


def watch(project: Project, files: Mapping[str, OwnPart]) -> list[str]:
    """Back up the user's part of each file that git took, and link the rest. Return what to say."""
    tracked = worktree.tracked(project.git, list(files))
    remarks = []
    for path, own_part in files.items():
        file, twin = project.root / path, layout.twin(str(project.git_dir), path)
        if path not in tracked and file.is_file():
            atomic.twin(file, twin)
        elif os.path.exists(twin):
            was_taken = not file.exists() or not file.samefile(twin)
            text = own_part(cache.content(twin).decode(errors="surrogateescape"))
            if was_taken and text and text.strip():
                kept = backups.keep(project.store_home, path, text.encode(errors="surrogateescape"))
                remarks.append(f"git replaced {path}, and your settings in it are kept as {kept}")
            os.unlink(twin)
    return remarks
