"""Where generated files stand, and backing up hand edits before they are replaced or removed."""

import os
from pathlib import Path

from cm_guard.base import atomic, cache, layout
from cm_guard.base.errors import CmError
from cm_guard.contexts import view
from cm_guard.git.project import Project
from cm_guard.store import backups

_WORKTREES = "db/worktrees"


def register(home: Path, root: Path) -> None:
    """Note that a worktree shows the store's notes, so that a sync can bring it up to date."""
    atomic.write(home / _WORKTREES / cache.checksum(bytes(root)).hex(), bytes(root), sync=False)


def registered(home: Path) -> list[Path]:
    roots = (Path(os.fsdecode(cache.content(file))) for file in (home / _WORKTREES).glob("[!.]*"))
    return sorted(root for root in roots if (root / layout.CONTEXT_LINK).is_symlink())


def check_link(project: Project) -> None:
    link = project.root / layout.CONTEXT_LINK
    if link.exists() and not link.is_symlink():
        raise CmError(f"{link} is in the way of the link to the context", fix="move it elsewhere")


def keep_edit(home: Path, file: str, content: bytes) -> str:
    """Move a generated file's edited text out of the way, and say where to."""
    kept = backups.keep(home, file, content)
    os.unlink(file)
    return (
        f"{Path(file).name} is generated, and your edit of it is kept as {kept}; "
        f"write in {layout.CONTEXT_LINK}/{layout.CONTEXT} instead"
    )


def remove(tree: Project) -> list[str]:
    """Delete a worktree's generated files. Return what to tell the user."""
    shown = cache.load(tree.git_dir / layout.STATE).get("shown")
    if not shown:
        return []
    edited = view.foreign(str(tree.root), shown)
    # A file that also holds the user's settings is not among the copies, and stays.
    ours = {layout.CONTEXT_LINK, *shown["files"].keys() & {layout.BRIEF, *shown["copies"]}}
    tracked = tree.git.fields("ls-files", "-z", "--", *ours)
    remarks = []
    for path in ours - set(tracked):
        file = tree.root / path
        if file.parent.resolve() != file.parent or not (file.is_symlink() or file.is_file()):
            continue
        if edited.get(str(file)):
            remarks.append(keep_edit(Path(shown["home"]), str(file), edited[str(file)]))
        else:
            file.unlink()
        if not any(file.parent.iterdir()):
            os.removedirs(file.parent)
    return remarks
