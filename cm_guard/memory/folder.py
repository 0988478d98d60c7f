"""Reading and writing the notes under `memory/`, through the gate and through no link."""

import os
from collections.abc import Mapping
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import files, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.notes import kinds
from cm_guard.notes.kinds import Note
from cm_guard.store import disk


def notes(root: Path) -> tuple[list[Note], list[str]]:
    """Return the notes, and the paths of those that can't be read."""
    top = root / layout.MEMORY
    walk = () if top.is_symlink() else os.walk(top)
    listed = (Path(folder, name) for folder, _, names in walk for name in names)
    return _read_all(root, sorted(file for file in listed if layout.is_markdown(file.name)))


def for_a_brief(project: Project) -> tuple[list[Note], list[str]]:
    """Return the same, with the handoffs at the root. An untracked one is no branch's own."""
    root = project.root
    found, unreadable = notes(root)
    if names := layout.root_handoffs(str(root)):
        tracked = sorted(worktree.tracked(project.git, names))
        handoffs, failed = _read_all(root, [root / name for name in tracked])
        return found + handoffs, unreadable + failed
    return found, unreadable


def _read_all(root: Path, listed: list[Path]) -> tuple[list[Note], list[str]]:
    found, unreadable = [], []
    for file in listed:
        path = file.relative_to(root).as_posix()
        try:
            # No link is followed: a hook couldn't tell when its target changes.
            if paths.readable(root, path) == file:
                found.append(Note(path, file, kinds.kind_of(path), files.read(file)))
                continue
        except CmError:
            pass
        unreadable.append(path)
    return found, unreadable


def read(root: Path, path: str) -> str:
    """Return the text of a note that is about to be written, or "" for a new one."""
    file = paths.writable(root, path)
    if file.is_symlink():
        raise CmError(f"{path} is a link, and cm writes through none", fix="make it a regular file")
    return files.read(file, path) if file.exists() else ""


def gate(texts: dict[str, str]) -> None:
    """Raise unless these notes may be written."""
    for path, text in texts.items():
        # An argument that was not UTF-8 comes back as its bytes here, to be refused.
        files.decode(path, text.encode(errors="surrogateescape"))
    if found := [finding for pair in texts.items() for finding in secrets.findings(*pair)]:
        raise Refused(found)


def write(root: Path, texts: dict[str, str], before: Mapping[str, str]) -> None:
    """Write all of these notes, or none if the gate refuses one."""
    gate(texts)
    for path, text in texts.items():
        if text != read(root, path):
            file = paths.writable(root, path)
            known = {file.name: before[path]} if before[path] else {}
            disk.write(file.parent, known, {file.name: text})
