"""A project's captures on disk: one private file each, until it expires."""

import functools
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cm_guard.base import atomic, cache, layout, stores
from cm_guard.base.errors import CmError
from cm_guard.git.project import PROVISIONAL, Project
from cm_guard.store import waiting

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

INDEX = "index.db"
_DAY = 86400
_SUFFIX = ".out"


class Capture(NamedTuple):
    """`title` is the command and how it ended, on one line. Both parts are redacted."""

    title: str
    text: str


class Storage:
    def __init__(self, project: Project, days: int) -> None:
        self.days = days
        self._project = project
        self._top = project.store_home / layout.CAPTURES
        # Until a project has its key, it goes by where it is.
        self._keyless = self._top / f"{PROVISIONAL}{zlib.crc32(bytes(project.common_dir)):08x}"
        self.folder = self._keyless if PROVISIONAL in project.key else self._top / project.key

    def prepare(self) -> Path:
        """Make the folder, private at each level, and return it."""
        for folder in (*self.folder.parents[2::-1], self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._keyless != self.folder:
            for file in self._keyless.glob(f"*{_SUFFIX}"):
                with suppress(FileNotFoundError):
                    file.replace(self.folder / file.name)
        if cache.content(self.folder / "days") != str(self.days).encode():
            atomic.write(self.folder / "days", str(self.days), mode=0o600, sync=False)
        self._expire_all()
        return self.folder

    def folder_for_indexes(self) -> Path:
        """Return the folder, or one that lasts as long as the process if the store is read-only."""
        with suppress(OSError):
            if not waiting.is_needed(self._project) and os.access(self.prepare(), os.W_OK):
                return self.folder
        return Path(_scratch().name)

    def keep(self, capture: Capture) -> str:
        """Store a capture and return its handle."""
        if waiting.is_needed(self._project):
            folder = waiting.make_folder(self._project, waiting.CAPTURES)
            _expire(folder, self.days)
        else:
            folder = self.prepare()
        handle = os.urandom(4).hex()
        content = f"{capture.title}\n{capture.text}"
        atomic.write(folder / (handle + _SUFFIX), content, mode=0o600, sync=False)
        return handle

    def take_in(self, folder: Path) -> None:
        """Move the captures that were kept in a sandbox into the store, redacted once more."""
        from cm_guard.recall.capture import clip

        for file in folder.glob(f"{'[0-9a-f]' * 8}{_SUFFIX}"):
            if text := clip.clean(cache.content(file).decode(errors="replace")):
                atomic.write(self.prepare() / file.name, text, mode=0o600, sync=False)
                os.utime(self.folder / file.name, (time.time(), file.stat().st_mtime))
            file.unlink()
        if not any(folder.glob(f"*{atomic.ASIDE}")) and not any(folder.glob(f"*{_SUFFIX}")):
            waiting.remove(folder)

    def _folders(self) -> list[Path]:
        """Return where captures may lie: in the store, or waiting in the worktree."""
        left = [f for f in waiting.folders(self._project) if f.name == waiting.CAPTURES]
        return [folder for folder in (self.folder, *left) if folder.is_dir()]

    def read(self, handle: str) -> Capture:
        for file in (folder / (handle + _SUFFIX) for folder in self._folders()):
            with suppress(FileNotFoundError):
                if not file.is_symlink():
                    title, _, text = _redacted(file).partition("\n")
                    return Capture(title, text)
        return Capture("", "")

    def handles(self) -> dict[str, float]:
        """Return each live capture's handle and time, the oldest first."""
        with suppress(OSError):  # A read-only store can still be searched.
            self.prepare()
        written = {name: at for folder in self._folders() for name, at in _written(folder).items()}
        oldest = time.time() - self.days * _DAY
        live = (name for name, at in written.items() if name.endswith(_SUFFIX) and at >= oldest)
        return {
            name.removesuffix(_SUFFIX): written[name]
            for name in sorted(live, key=written.__getitem__)
        }

    def _expire_all(self) -> None:
        """Once an hour, expire what every project keeps, each by its own setting."""
        swept = cache.stamp(self._top / "swept")
        if swept and 0 <= time.time_ns() - swept[0] < 3600e9:
            return
        atomic.write(self._top / "swept", "", mode=0o600, sync=False)
        for setting in self._top.glob("*/days"):
            if (days := cache.content(setting)).isdigit():
                _expire(setting.parent, int(days))


def _redacted(file: Path) -> str:
    """Return a capture's file, without the values that have become known since it was kept."""
    text, kept = file.read_bytes().decode(errors="replace"), file.stat().st_mtime_ns
    # A vault that was copied here may have kept an old time of modification.
    if all(max(stamp[0], os.stat(vault).st_ctime_ns) < kept for vault, stamp in stores.vaults()):
        return text
    from cm_guard import secrets

    return secrets.redact_all(text)


def _written(folder: Path) -> dict[str, float]:
    found = {}
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):
            found[entry.name] = entry.stat().st_mtime
    return found


def _expire(folder: Path, days: int) -> None:
    """Delete the captures that are so old, and the indexes that were not used for so long."""
    oldest, kinds = time.time() - days * _DAY, (_SUFFIX, ".db", atomic.ASIDE)
    old = [name for name, at in _written(folder).items() if at < oldest and name.endswith(kinds)]
    handles = [name.removesuffix(_SUFFIX) for name in old if name.endswith(_SUFFIX)]
    if handles and INDEX not in old and (folder / INDEX).exists():
        try:
            from cm_guard.recall.search import index

            index.using(folder / INDEX, lambda db: db.forget(handles), patience=0)
        except CmError:
            old.append(INDEX)  # The next search makes a new one.
    for name in old:
        (folder / name).unlink(missing_ok=True)


@functools.cache
def _scratch() -> "TemporaryDirectory[str]":
    from tempfile import TemporaryDirectory

    return TemporaryDirectory(prefix="cm-")
