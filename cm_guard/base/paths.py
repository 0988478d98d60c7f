"""Where things live."""

import os
import re
from pathlib import Path

from cm_guard.base import stores
from cm_guard.base.errors import CmError

PACKAGE = Path(__file__).parent.parent


def store_home(chosen: str = "") -> Path:
    """Return the store's folder, and have the secret finder know that store's values.

    Inside a project, ask `Project.store_home` instead.
    """
    home = Path(chosen or stores.default()).expanduser().absolute()
    stores.use(home)
    return home


def shipped(name: str) -> Path:
    """Return a file of `hooks/` or `ci/`, which a wheel carries inside the package."""
    return PACKAGE / "shipped" / name if (PACKAGE / "shipped").is_dir() else PACKAGE.parent / name


def readable(root: Path, relative: str) -> Path | None:
    """Return the real file behind a path of the worktree, unless a link leads out of it."""
    file = Path(os.path.realpath(root / relative))
    inside = file.is_relative_to(root) and ".git" not in map(
        str.lower, file.parts[len(root.parts) :]
    )
    return file if inside and file.is_file() else None


def writable(root: Path, relative: str) -> Path:
    """Return a path of the worktree that `atomic.write` can replace without crossing a link."""
    file = root / relative
    if ".." in Path(relative).parts or Path(os.path.realpath(file.parent)) != file.parent:
        raise CmError(
            f"{relative} lies behind a link, and cm writes through none",
            fix="replace the link with a real folder",
        )
    return file


def encode_name(name: str) -> str:
    """Return one safe path component for any name. Distinct names stay distinct."""
    # The `/` of `feature/pay`, the `.` of `.git`, and the `C` of Windows' device name `CON`.
    unsafe = r"[^\w.+@ -]|^[. -]|[. ]$|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))."
    return re.sub(unsafe, lambda m: "".join(f"%{byte:02X}" for byte in os.fsencode(m[0])), name)


def decode_name(component: str) -> str:
    escapes = r"(?:%[0-9A-F]{2})+"
    return re.sub(escapes, lambda m: os.fsdecode(bytes.fromhex(m[0].replace("%", ""))), component)
