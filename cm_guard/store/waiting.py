"""What waits in the worktree because a sandbox keeps the store read-only: saves and captures.

It all lies in a folder named by the clone's random id, which a cloned repository can't know.
Each save has a folder there, with the context's files as the save left them.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import atomic, cache, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project

CAPTURES = "captures"
# The files of a context that a waiting save may change.
FILES = (layout.CONTEXT, layout.ARCHIVE)
# It is written last, so a save that was cut short has none.
MANIFEST = "save.json"
_SIGN = (
    "A save from an agent's sandbox waits in this worktree. This file keeps `git worktree remove`\n"
    "from deleting it, and goes once `cm status` or a hook has run outside the sandbox.\n"
)


class Save(NamedTuple):
    context: str  # its folder in the store, or "" if the sandbox kept that from being made
    branch: str
    commit: str
    why: str
    before: dict[str, str]


def is_needed(project: Project) -> bool:
    """Return whether the store or the git directory refuses writes, in a clone that uses cm."""
    locks = (project.store_home / ".git/cm/lock", project.git_dir / layout.STATE_LOCK)
    return bool(project.clone_id) and any(map(_is_read_only, locks))


def _is_read_only(file: Path) -> bool:
    try:
        os.close(os.open(file, os.O_RDWR))  # `os.access` doesn't know of every kind of sandbox.
    except FileNotFoundError:
        return not os.access(next(above for above in file.parents if above.exists()), os.W_OK)
    except OSError:
        return True
    return False


def folders(project: Project) -> list[Path]:
    """Return the folders that cm made for this clone, the oldest save first."""
    top = project.waiting_folder
    if not project.clone_id or not top.is_dir() or top.resolve() != top:
        return []
    # Whoever has seen the clone's id could commit a folder there.
    listed = project.git.fields("ls-files", "-z", "--", layout.WAITING)
    tracked = {tuple(path.casefold().split("/")[2:4]) for path in listed}
    own = (found for found in top.iterdir() if (top.name, found.name.casefold()) not in tracked)
    return sorted(found for found in own if found.is_dir() and not found.is_symlink())


def other_worktrees(project: Project) -> list[Project]:
    """Return the clone's other worktrees in which something waits. If none has, no git runs."""
    links = project.common_dir.glob("worktrees/*/gitdir")
    dot_gits = [link.parent / os.fsdecode(cache.content(link)).removesuffix("\n") for link in links]
    roots = {dot_git.parent.resolve() for dot_git in (project.common_dir, *dot_gits)}
    inside = project.waiting_folder.relative_to(project.root)
    marked = (root for root in sorted(roots - {project.root}) if os.path.exists(root / inside))
    trees = (Project.find(root, foreign=True) for root in marked if project.clone_id)
    return [tree for tree in trees if tree and tree.common_dir == project.common_dir]


def make_folder(project: Project, name: str) -> Path:
    """Return a private folder that git ignores, whatever the project's own rules say."""
    inside = f"{layout.WAITING}/{project.clone_id}/{name}/{MANIFEST}"
    folder = paths.writable(project.root, inside).parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    atomic.write(folder.with_name(".gitignore"), "*\n")
    return folder


def put(project: Project, save: Save, after: dict[str, str]) -> None:
    """Keep a save, whose text has passed the gate."""
    import json

    names = [folder.name for folder in folders(project) if folder.name[:19].isdecimal()]
    # A clock that was set back must not change the order.
    moment = max([time.time_ns(), *(int(name[:19]) + 1 for name in names)])
    folder = make_folder(project, f"{moment:019}-{os.getpid()}")
    with suppress(OSError):  # A stricter sandbox must not cost the save itself.
        _keep_from_git(project, folder)
    for name, text in after.items():
        atomic.write(folder / name, text, mode=0o600)
    atomic.write(folder / MANIFEST, json.dumps(save._asdict()), mode=0o600)


def _keep_from_git(project: Project, folder: Path) -> None:
    """Git deletes what it ignores, so make a save into something that it deletes only by force."""
    # `git worktree remove` stops at an untracked file.
    if project.git_dir != project.common_dir:
        with suppress(FileExistsError), (project.root / layout.WAITING_SIGN).open("xb") as sign:
            sign.write(_SIGN.encode())
    # `git clean -x` passes over another repository, and these three parts make one.
    for part in ("objects", "refs"):
        (folder / ".git" / part).mkdir(parents=True)
    atomic.write(folder / ".git/HEAD", "ref: refs/heads/main\n", sync=False)


def read(folder: Path) -> Save:
    import json

    try:
        save = Save(**json.loads(cache.content(folder / MANIFEST)))
    except (ValueError, TypeError):
        save = None
    if not save or not cache.fits(tuple(save), tuple[str, str, str, str, dict[str, str]]):
        raise CmError(f"its {MANIFEST} is damaged", fix="save it again")
    return save


def saves(project: Project) -> dict[Path, Save]:
    """Return each whole save by its folder, the oldest first."""
    found = {}
    for folder in folders(project):
        with suppress(CmError):
            found[folder] = read(folder)
    return found


def texts(folder: Path) -> dict[str, str]:
    """Return the files of a context that are in its own folder, or in a save's."""
    contents = {name: cache.content(folder / name) for name in FILES}
    return {name: raw.decode(errors="surrogateescape") for name, raw in contents.items() if raw}


def remove(folder: Path) -> None:
    import shutil

    (folder / MANIFEST).unlink(missing_ok=True)
    shutil.rmtree(folder)


def prune(project: Project) -> None:
    """Once nothing waits, remove the sign, and the clone's folder, which keeps the hot path off."""
    top, sign = project.waiting_folder, project.root / layout.WAITING_SIGN
    if not project.clone_id or top.resolve() != top or folders(project):
        return
    if cache.content(sign) == _SIGN.encode():
        sign.unlink()
    with suppress(OSError):  # Something else lies there.
        if os.listdir(top) == [".gitignore"]:
            (top / ".gitignore").unlink()
        top.rmdir()
        top.parent.rmdir()
