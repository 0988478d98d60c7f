"""The git worktree that cm was called in."""

import os
from functools import cached_property
from pathlib import Path

from cm_guard.base import files, layout, paths
from cm_guard.base.config import Settings, load, parse
from cm_guard.base.errors import CmError
from cm_guard.git import quick
from cm_guard.git.runner import Git, GitError

PROVISIONAL = "new-"


class Project:
    """Each fact is asked of git once, when first needed."""

    def __init__(self, root: Path, git_dir: Path, common_dir: Path, *, shallow: bool) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.shallow = shallow
        self.git = Git(root)
        self.chosen_store = quick.chosen_store(str(common_dir))
        self.store_home = paths.store_home(self.chosen_store)

    @classmethod
    def find(cls, folder: Path | None = None) -> "Project | None":
        try:
            answer = Git(folder or Path.cwd())(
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
        return cls(Path(root), Path(git_dir), Path(common_dir), shallow=shallow == "true")

    @classmethod
    def require(cls, folder: Path | None = None) -> "Project":
        if project := cls.find(folder):
            return project
        raise CmError(
            "this folder is in no git worktree", fix="run cm inside one, or `git init` first"
        )

    def forget(self) -> None:
        """Ask git again, as after waiting for a lock."""
        for fact in ("_position", "config", "key"):
            self.__dict__.pop(fact, None)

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
    def config(self) -> dict[str, str]:
        """Git's configuration, with section and key in lower case as git prints them."""
        entries = (entry.partition("\n") for entry in self.git.fields("config", "-z", "--list"))
        return {key: value for key, _, value in entries}

    def is_on(self, key: str) -> bool:
        """Return whether a switch of git's configuration is on, as it is unless it is set."""
        return key not in self.config or self.git.maybe("config", "--type=bool", key) != "false"

    def remember(self, key: str, value: str | None) -> None:
        """Set or unset one key of the repository's own configuration."""
        if value is None:
            self.git.maybe("config", "--local", "--unset-all", key)
            self.config.pop(key, None)
        elif self.config.get(key) != value:
            self.git("config", "--local", "--", key, value)
            self.config[key] = value

    @cached_property
    def default_branch(self) -> str | None:
        """The full name of the branch that the others start from."""
        configured = self.config.get("init.defaultbranch", "main")
        names = ("main", "master", configured, "trunk", "develop")
        wanted = ["refs/remotes/origin/HEAD"]
        wanted += [f"refs/{at}/{name}" for at in ("remotes/origin", "heads") for name in names]
        rows = self.git("for-each-ref", "--format=%(refname) %(symref)", *wanted).splitlines()
        found = {name: target or name for name, _, target in (row.partition(" ") for row in rows)}
        return next((found[name] for name in wanted if name in found), None)

    @cached_property
    def key(self) -> str:
        """What the store calls this project: the same in every clone once the root is known."""
        known = self.config.get("cm.project", "")
        if known.isalnum():
            return known
        if not known.removeprefix(PROVISIONAL).isalnum():
            known = PROVISIONAL + os.urandom(6).hex()
        return self._root() or known

    def check_key(self) -> None:
        """Take a new key if the root commit was rewritten, and no branch has the old one."""
        if not self.shallow and self.head:
            roots = self.git("rev-list", "--max-parents=0", "--branches", "--remotes", "HEAD", "--")
            if not any(root.startswith(self.key) for root in roots.split()):
                self.key = self._root() or self.key

    def _root(self) -> str | None:
        start = None if self.shallow else self.default_branch or self.head
        return start and self.git("rev-list", "--first-parent", "--max-parents=0", start, "--")[:12]


def store_home_of(project: Project | None) -> Path:
    return project.store_home if project else paths.store_home()
