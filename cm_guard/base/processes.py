"""Starting, finding and ending other programs, on each system in its own way."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

# Every hook loads this module, and most need neither of these.
if TYPE_CHECKING:
    import subprocess

    import psutil

# `APART` has the options of `Popen` for a process with no terminal, which Ctrl-C doesn't reach.
APART: dict[str, Any]
if sys.platform == "win32":
    from _winapi import CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW

    from cm_guard.base import windows

    APART = {"creationflags": CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW}
    SHELL = ("cmd", "/c")
    _READER = [sys.executable, "-I", "-S", "-c", "import os\nwhile os.read(0, 2**16): pass"]
else:
    APART = {"start_new_session": True}
    SHELL = ("sh", "-c")
    # The shell ends at once, so the reader is nobody's child.
    _READER = ["/bin/sh", "-c", "exec 3<&0; command -p cat <&3 &"]
_GRACE = 2  # seconds


def program(name: str) -> str:
    """Return what to start one of cm's own tools by, such as git.

    Windows would look in the current folder first, where a clone may have put a `git.exe`.
    """
    if sys.platform == "win32":
        if found := windows.find(name, [*filter(os.path.isabs, os.get_exec_path())]):
            return found
        raise FileNotFoundError(2, "not on PATH", name)
    return name


def as_typed(command: Sequence[str], folder: str | None) -> Sequence[str] | str:
    """Return what to give `Popen` so that a user's command runs as it would in their shell."""
    if sys.platform == "win32":
        name, *arguments = command
        folders = [folder or "."] + ([] if os.path.dirname(name) else os.get_exec_path())
        return windows.command_line(windows.find(name, folders) or name, arguments)
    return command


def output_of(
    name: str, args: Sequence[str], variables: dict[str, str] | None = None, stdin: bytes = b""
) -> bytes:
    """Return what one of cm's own tools prints, or raise OSError."""
    from subprocess import run

    done = run([program(name), *args], env=variables, input=stdin, capture_output=True)
    if done.returncode:
        raise OSError(f"{name} failed")
    return done.stdout


def has_terminal() -> bool:
    """Return whether someone is there to answer a question."""
    try:
        os.get_terminal_size(2)  # To `isatty`, the null device of Windows is a terminal.
    except OSError:
        return False
    return os.isatty(0)


def calling_git() -> "psutil.Process | None":
    """Return the git that runs this hook, behind any shells and hook managers."""
    import psutil

    with suppress(psutil.Error, OSError):  # psutil passes on what it has no name for.
        process = psutil.Process().parent()
        while process and process.name().removesuffix(".exe") != "git":
            process = process.parent()
        return process
    return None


def end(child: "subprocess.Popen[bytes]", *, has_session: bool) -> None:
    """Ask a child and its descendants to stop, then make them."""
    import signal
    import subprocess

    import psutil

    try:
        family = [parent := psutil.Process(child.pid), *parent.children(recursive=True)]
    except psutil.Error:
        family = []
    for force in (False, True):
        for member in family:
            with suppress(psutil.Error):
                (member.kill if force else member.terminate)()
        # A session holds even orphans together.
        if sys.platform != "win32" and has_session:
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL if force else signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE)


def drain(pipe: IO[bytes]) -> None:
    """Have a pipe read for as long as it is written to, by a process that outlives cm."""
    from subprocess import DEVNULL, Popen

    # It holds no folder and no terminal.
    reader = Popen(_READER, stdin=pipe, stdout=DEVNULL, stderr=DEVNULL, cwd=os.sep, **APART)
    if sys.platform != "win32":
        reader.wait()
