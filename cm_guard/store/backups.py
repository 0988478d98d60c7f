"""The store's `kept/` folder, for text that cm is about to overwrite."""

import os
import time
from pathlib import Path

from cm_guard.base import atomic


def keep(home: Path, file: str, content: bytes) -> Path:
    """Put a file's content where nothing overwrites it."""
    stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    kept = home / "kept" / f"{stamp}-{Path(file).name}"
    atomic.write(kept, content, mode=0o600)
    return kept
