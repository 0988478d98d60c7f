"""Taking over from an install that kept no records, only an unversioned state and db/worktrees.

Its ledger holds checksums of another kind, but its state holds the bytes that it wrote.
"""

import os
from contextlib import suppress
from pathlib import Path

from cm_guard.base import atomic, cache, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.contexts import state, view
from cm_guard.contexts.state import NO_STANDING, Record, View
from cm_guard.git import quick
from cm_guard.git.project import Project

_OLD_STATE = "cm/state-0.1"


def take_over(project: Project, patience: float = 60) -> None:
    """Call this before reading a worktree's record or replacing its state, without its lock."""
    try:
        take_over_store(project.store_home)
    except OSError:
        # The store is read-only. It will need the old state, which is about to be replaced.
        if old_view(project.git_dir) and not (project.git_dir / _OLD_STATE).exists():
            atomic.twin(project.git_dir / layout.STATE, f"{project.git_dir}/{_OLD_STATE}")
        raise
    _take_over_worktree(project.git_dir, patience)


def _take_over_worktree(git_dir: Path, patience: float) -> None:
    if not (git_dir / layout.RECORD).exists() and old_view(git_dir):
        with state.lock(git_dir, patience):
            if shown := old_view(git_dir):
                _add_to_ledger(shown)
                Record.write(git_dir, shown)


def take_over_store(home: Path) -> None:
    register = home / "db" / "worktrees"
    if not register.is_dir():
        return
    import shutil

    from cm_guard.store import worktrees

    for file in register.glob("[!.]*"):
        root = Path(os.fsdecode(cache.content(file)))
        worktrees.register(home, root)
        # Any of these worktrees may have written current.md.
        pointer = os.fsdecode(cache.content(root / ".git")).removeprefix("gitdir: ").rstrip("\r\n")
        git_dir = root / (pointer or ".git")
        if shown := old_view(git_dir):
            _add_to_ledger(shown)
            # The old state holds branches' whole names and agents' keys, and may never be used.
            with suppress(CmError, OSError):
                _take_over_worktree(git_dir, patience=0)
                (git_dir / _OLD_STATE).unlink(missing_ok=True)
                # A checkout beside a read-only store may have written a new one since.
                if old_view(git_dir):
                    (git_dir / layout.STATE).unlink()
    _drop_secret_templates(home)
    shutil.rmtree(register, ignore_errors=True)


def _drop_secret_templates(home: Path) -> None:
    """Format 1 made a folder for each branch, with the whole name. An empty one is not needed."""
    from cm_guard import secrets
    from cm_guard.store.context import Context

    for file in home.glob(f"contexts/*/*/{layout.CONTEXT}"):
        if secrets.find(paths.decode_name(file.parent.name)) and not Context(file.parent).written:
            with suppress(OSError):
                file.unlink()
                file.parent.rmdir()


def old_view(git_dir: Path) -> View | None:
    old = cache.load_unsealed(git_dir / _OLD_STATE) or cache.load_unsealed(git_dir / layout.STATE)
    if "version" in old or not isinstance(old.get("shown"), dict):
        return None
    shown, chosen = old["shown"], bool(old.get("override"))
    # A worktree that had never been on a branch showed the default branch's context.
    branch = shown.get("branch")
    own = shown.get("context") if branch and not chosen else ""
    tag = quick.tag(branch) if isinstance(branch, str) else None
    shown = shown | {"chosen": chosen, "own": own, "branch": tag}
    added = {"shared": {}, "inherited": {}, "waiting": "", "standing": NO_STANDING}
    return View.restored(shown | added)


def _add_to_ledger(shown: View) -> None:
    if Path(shown.home, layout.LEDGER).exists():
        view.add_to_ledger(shown.home, shown.files)
