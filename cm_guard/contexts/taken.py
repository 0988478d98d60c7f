"""Backing up what people wrote in agents' files that git has since taken away.

Git deletes an ignored file without asking. Its twin, a hard link, still has the text.
`agents/rescue.py` does the same for the settings of a worktree that is still there.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from cm_guard.base import atomic, cache, layout
from cm_guard.contexts import view
from cm_guard.git.project import Project
from cm_guard.store import backups


def watch(project: Project, generated: Iterable[str]) -> list[str]:
    """Back up an edit of each generated file that git took, and link the rest."""
    remarks = []
    for path in filter(layout.is_editable, generated):
        file, twin = project.root / path, layout.twin(str(project.git_dir), path)
        if cache.stamp(file) == cache.stamp(twin):
            continue
        if edited := _if_edited(project, Path(twin)):
            kept = backups.keep(project.store_home, path, edited)
            remarks.append(f"{path} was replaced, and your edit of it is kept as {kept}")
        Path(twin).unlink(missing_ok=True)
        if not _if_edited(project, file):
            atomic.twin(file, twin)
    return remarks


def from_removed_worktrees(project: Project) -> list[str]:
    """Back up the user's settings and edits that went with `git worktree remove`."""
    remarks = []
    for twins in project.common_dir.glob(f"{layout.LINKED_TWINS}/*"):
        if (project.common_dir / "worktrees" / twins.name / layout.WIRING).exists():
            continue
        import shutil

        from cm_guard.agents import record, wiring

        own_parts = wiring.own_parts(project, record.of_removed_worktree(twins).changes)
        for twin in sorted(twins.iterdir()):
            path = twin.name.replace("%", "/")
            if path in own_parts:
                own = os.fsencode(own_parts[path](os.fsdecode(cache.content(twin))) or "")
            else:
                own = b"" if path == layout.WIRING else _if_edited(project, twin)
            if own.strip():
                kept = backups.keep(project.store_home, path, own)
                remarks.append(f"your part of {path} in the removed {twins.name} is kept as {kept}")
        shutil.rmtree(twins)
    return remarks


def _if_edited(project: Project, file: Path) -> bytes:
    """Return a file's content, unless cm wrote it so."""
    found = {str(file): cache.content(file)}
    return view.altered(str(project.store_home), found).get(str(file), b"")
