"""The store's `kept/` folder, for text that cm is about to overwrite."""

import os
import time
from pathlib import Path

from cm_guard.base import atomic


def keep(home: Path, file: str, content: bytes) -> Path:
    """Put a file's content where nothing overwrites it, and its secrets in `secrets.md`."""
    from cm_guard.secrets import vault

    text = vault.take_out(home, content.decode(errors="surrogateescape"))
    kept = _place(home, Path(file).name)
    atomic.write(kept, text.encode(errors="surrogateescape"), mode=0o600)
    return kept


def keep_folder(home: Path, folder: Path) -> Path:
    import shutil

    kept = _place(home, folder.name)
    kept.parent.mkdir(exist_ok=True)
    return Path(shutil.move(folder, kept))


def _place(home: Path, name: str) -> Path:
    return home / "kept" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}-{name}"
