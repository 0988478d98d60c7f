"""The shell scripts of the top-level `hooks/`, and the one of them that starts cm."""

import os
import re
import shlex
import sys
from pathlib import Path

from cm_guard.base import atomic, cache, layout, paths
from cm_guard.git import quick
from cm_guard.notes import names

# pre-commit and prek install each `rev` apart. Such a copy is never upgraded, and may be deleted.
_IN_A_FRAMEWORKS_CACHE = re.compile(r"/(?:py_env|hooks/python)-[^/]+/(?:bin|Scripts)/")


def filled(template: str, **values: str) -> bytes:
    """Return a script with the files that it includes, and each `@NAME@` as a word of the shell."""
    text = re.sub(r"(?m)^@INCLUDE (.+)@\n", lambda name: _shipped(name[1]), _shipped(template))
    return os.fsencode(re.sub(r"@([A-Z]+)@", lambda key: shlex.quote(values[key[1]]), text))


def _shipped(name: str) -> str:
    return paths.shipped(f"hooks/{name}").read_text(encoding="utf-8")


def put(file: Path, script: bytes) -> None:
    if cache.content(file) != script or not os.access(file, os.X_OK):
        atomic.write(file, script, mode=0o755)


def write_runner(git_dir: Path, *, keep_store: bool = False) -> None:
    """Write the script that knows where this copy of cm is, and which store it uses."""
    if keep_store:
        store = _runner_values(git_dir).get("cm_store", "")
    else:
        chosen = quick.chosen_store(str(git_dir))
        store = str(paths.store_home(chosen)) if chosen else ""
    put(git_dir / layout.CHOSEN_STORE, os.fsencode(store))
    put(git_dir / "cm" / "by-config", filled("by-config.sh"))
    text = filled(
        "run.sh",
        PYTHON=Path(sys.executable).as_posix(),
        LIBRARY=str(paths.PACKAGE.parent),
        STORE=store,
        VERSION=cache.installation(),
        NAMES=names.for_grep(),
    )
    put(git_dir / "cm" / "run", text)


def runner_works(git_dir: Path) -> bool:
    values = _runner_values(git_dir)
    needed = (values.get("cm_python", ""), f"{values.get('cm_library')}/cm_guard/hook.py")
    return all(map(os.path.exists, needed))


def belong_to_another_copy(git_dir: Path) -> bool:
    """Return whether the scripts call an install of cm that will renew them itself."""
    values = _runner_values(git_dir)
    library = values.get("cm_library", "")
    is_this = os.path.realpath(library) == os.path.realpath(paths.PACKAGE.parent)
    if is_this or _IN_A_FRAMEWORKS_CACHE.search(values.get("cm_python", "")):
        return False
    # Version 0.1 can't read the store any more, unless it has been upgraded in place.
    return "cm_version" in values or os.path.exists(f"{library}/cm_guard/install/renewal.py")


def _runner_values(git_dir: Path) -> dict[str, str]:
    """Return the variables that the runner sets above its first empty line."""
    head = os.fsdecode(cache.content(git_dir / "cm" / "run")).partition("\n\n")[0]
    return dict(word.partition("=")[::2] for word in shlex.split(head, comments=True))
