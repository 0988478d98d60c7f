"""The store: a private git repository of contexts. Only this package commits them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cm_guard.base import atomic, cache, layout, stores
from cm_guard.base.errors import Busy, CmError
from cm_guard.base.store_format import FORMAT, check_store
from cm_guard.git import commits, config, objects
from cm_guard.git.runner import Git

if TYPE_CHECKING:
    from cm_guard.git.repository import Repository

# Another tool keeps its own files in a folder of the same name, so all else is ignored.
_IGNORED = ["*", f"!/{layout.VERSION}", "!/contexts/", "!/contexts/**/"]
_IGNORED += [f"!/contexts/*/*/**/*{suffix}" for suffix in layout.MARKDOWN]
_IGNORED += [f"!/contexts/*/*/{name}" for name in (layout.ACKS, *layout.TABLES)]
_IGNORED += [f"!/contexts/*/{layout.PROJECT_RECORD}", "/contexts/**/.*"]
# How the subject begins if a commit changes nobody's words, and how to leave those out of a log.
RECORD_ONLY = "(record) "
WITHOUT_RECORDS = ("--invert-grep", f"--grep=^{RECORD_ONLY}")
# More than these are not named on git's command line.
MOST_PATHS = 50
_CONFIG = {
    # A global hooks folder would silence the store's own guards.
    "core.hooksPath": ".git/hooks",
    "core.fsync": "committed",
    "core.fsmonitor": "false",
}


class Store:
    def __init__(self, home: Path, patience: float = 60) -> None:
        """`patience` is how many seconds to wait for another writer."""
        stores.use(home)
        self.home = home.resolve()
        self.git = Git(self.home, foreign=True)
        self.contexts = self.home / "contexts"
        self.private = self.home / ".git" / "cm"
        # The lock is in the git directory because anything under db/ may be deleted.
        self.lock = atomic.Lock(self.private / "lock", patience)
        self._held = False
        self._index_behind = self.private / "index-behind"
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
        try:
            with self.lock:
                self._held = True
                commits.clear_dead_locks(self.home, self.lock.patience)
                if self._is_moving:
                    from cm_guard.store import moving

                    moving.finish(self)
                if not self._is_ready:
                    self._make()
                if self._index_behind.exists():
                    self.reindex()
                    self._index_behind.unlink()
                yield
        except Busy:
            self.lock.patience = 0  # One wait is enough for a hook or a command.
            raise
        finally:
            self._held = False

    @property
    def _is_moving(self) -> bool:
        return (self.private / "moving").exists()

    @property
    def _is_ready(self) -> bool:
        return cache.content(self.home / ".git" / layout.READY) == str(FORMAT).encode()

    def recover(self) -> None:
        """Finish a sync or an upgrade that was cut short."""
        if self._is_moving or (self.exists and not self._is_ready):
            with self.locked():
                pass

    def tracked_as(self, path: Path) -> str:
        return path.relative_to(self.home).as_posix()

    def commit(self, message: str, files: Mapping[str, bytes | None]) -> None:
        """Commit content that has passed the gate."""
        self._index_behind.touch()
        commits.commit(self.git, self.ref, [self.ref], message, files)
        self.reindex(*(files if len(files) <= MOST_PATHS else ["contexts"]))
        self._index_behind.unlink()
        # Git packs in the background when it is due, and asking costs a process, so ask seldom.
        if os.urandom(1) == b"\0":
            self.git.maybe("gc", "--auto", "--quiet")

    def reindex(self, *folders: str) -> None:
        """Bring git's index in line with the last commit, for people who run git here."""
        self.git("reset", "--quiet", "--no-refresh", "--", *folders)

    def _make(self) -> None:
        """Make the store, or bring it up from format 1. Each step can be taken again."""
        from cm_guard.install import hooks
        from cm_guard.store import copying, records

        self.git.require_recent()
        # Every machine's store must use one hash, whatever its git prefers.
        plain = {"GIT_DEFAULT_HASH": "sha1", "GIT_DEFAULT_REF_FORMAT": "files"}
        self.git.raw("init", "--quiet", "--template=", "--initial-branch=main", env=plain)
        for key, value in _CONFIG.items():
            config.put(self.git, key, value)
        excludes = self.home / ".git/info/exclude"
        lines = os.fsdecode(cache.content(excludes)).splitlines()
        own = [line for line in lines if line not in _IGNORED and not line.startswith("!/contexts")]
        atomic.write(excludes, os.fsencode("\n".join([*_IGNORED, *own, ""])))
        atomic.write(self.home / ".git/info/attributes", "* -text -filter -ident\n")
        hooks.guard_store(self.home)
        version = f"{FORMAT}\n".encode()
        atomic.write(self.home / layout.VERSION, version)
        if objects.blobs(self.git, [f"HEAD:{layout.VERSION}"]) != [version]:
            parents = [self.ref] if self.git.commit("HEAD") else []
            message = f"start format {FORMAT} of the store {os.urandom(4).hex()}"
            commits.commit(self.git, self.ref, parents, message, {layout.VERSION: version})
        self.reindex(layout.VERSION)
        records.complete(self)
        for folder in self.contexts.glob("[!.]*"):
            if folder.is_dir() and not (folder / layout.PROJECT_RECORD).exists():
                copying.remember(self, folder)
        atomic.write(self.home / ".git" / layout.READY, str(FORMAT))
