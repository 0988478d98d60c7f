"""Results that depend on content alone, kept as one file each. Any of them can be deleted."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar, cast

from cm_guard.base import atomic, layout, paths

_Value = TypeVar("_Value")
_MOST_ENTRIES = 10_000


class ContentCache:
    """It lies in a project's common git directory. Without `cm init` there, it keeps nothing."""

    def __init__(self, common_dir: Path | None) -> None:
        folder = common_dir and common_dir / layout.CONTENT_CACHE
        self._folder = folder if folder and folder.parent.is_dir() else None

    def get(self, key: tuple[str, ...], compute: Callable[[], _Value]) -> _Value:
        """Return the result of `compute`, which must follow from the key and hold no secret."""
        if not self._folder:
            return compute()
        content = "\0".join([str(_code_stamp()), *key]).encode(errors="surrogatepass")
        name = blake2b(content, digest_size=16).hexdigest()
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            return cast(_Value, pickle.loads((self._folder / name).read_bytes()))
        value = compute()
        with suppress(OSError):  # A check also runs where nothing can be written.
            atomic.write(self._folder / name, pickle.dumps(value), mode=0o600, sync=False)
            if name.startswith("00"):  # One write in 256 is often enough.
                _drop_oldest(self._folder)
        return value


NO_CACHE = ContentCache(None)


def _drop_oldest(folder: Path) -> None:
    entries = sorted(os.scandir(folder), key=lambda entry: entry.stat().st_mtime)
    for entry in entries[:-_MOST_ENTRIES]:
        os.unlink(entry)


@cache
def _code_stamp() -> int:
    """Identify cm's own code, so that an upgrade or an edited rule finds no old result."""
    stamp = 0
    for folder, folders, names in os.walk(paths.PACKAGE):
        folders[:] = [name for name in folders if name != "__pycache__"]
        stamp += sum(os.stat(f"{folder}/{name}").st_ctime_ns for name in names)
    return stamp
