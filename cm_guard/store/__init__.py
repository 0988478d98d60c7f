"""The store: a private git repository of contexts. This package is their only writer."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cm_guard.base import atomic, layout
from cm_guard.base.errors import CmError
from cm_guard.base.store_format import FORMAT, check_store
from cm_guard.git import commits, objects
from cm_guard.git.runner import Git

if TYPE_CHECKING:
    from cm_guard.git.repository import Repository

# Another tool keeps its own files in a folder of the same name, so all else is ignored.
_IGNORED = ["*", f"!/{layout.VERSION}", "!/contexts/", "!/contexts/*/", "!/contexts/*/*/"]
_IGNORED += [f"!/contexts/*/*/{name}" for name in layout.CONTEXT_FILES]
_CONFIG = {
    # A global hooks folder would silence the store's own guards.
    "core.hooksPath": ".git/hooks",
    "core.fsync": "committed",
    "core.fsmonitor": "false",
}


class Store:
    def __init__(self, home: Path, patience: float = 60) -> None:
        """`patience` is how many seconds to wait for another writer."""
        self.home = home.resolve()
        self.git = Git(self.home, foreign=True)
        self.contexts = self.home / "contexts"
        self.private = self.home / ".git" / "cm"
        self.patience = patience
        # The lock is in the git directory because anything under db/ may be deleted.
        self.lock = atomic.Lock(self.private / "lock", patience)
        self._held = False
        check_store(self.home)

    @property
    def exists(self) -> bool:
        return (self.home / ".git").exists()

    @cached_property
    def ref(self) -> str:
        if ref := self.git.maybe("symbolic-ref", "--quiet", "HEAD"):
            return ref
        raise CmError(
            f"the store {self.home} is not on a branch",
            fix="finish or abort the git command that stopped there",
        )

    @cached_property
    def repository(self) -> "Repository":
        """The store through GitPython, for sync and history. A save or a hook uses `git`."""
        from cm_guard.git.repository import Repository

        return Repository(self.home)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the store for writing, once it is made and what a crash left is put right."""
        if self._held:
            yield
            return
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / "db").mkdir(mode=0o700, exist_ok=True)
        with self.lock:
            self._held = True
            try:
                commits.clear_dead_locks(self.home, self.patience)
                if not (self.private / "ready").exists():
                    self._make()
                self.recover()
                yield
            finally:
                self._held = False

    def recover(self) -> None:
        """Finish bringing in a sync that was cut short."""
        if (self.private / "moving").exists():
            from cm_guard.store import moving

            with self.locked():
                moving.finish(self)

    def commit(self, message: str, files: Mapping[str, bytes | None]) -> None:
        """Commit content that has passed the gate."""
        commits.commit(self.git, self.ref, [self.ref], message, files)
        # Git packs in the background when it is due, and asking costs a process, so ask seldom.
        if os.urandom(1) == b"\0":
            self.git.maybe("gc", "--auto", "--quiet")

    def reindex(self, *folders: str) -> None:
        """Bring git's index in line with the last commit, for people who run git here."""
        self.git("reset", "--quiet", "--no-refresh", "--", *folders)

    def _make(self) -> None:
        from cm_guard.install import hooks

        self.git.require_recent()
        # Every machine's store must use one hash, whatever its git prefers.
        plain = {"GIT_DEFAULT_HASH": "sha1", "GIT_DEFAULT_REF_FORMAT": "files"}
        self.git.raw("init", "--quiet", "--template=", "--initial-branch=main", env=plain)
        for key, value in _CONFIG.items():
            self.git("config", "--local", key, value)
        atomic.write(self.home / ".git/info/exclude", "\n".join(_IGNORED) + "\n")
        atomic.write(self.home / ".git/info/attributes", "* -text -filter -ident\n")
        hooks.guard_store(self.home)
        version = f"{FORMAT}\n".encode()
        atomic.write(self.home / layout.VERSION, version)
        if objects.blobs(self.git, [f"HEAD:{layout.VERSION}"]) == [None]:
            parents = [self.ref] if self.git.commit("HEAD") else []
            message = f"start the store {os.urandom(4).hex()}"
            commits.commit(self.git, self.ref, parents, message, {layout.VERSION: version})
        self.reindex(layout.VERSION)
        atomic.write(self.private / "ready", "")
