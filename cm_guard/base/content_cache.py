"""Results kept by what they were made from, as one file each. Any of them can be deleted."""

import functools
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

from cm_guard.base import atomic, cache, layout, paths, stores

Key = tuple[str, ...]
_Value = TypeVar("_Value")
_DIGEST_SIZE = 16
_MOST_ENTRIES = 10_000


class ContentCache:
    """It lies in a project's common git directory. Without `cm init` there, it keeps nothing."""

    def __init__(self, common_dir: Path | None) -> None:
        folder = common_dir and common_dir / layout.CONTENT_CACHE
        self._folder = None
        if folder and folder.parent.is_dir():
            # What was kept before a value became known may hold it, and is of no more use.
            self._folder = folder / digest(stores.vault_version())[:8]

    def get(self, key: Key, compute: Callable[[], _Value]) -> _Value:
        """Return the result of `compute`, which must follow from the key."""
        if (value := self.load(key)) is None:
            self.store(key, value := compute())
        return cast(_Value, value)

    def load(self, key: Key) -> Any:
        """Return what was stored under a key, or None."""
        kept = cache.content(self._folder / _name(*key)) if self._folder else b""
        # A damaged entry may still unpickle, so each starts with a digest of the rest.
        if kept[:_DIGEST_SIZE] == _digest(kept[_DIGEST_SIZE:]):
            return pickle.loads(kept[_DIGEST_SIZE:])
        return None

    def store(self, key: Key, value: object) -> None:
        """Keep a value, which must hold no secret. The key may."""
        if not self._folder:
            return
        file, data = self._folder / _name(*key), pickle.dumps(value)
        with suppress(OSError):  # A check also runs where nothing can be written.
            if not self._folder.exists():
                import shutil

                shutil.rmtree(self._folder.parent, ignore_errors=True)
            atomic.write(file, _digest(data) + data, mode=0o600, sync=False)
            if file.name.startswith("00"):  # One write in 256 is often enough.
                _drop_oldest(self._folder)


def digest(*texts: str) -> str:
    """Return a short name for some texts."""
    return _digest("\0".join(texts).encode(errors="surrogatepass")).hex()


def _name(*key: str) -> str:
    return digest(str(_code_stamp()), *key)


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=_DIGEST_SIZE).digest()


def _drop_oldest(folder: Path) -> None:
    entries = sorted(os.scandir(folder), key=lambda entry: entry.stat().st_mtime)
    for entry in entries[:-_MOST_ENTRIES]:
        os.unlink(entry)


@functools.cache
def _code_stamp() -> int:
    """Identify all of cm's code: unlike `cache.installation`, this sees one edited rule."""
    stamp = 0
    for folder, folders, names in os.walk(paths.PACKAGE):
        folders[:] = [name for name in folders if name != "__pycache__"]
        # On Windows the first is the time of creation, which a new file may inherit.
        found = (os.stat(f"{folder}/{name}") for name in names)
        stamp += sum(status.st_ctime_ns + status.st_mtime_ns for status in found)
    return stamp
