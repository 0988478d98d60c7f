"""Which project a clone belongs to, by the store's records. This only reads.

A project's record has a row for each of its clones. Addresses stand there as digests, so that
none carries a password or a folder's name to the remote.
"""

import os
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import layout, rows
from cm_guard.base.rows import Rows
from cm_guard.git import addresses
from cm_guard.git.project import PROVISIONAL, Project

# How a clone stands to its project: it came by its origin, by a choice, or has left.
FOUND, CHOSEN, LEFT = "found", "chosen", "left"
# A row of a project's record: its name was given with `cm init --project`.
NAMED = "named"


class Clone(NamedTuple):
    id: str
    standing: str
    root: str  # its first commit, unless it is empty or shallow
    origin: str
    origin_path: str  # the origin without its host
    path: str
    home_path: str  # its path as `ssh` would be given it, from the home folder

    def is_clone_of(self, other: "Clone") -> bool:
        # Another repository may come to stand at a path, or stand there on another machine.
        same_root = self.root == other.root or not (self.root and other.root)
        return same_root and self.origin_path in (other.path, other.home_path)

    def belongs_with(self, other: "Clone") -> bool:
        same_origin = bool(self.origin) and self.origin == other.origin
        return same_origin or self.is_clone_of(other) or other.is_clone_of(self)

    def returns_as(self, other: "Clone") -> bool:
        """Return whether this is the clone that `cm uninstall` took out as `other`."""
        return other.standing == LEFT and self[2:] == other[2:]


def describe(project: Project, clone_id: str = "", standing: str = FOUND) -> Clone:
    host, path = _origin(project)
    # Forges ignore case, and local paths have no host.
    origin = f"{host}/{path.lower() if host else path}" if path else ""
    own = project.common_dir.as_posix().removesuffix("/.git")
    home = _real(Path.home())
    paths = (text.removesuffix(".git").strip("/") for text in (path, own, own.removeprefix(home)))
    return Clone(clone_id, standing, root_of(project), _digest(origin), *map(_digest, paths))


def _origin(project: Project) -> tuple[str, str]:
    # Unlike the configuration, this applies `url.BASE.insteadOf`.
    address = project.git.maybe("remote", "get-url", "origin")
    if not address:
        return "", ""
    if remote := addresses.canonical(address):
        return remote
    if address.startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        url = urlsplit(address)
        # Git takes `file://C:/app`, with the drive in the host's place.
        address = os.path.splitdrive(url.netloc)[0] + url2pathname(url.path)
    folder = project.root / os.path.expanduser(address)
    folder = folder if folder.exists() else Path(f"{folder}.git")
    return "", _real(folder).removesuffix("/.git").removesuffix(".git")


def _real(folder: Path) -> str:
    return Path(os.path.realpath(folder)).as_posix()


def root_of(project: Project) -> str:
    start = None if project.shallow else project.default_branch or project.head
    if not start:
        return ""
    return (project.git.maybe("rev-list", "--first-parent", "--max-parents=0", start) or "")[:12]


def _digest(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()[:12] if text else ""


def of_project(folder: Path) -> list[Clone]:
    return members(rows.of_project(folder))


def members(record: Rows) -> list[Clone]:
    size = len(Clone._fields)
    return [Clone(*row[:size]) for row in record.all("clone") if len(row) >= size]


def is_copy(record: Rows, shared: Path) -> bool:
    """Return whether a project began as a copy of this one of format 1."""
    return any(row[:1] == (shared.name,) for row in record.all("from"))


def projects(contexts: Path) -> list[Path]:
    """Return the folder of each project of a store, but for those that have joined another."""
    folders = (folder for folder in sorted(contexts.glob("[!.]*")) if folder.is_dir())
    folders = (folder for folder in folders if folder.name != layout.USER)
    return [folder for folder in folders if rows.followed(folder, rows.of_project) == folder]


def home_of(folder: Path, clone_ids: set[str]) -> Path:
    """Return the project that has these clones: this one, unless they have been moved out."""
    for home in (folder, *projects(folder.parent)):
        if any(member.id in clone_ids for member in of_project(home)):
            return home
    return folder


def matches(contexts: Path, clone: Clone) -> list[Path]:
    """Return the projects that a new clone has the best claim to. More than one is a doubt."""
    known = [(folder, other) for folder in projects(contexts) for other in of_project(folder)]
    related = [(folder, other) for folder, other in known if clone.belongs_with(other)]
    best = [folder for folder, other in known if clone.returns_as(other)]
    best = best or [folder for folder, other in related if other.standing == FOUND]
    best = best or [folder for folder, _ in related]
    # Format 1 named a project after its first commit, and recorded no clone.
    unclaimed = contexts / clone.root
    if not best and clone.root and unclaimed.is_dir() and not rows.of_project(unclaimed):
        return [unclaimed]
    return list(dict.fromkeys(best))


def find(project: Project, clone: Clone) -> Path | None:
    """Return the folder of the project that a new clone belongs to, if there is one."""
    contexts = project.store_home.resolve() / "contexts"
    host, path = _origin(project)
    if path and not host and os.path.isdir(path) and (origin := _repository_at(Path(path))):
        origin.store_home = project.store_home
        if origin.noted_key and (contexts / origin.noted_key).is_dir():
            return contexts / origin.noted_key
    found = matches(contexts, clone)
    return found[0] if len(found) == 1 else None


def has_relatives(project: Project) -> bool:
    """Return whether a clone is in no project, though one has its first commit."""
    root, folders = root_of(project), projects(project.store_home / "contexts")
    roots = {clone.root for folder in folders for clone in of_project(folder)}
    return project.key == PROVISIONAL and bool(root) and root in roots


def _repository_at(folder: Path) -> Project | None:
    from cm_guard.git.runner import GitError

    try:
        found = Project.find(folder, foreign=True)
    except GitError:
        return None  # It is someone else's, which git refuses to look into.
    return found if found and found.root == folder else None
