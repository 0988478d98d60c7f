"""The git worktree that cm was called in."""

import os
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cm_guard.base import cache, context_link, files, layout, paths, rows
from cm_guard.base.config import Settings, load, parse
from cm_guard.base.errors import CmError
from cm_guard.git import config as git_config
from cm_guard.git import quick
from cm_guard.git.runner import Git, GitError

PROVISIONAL = "new-"
# In git's configuration: the project's key, the clone's id, and how the store last saw the clone.
PROJECT, CLONE, SEEN = "cm.project", "cm.clone", "cm.seen"
_REDIRECTING = ("GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_SHALLOW_FILE")


class Project:
    """Each fact is asked of git once, when first needed."""

    def __init__(self, root: Path, git_dir: Path, common_dir: Path, *, shallow: bool) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.shallow = shallow
        self.git = Git(root)
        self._config_stamp: cache.Stamp | None = None
        self.chosen_store = quick.chosen_store(str(common_dir))
        self.store_home = paths.store_home(self.chosen_store)

    @classmethod
    def find(cls, folder: Path | None = None, *, foreign: bool = False) -> "Project | None":
        """Return the worktree that holds a folder. Without one, the store is never taken for it."""
        if not folder and not foreign and (known := _known_here()):
            return known
        try:
            answer = Git(folder or Path.cwd(), foreign=foreign)(
                *("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir"),
                *("--git-common-dir", "--is-shallow-repository"),
            )
        except GitError as error:
            if "not a git repository" in error.problem or "work tree" in error.problem:
                return None
            raise
        if answer.startswith("--"):  # An old git repeats the option that it doesn't know.
            Git(Path.cwd()).require_recent()
        root, git_dir, common_dir, shallow = answer.split("\n")
        if not folder and os.path.exists(f"{common_dir}/{layout.READY}"):
            return _through_link()
        # On Windows, git and Python may spell a mapped drive or a short name differently.
        folders = (Path(os.path.realpath(name)) for name in (root, git_dir, common_dir))
        found = cls(*folders, shallow=shallow == "true")
        found.git.foreign = foreign
        return found

    @classmethod
    def require(cls, folder: Path | None = None, *, foreign: bool = False) -> "Project":
        if project := cls.find(folder, foreign=foreign):
            return project
        if any(
            (above / ".git" / layout.READY).exists()
            for above in ((folder or Path.cwd()) / "_").parents
        ):
            raise CmError("this folder is in cm's store", fix="run cm in the project's folder")
        raise CmError(
            "this folder is in no git worktree", fix="run cm inside one, or `git init` first"
        )

    def forget(self) -> None:
        """Ask git again, as after waiting for a lock."""
        is_changed = cache.stamp(self.common_dir / "config") != self._config_stamp
        for fact in ("_position", "key", *(["config_rows", "config"] if is_changed else [])):
            self.__dict__.pop(fact, None)

    def has_moved(self) -> bool:
        """Return whether another branch has been checked out since cm asked."""
        before = self.branch
        del self._position
        return self.branch != before

    @property
    def branch(self) -> str | None:
        """The checked-out branch, or None on a detached HEAD."""
        return self._position[0]

    @property
    def head(self) -> str | None:
        """The checked-out commit, or None before the first one."""
        return self._position[1]

    @cached_property
    def _position(self) -> tuple[str | None, str | None]:
        try:
            return quick.position(str(self.git_dir), str(self.common_dir))
        except LookupError:
            return self.git("branch", "--show-current") or None, self.commit("HEAD")

    def left_out(self, path: str) -> bytes | None:
        """Return a tracked file that a sparse checkout keeps out of the worktree."""
        if not (self.git_dir / "info/sparse-checkout").exists() or (self.root / path).exists():
            return None
        text = self.git.maybe("cat-file", "blob", f":{path}")
        return None if text is None else os.fsencode(text)

    def settings(self) -> Settings:
        if tracked := self.left_out(layout.SETTINGS):
            return parse(files.decode(layout.SETTINGS, tracked))
        return load(self.root)

    def commit(self, revision: str) -> str | None:
        return self.git.commit(revision)

    @cached_property
    def config_rows(self) -> list[tuple[str, str]]:
        """Git's configuration, with section and key in lower case as git prints them."""
        self._config_stamp = cache.stamp(self.common_dir / "config")
        entries = (entry.partition("\n") for entry in self.git.fields("config", "-z", "--list"))
        return [(key, value) for key, _, value in entries]

    @cached_property
    def config(self) -> dict[str, str]:
        """The last value of each key."""
        return dict(self.config_rows)

    def is_on(self, key: str) -> bool:
        """Return whether a switch of git's configuration is on, as it is unless it is set."""
        return key not in self.config or self.git.maybe("config", "--type=bool", key) != "false"

    def remember(self, key: str, value: str | None) -> None:
        """Set or unset one key of the repository's own configuration."""
        wanted = [] if value is None else [(key, value)]
        if [row for row in self.config_rows if row[0] == key] == wanted:
            return
        if value is None:
            git_config.unset(self.git, key)
        else:
            git_config.put(self.git, key, value)
        self.config_rows = [row for row in self.config_rows if row[0] != key] + wanted
        self.config = dict(self.config_rows)

    @cached_property
    def default_branch(self) -> str | None:
        """The full name of the branch that the others start from."""
        configured = self.config.get("init.defaultbranch", "main")
        names = ("main", "master", configured, "trunk", "develop")
        wanted = ["refs/remotes/origin/HEAD"]
        wanted += [f"refs/{at}/{name}" for at in ("remotes/origin", "heads") for name in names]
        with suppress(LookupError):
            return quick.first_ref(str(self.common_dir), wanted)
        rows = self.git("for-each-ref", "--format=%(refname) %(symref)", *wanted).splitlines()
        found = {name: target or name for name, _, target in (row.partition(" ") for row in rows)}
        return next((found[name] for name in wanted if name in found), None)

    @property
    def in_use(self) -> bool:
        """Whether cm keeps files in this clone. `cm uninstall` ends that."""
        return PROJECT in self.config

    @property
    def label(self) -> str:
        """The name of the clone's folder."""
        home = self.common_dir.parent if self.common_dir.name.startswith(".") else self.common_dir
        return home.name.removesuffix(".git")

    @property
    def as_seen(self) -> str:
        """What, once it changes, makes the store's record of this clone out of date."""
        facts = (self.config.get("remote.origin.url"), self.shallow, self.head is None)
        return f"{cache.checksum(os.fsencode(str(facts))).hex()} {self.common_dir}"

    @property
    def is_as_seen(self) -> bool:
        """Whether the store's record of this clone is up to date."""
        key = self.noted_key
        noted = (self.config.get(PROJECT), self.config.get(SEEN))
        return self._is_member_of(key) and noted == (key, self.as_seen)

    @property
    def contexts_folder(self) -> Path:
        """Where the store keeps this project's contexts and private rules."""
        return self.store_home.resolve() / "contexts" / self.key

    @property
    def shown_folder(self) -> str:
        """The folder of the context that this worktree last showed, or "" if it has shown none."""
        record = os.fsdecode(cache.content(self.git_dir / layout.RECORD))
        return (
            context_link.target(self.root) or record.partition("\ncontext ")[2].partition("\n")[0]
        )

    @property
    def waiting_folder(self) -> Path:
        """It exists while something that was saved in a sandbox waits to be taken in."""
        return self.root / layout.WAITING / self.clone_id

    def _is_member_of(self, key: str) -> bool:
        record = rows.of_project(self.store_home / "contexts" / key)
        return any(row[:1] == (self.clone_id,) for row in record.all("clone"))

    @property
    def clone_id(self) -> str:
        """What the store's records call this clone, or "" if they don't know it yet."""
        return "" if self._is_copy else self.config.get(CLONE, "")

    @property
    def _is_copy(self) -> bool:
        """Whether this folder is a copy, configuration and all, of one that is still there."""
        original = self.config.get(SEEN, "").partition(" ")[2]
        if original in ("", str(self.common_dir)) or CLONE not in self.config:
            return False
        is_there = os.fsencode(self.config[CLONE]) in cache.content(f"{original}/config")
        return is_there and not self.common_dir.samefile(original)

    @property
    def noted_key(self) -> str:
        """The key of the project that this clone has joined, or "" if it has joined none."""
        key = self.config.get(PROJECT, "")
        if self._is_copy or not rows.is_folder_name(key):
            return ""
        folder = self.store_home / "contexts" / key
        return rows.followed(folder, rows.of_project).name

    @cached_property
    def key(self) -> str:
        """The name of the project's folder in the store. It is PROVISIONAL until there is one."""
        contexts, noted = self.store_home / "contexts", self.noted_key
        if not contexts.is_dir() or (noted and self._is_member_of(noted)):
            return noted or PROVISIONAL
        from cm_guard.git import clones

        # A sync that parts two projects moves the clone before it can tell it so.
        if noted and (home := clones.home_of(contexts / noted, {self.clone_id})).is_dir():
            return home.name
        found = clones.find(self, clones.describe(self))
        return found.name if found else noted or PROVISIONAL


def _known_here() -> Project | None:
    """Spare git's process at the root of a plain worktree of the user's that cm has shown."""
    if sys.platform == "win32" or not os.environ.keys().isdisjoint(_REDIRECTING):
        return None
    git_dir, common_dir = (Path(os.path.realpath(folder)) for folder in quick.directories())
    if not (git_dir / layout.RECORD).exists() or git_dir.stat().st_uid != os.geteuid():
        return None
    settings = cache.content(common_dir / "config").lower()
    # `core.worktree`, here or in a worktree's own settings, puts the root somewhere else.
    if b"worktree" in settings or b"bare = false" not in settings:
        return None
    return Project(Path.cwd(), git_dir, common_dir, shallow=(common_dir / "shallow").exists())


def _through_link() -> "Project | None":
    """Return the project whose link to its context the shell has followed into the store."""
    # Windows keeps the path by which the folder was entered, and elsewhere only the shell does.
    shown = Path.cwd().as_posix() if os.name == "nt" else os.environ.get("PWD", "")
    root, link, _ = f"{shown}/".rpartition(f"/{layout.CONTEXT_LINK}/")
    if link and os.path.isdir(shown) and os.path.samefile(shown, "."):
        return Project.find(Path(root))
    return None


def store_home_of(project: Project | None) -> Path:
    return project.store_home if project else paths.store_home()
