"""The hooks that were there before cm's. They are set aside, where `chain.sh` runs them.

A folder beside `hooks/` keeps a hook's own name, and where its relative links and paths lead. The
helpers that lay beside it get links there, or copies where no link can be made.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from cm_guard.base import cache

FOLDER = "hooks.before-cm"


def set_aside(file: Path, event: str) -> None:
    place = file.parent.with_name(FOLDER) / event
    place.parent.mkdir(exist_ok=True)
    if is_hook(place) and cache.content(place) != cache.content(file):
        # Ours was overwritten since, which ended the chain. The older hook is kept, not run.
        place.rename(place.with_name(f"{event}.{os.urandom(2).hex()}.replaced"))
    file.replace(place)


def is_hook(file: Path) -> bool:
    """Return whether a file of that folder is a hook, and not a link that `add_helper` made."""
    if file.is_symlink():
        return file.readlink() != Path("../hooks", file.name)
    return file.exists()


def add_helper(helper: Path) -> None:
    place = helper.parent.with_name(FOLDER) / helper.name
    with suppress(OSError):
        place.symlink_to(Path("../hooks", helper.name))
    if not os.path.lexists(place):
        (shutil.copytree if helper.is_dir() else shutil.copy2)(helper, place)


def clear(hooks: Path, aliases: list[str]) -> None:
    """Move back what has a free place, and delete what only stands for a file of `hooks/`."""
    folder = hooks.with_name(FOLDER)
    for file in folder.glob("*"):
        original = hooks / file.name
        if not is_hook(file) or (file.is_symlink() and file.name in aliases):
            file.unlink()
        elif not os.path.lexists(original):
            file.rename(original)
        else:
            _delete_if_copy(file, original)
    with suppress(OSError):
        folder.rmdir()


def _delete_if_copy(file: Path, original: Path) -> None:
    with suppress(OSError):
        if file.is_symlink():
            return
        if file.is_dir():
            for inside in file.iterdir():
                _delete_if_copy(inside, original / inside.name)
            file.rmdir()
        elif file.read_bytes() == original.read_bytes():
            file.unlink()
