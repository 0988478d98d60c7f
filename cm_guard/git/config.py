"""Writing a repository's own git configuration."""

import time

from cm_guard.git.runner import Git, GitError

_PATIENCE = 1


def put(git: Git, key: str, value: str) -> None:
    _write(git, "--replace-all", "--", key, value)


def unset(git: Git, key: str) -> None:
    _remove(git, "--unset-all", key)


def remove_section(git: Git, name: str) -> None:
    _remove(git, "--remove-section", name)


def _remove(git: Git, *args: str) -> None:
    try:
        _write(git, *args)
    except GitError as error:
        # Git also fails for what isn't there, or stands in another of its files.
        if _is_locked(error):
            raise


def _write(git: Git, *args: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            git("config", "--local", *args)
            return
        except GitError as error:
            # Git doesn't wait for another worktree's git to finish with the file.
            if not _is_locked(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _is_locked(error: GitError) -> bool:
    # `--remove-section` doesn't say why it could not.
    is_for_good = "Read-only" in error.problem or "Permission denied" in error.problem
    return "could not lock" in error.problem and not is_for_good
