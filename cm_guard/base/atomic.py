"""Writes and locks that a crash can't leave half done. The hot path imports this."""

import os
import stat
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

StrPath = str | os.PathLike[str]
ASIDE = ".cm-tmp"
BINARY = getattr(os, "O_BINARY", 0)  # Only Windows has it.


def write(
    file: StrPath,
    content: str | bytes,
    *,
    mode: int | None = None,
    sync: bool = True,
    place: "Callable[[str, StrPath], object]" = os.replace,
) -> None:
    """Replace a file in one step. What cm can make again needs no `sync` to the disk.

    `place` moves the new file in. It may leave the old one as it is by raising, and is called
    again if Windows refuses.
    """
    data = memoryview(content.encode("utf-8") if isinstance(content, str) else content)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY
    with Aside(file) as aside:
        handle = os.open(aside, flags, _mode_of(file) if mode is None else mode)
        try:
            while data:
                data = data[os.write(handle, data) :]
            if sync:
                os.fsync(handle)
        finally:
            os.close(handle)
        _change(lambda: place(aside, file))


def _mode_of(file: StrPath) -> int:
    try:
        mode = os.lstat(file).st_mode
    except FileNotFoundError:
        return 0o666
    return stat.S_IMODE(mode) if stat.S_ISREG(mode) else 0o666


def remove(file: StrPath) -> None:
    """Delete a file that another process may be reading."""
    _change(lambda: os.unlink(file))


def _change(step: "Callable[[], object]") -> None:
    if sys.platform == "win32":
        from cm_guard.base import windows

        windows.patiently(step)
    else:
        step()


def twin(file: StrPath, name: str) -> None:
    """Give a file a second name, where the file system can."""
    try:
        if os.path.lexists(name):
            os.unlink(name)
        _make(os.path.dirname(name))
        os.link(file, name, follow_symlinks=False)
    except OSError:
        pass


class Aside:
    """A free name beside a file. Whatever has it at the end of the block is deleted."""

    def __init__(self, file: StrPath) -> None:
        self.folder = os.path.dirname(file) or "."
        self.name = f"{self.folder}/.{os.urandom(4).hex()}{ASIDE}"

    def __enter__(self) -> str:
        _make(self.folder)
        return self.name

    def __exit__(self, *_: object) -> None:
        if os.path.lexists(self.name):
            os.unlink(self.name)


class Lock:
    """A lock that the system frees when its process dies, so that none is ever broken."""

    def __init__(self, file: StrPath, patience: float = 60) -> None:
        self.file = file
        self.patience = patience

    def __enter__(self) -> None:
        _make(os.path.dirname(self.file))
        self.handle = os.open(self.file, os.O_RDWR | os.O_CREAT, 0o666)
        deadline = time.monotonic() + self.patience
        while not self._take():
            if time.monotonic() >= deadline:
                from cm_guard.base.errors import Busy

                os.close(self.handle)
                raise Busy("another cm", self.file)
            time.sleep(0.005)

    def __exit__(self, *_: object) -> None:
        os.close(self.handle)

    def _take(self) -> bool:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(self.handle, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self.handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        return True


def _make(folder: str) -> None:
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
