"""The small runner behind hooks and everyday commands."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from cm_guard.base import processes
from cm_guard.base.errors import CmError

if TYPE_CHECKING:
    import subprocess

# Set in every git that cm starts. The first keeps a hook that it fires from calling cm again.
VARIABLES = {"CM_GUARD_RUNNING": "1", "GIT_OPTIONAL_LOCKS": "0", "LANGUAGE": "en"}
# Git refuses these beside `--literal-pathspecs`.
VARIABLES |= {f"GIT_{kind}_PATHSPECS": "0" for kind in ("GLOB", "NOGLOB", "ICASE")}
# Given to every git that cm starts, so that the user's settings don't change what it prints.
OPTIONS = (
    "--literal-pathspecs",
    *("-c", "i18n.logOutputEncoding=UTF-8", "-c", "i18n.commitEncoding=UTF-8"),
    *("-c", "color.ui=never", "-c", "color.diff=never", "-c", "color.grep=never"),
    *("-c", "grep.patternType=basic"),
)
_OLDEST = (2, 39)
_INSTALL = "install git 2.39 or newer"

# What git hands to a hook about the project. Inherited, it would make a command in the
# store commit onto the user's branch, or under another author's name and date.
PROJECT_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "COMMON_DIR", "WORK_TREE", "IMPLICIT_WORK_TREE", "INDEX_FILE", "PREFIX"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "QUARANTINE_PATH", "NAMESPACE"),
        *("GRAFT_FILE", "SHALLOW_FILE", "NO_REPLACE_OBJECTS", "REPLACE_REF_BASE"),
        *("CONFIG", "CONFIG_PARAMETERS", "INTERNAL_SUPER_PREFIX", "REFLOG_ACTION"),
        *("AUTHOR_NAME", "AUTHOR_EMAIL", "AUTHOR_DATE", "COMMITTER_DATE"),
    )
)


class GitError(CmError):
    """Git ran and failed."""


class Git:
    """Runs git in one folder. Paths given to it are literal, never patterns.

    A `foreign` repository is any but the one that cm was called in.
    """

    def __init__(self, folder: Path, *, foreign: bool = False) -> None:
        self.folder = folder
        self.foreign = foreign
        self._options: tuple[str, ...] = OPTIONS

    def as_sent(self) -> "Git":
        """Return a runner that sees commits as a push sends them, whatever `git replace` shows."""
        git = Git(self.folder, foreign=self.foreign)
        git._options = ("--no-replace-objects", *OPTIONS)
        return git

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> "subprocess.Popen[bytes]":
        """Start git with three pipes, for output that is read as it comes."""
        import subprocess

        arguments = ["-C", str(self.folder), *self._options, *args]
        dropped = PROJECT_VARIABLES if self.foreign else ()
        kept = {name: value for name, value in os.environ.items() if name not in dropped}
        variables = {**kept, **VARIABLES, **(env or {})}
        pipe = subprocess.PIPE
        try:
            # A `git config` that is killed along with cm would leave the project's file locked.
            apart = args[:2] == ("config", "--local")
            return subprocess.Popen(
                [processes.program("git"), *arguments],
                env=variables,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=apart,
            )
        except FileNotFoundError:
            raise CmError("git is not on PATH", fix=_INSTALL) from None

    def raw(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        with self.start(*args, env=env) as process:
            out, err = process.communicate(stdin)
        if process.returncode:
            raise self.failure(err)
        return out

    def failure(self, stderr: bytes) -> GitError:
        lines = stderr.decode("utf-8", "replace").strip().splitlines() or ["no message"]
        if any(line.startswith("usage:") for line in lines):
            self.require_recent()
        reason = next((line for line in lines if line.startswith("fatal")), lines[0])
        problem = f"git failed in {self.folder} ({reason})"
        return GitError(problem, fix="put that right and try again")

    def version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self("version"))[:2]))

    def require_recent(self) -> None:
        if (version := self.version()) < _OLDEST:
            raise CmError(f"git {version[0]}.{version[1]} is too old for cm-guard", fix=_INSTALL)

    def __call__(self, *args: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.raw(*args, stdin=stdin)).removesuffix("\n")

    def maybe(self, *args: str) -> str | None:
        """Return the output, or None where failing is git's way to say no."""
        try:
            return self(*args)
        except GitError:
            return None

    def commit(self, revision: str) -> str | None:
        """Return the id of the commit that any text names, if it names one."""
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
        return self.maybe(*verify, f"{revision}^{{commit}}")

    def fields(self, *args: str) -> list[str]:
        """Return the fields of a command that was given `-z`."""
        return os.fsdecode(self.raw(*args)).split("\0")[:-1]
