"""Keeping cm's generated files out of git, through a block in `info/exclude`."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cm_guard.base import atomic, cache
from cm_guard.git import worktree
from cm_guard.git.project import Project

_FIRST, _LAST = b"# cm-guard: generated files\n", b"# cm-guard: end\n"
# An editor may have changed the line endings.
_BLOCK = (rb"(?s)%s(.*?)(?:%s|\Z)" % (_FIRST, _LAST)).replace(b"\n", rb"\r?\n")
_OWN_FILE = _FIRST + b"/.gitignore\n"


def ignore(project: Project, paths: Iterable[str]) -> None:
    """Have git ignore these paths in every worktree."""
    paths = list(paths)
    file, before, ours, after = _excludes(project)
    wanted = [f"/{path}\n".encode() for path in paths] + [f".*{atomic.ASIDE}\n".encode()]
    if missing := [line for line in wanted if line not in ours.splitlines(keepends=True)]:
        # Ours go first, so that a last line without a newline stays as it was.
        atomic.write(file, before + _FIRST + ours + b"".join(missing) + _LAST + after, sync=False)
    doubtful = [path for path in paths if _may_be_unignored(project.root, path)]
    for path in sorted(set(doubtful) - worktree.ignored(project.git, doubtful)):
        _ignore_beside(project.root / path)


def _may_be_unignored(root: Path, path: str) -> bool:
    """A `!` rule in a `.gitignore` outranks `info/exclude`."""
    texts = (cache.content(root / folder / ".gitignore") for folder in Path(path).parents)
    return "/" in path and any(b"\n!" in b"\n" + text for text in texts)


def _ignore_beside(file: Path) -> None:
    """The deepest `.gitignore` outranks all. If that is the user's, the commit hook steps in."""
    rules = file.with_name(".gitignore")
    text = cache.content(rules) if os.path.lexists(rules) else _OWN_FILE
    line = f"/{file.name}\n".encode()
    if text.startswith(_OWN_FILE) and line not in text and file.parent.resolve() == file.parent:
        atomic.write(rules, text + line, sync=False)


def remove_own_files(project: Project, root: Path) -> None:
    """Delete the `.gitignore` files that cm wrote in a worktree, and folders that held no more."""
    _, _, ours, _ = _excludes(project)
    for line in os.fsdecode(ours).splitlines():
        rules = (root / line.removeprefix("/")).with_name(".gitignore")
        if cache.content(rules).startswith(_OWN_FILE) and rules.parent.resolve() == rules.parent:
            rules.unlink()
            with suppress(OSError):
                os.removedirs(rules.parent)


def show(project: Project, path: str) -> bool:
    """Have git see a path again. Return whether cm had hidden it."""
    file, before, ours, after = _excludes(project)
    lines = [line for line in ours.splitlines(keepends=True) if line != f"/{path}\n".encode()]
    if (rest := b"".join(lines)) != ours:
        atomic.write(file, before + _FIRST + rest + _LAST + after, sync=False)
    return rest != ours


def stop_ignoring(project: Project) -> None:
    file, before, ours, after = _excludes(project)
    if ours:
        atomic.write(file, before + after)


def _excludes(project: Project) -> tuple[Path, bytes, bytes, bytes]:
    file = (project.common_dir / "info" / "exclude").resolve()
    text = cache.content(file)
    if block := re.search(_BLOCK, text):
        return file, text[: block.start()], block[1].replace(b"\r", b""), text[block.end() :]
    return file, b"", b"", text
