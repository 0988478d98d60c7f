"""Copying a project of format 1 as it was while its clones still shared it.

A clone whose folder was moved can't be found at the upgrade, and asks for its copy later. By then
another clone has made the project its own, and what that one wrote must stay out of the copy.
"""

import os
import shutil
from hashlib import sha1
from pathlib import Path

from cm_guard.base import atomic, cache, layout
from cm_guard.base.errors import CmError
from cm_guard.git import commits, objects, quick
from cm_guard.store import Store, disk, saving
from cm_guard.store.context import Context


def remember(store: Store, shared: Path) -> None:
    """Note what a project holds now. No text is kept, since an unsaved one may hold a secret."""
    files = {quick.tag(path): _blob_id(shared / path) for path in _paths(shared)}
    cache.dump(_note(store, shared), {"commit": store.git("rev-parse", "HEAD"), "files": files})


def copy(store: Store, shared: Path, draft: Path) -> tuple[str, bool]:
    """Return the last commit that belongs to the copy, and whether later edits were left out."""
    noted = cache.load(_note(store, shared))
    commit = (noted and store.git.commit(noted["commit"])) or store.git("rev-parse", "HEAD")
    prefix = f"{store.tracked_as(shared)}/"
    saved = {path.removeprefix(prefix) for path in commits.tree(store.git, commit, prefix)}
    has_changed = False
    for path in sorted({*_paths(shared), *saved}):
        file, place = shared / path, draft / path
        then = noted["files"].get(quick.tag(path)) if noted else _blob_id(file)
        inside = path.partition("/")[2]
        if not then or not inside:
            continue
        if then != _blob_id(file) and layout.is_context_file(inside):
            has_changed |= inside not in layout.TABLES
            # An edit that was unsaved then has usually had a commit of its own since.
            versions = objects.blobs(store.git, [then, f"{commit}:{prefix}{path}"])
            if content := versions[0] or versions[1]:
                atomic.write(place, content)
        elif os.path.lexists(file):
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, place, follow_symlinks=False)
    return commit, has_changed


def move_edit(store: Store, shown: Context, own: Path) -> bool:
    """Move what was typed through a late clone's old link to its own project, if anything was.

    Nothing says who typed it, so an edit belongs to the first clone that comes to save it.
    """
    from cm_guard.notes import merge

    copied = own / shown.folder.name
    saved = saving.committed(store, [shown])[shown]
    try:
        live, ours = disk.without_template(disk.read(shown.folder)), disk.read(copied)
    except CmError:
        return False
    names = live.keys() - set(layout.TABLES)
    typed = {
        name: live[name] for name in names if live[name] not in (saved.get(name), ours.get(name))
    }
    merged = {
        name: merge.file(name, saved.get(name, ""), ours.get(name, ""), text)
        for name, text in typed.items()
    }
    disk.write(copied, ours, ours | merged)
    disk.write(shown.folder, typed, {name: saved[name] for name in typed if name in saved})
    return bool(typed)


def _note(store: Store, shared: Path) -> Path:
    return store.private / "format-1" / shared.name


def _paths(project: Path) -> list[str]:
    files = (file for file in project.rglob("*") if file.is_symlink() or file.is_file())
    return [file.relative_to(project).as_posix() for file in files]


def _blob_id(file: Path) -> str:
    content = cache.content(file)
    return sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()
