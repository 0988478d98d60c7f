"""Running a command, and ending it with all that it started."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Sequence
from typing import IO, NamedTuple

from cm_guard.base import cache, processes
from cm_guard.recall import OUT

_BLOCK = 2**16


class Ending(NamedTuple):
    """The exit code as a shell gives it, and what the code alone doesn't say."""

    code: int
    remark: str = ""


def run(
    command: Sequence[str],
    take: Callable[[int, bytes], None],
    *,
    timeout: float | None,
    stdin: int | None,
    folder: str | None,
) -> Ending:
    """Run a command to its end, and give `take` each block of its two streams, one at a time."""
    try:
        child = subprocess.Popen(
            processes.as_typed(command, folder),
            cwd=folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_environment(),
            # What the shell opened for the command, as with `<(...)`, must reach it. On Windows
            # cm's own output would too, and a server left running would keep its reader waiting.
            close_fds=stdin is not None or os.name == "nt",
            # A session holds even orphans together, but has no terminal to ask for a password on.
            start_new_session=timeout is not None,
        )
    except FileNotFoundError:
        shell = " ".join(processes.SHELL)
        return Ending(127, f"{command[0]} was not found; for a shell line use `{shell}`")
    except OSError as error:
        return Ending(126, f"{command[0]} can't be run ({error.strerror})")

    lock, finished = threading.Lock(), threading.Event()

    def pump(stream: int, pipe: IO[bytes]) -> None:
        with pipe:
            try:
                while data := os.read(pipe.fileno(), _BLOCK):
                    with lock:
                        if not finished.is_set():
                            take(stream, data)
            finally:
                with lock:
                    del held[stream]

    pipes = enumerate((child.stdout, child.stderr))
    held = {stream: pipe for stream, pipe in pipes if pipe}
    pumps = [threading.Thread(target=pump, args=pair, daemon=True) for pair in held.items()]
    for thread in pumps:
        thread.start()
    ending = _wait(child, timeout)
    # A server that the command left in the background keeps the pipes open for ever.
    for thread in pumps * 10:
        thread.join(0.1)
        with lock:  # The time that `take` needs doesn't count, or the last lines could be lost.
            pass
    with lock:
        finished.set()
        if not held:
            return ending
        try:
            for pipe in held.values():
                processes.drain(pipe)  # Or else the writer would die with cm.
            left = "left a process running, whose later output is not kept"
        except OSError:
            left = "left a process running, which may end when it next prints"
    return Ending(ending.code, f"{ending.remark}; {left}" if ending.remark else left)


def read_input(take: Callable[[int, bytes], None]) -> Ending:
    try:
        while data := os.read(0, _BLOCK):
            take(OUT, data)
    except KeyboardInterrupt as interruption:
        return _interrupted(interruption)
    return Ending(0)


def _interrupted(interruption: KeyboardInterrupt) -> Ending:
    """The command line passes the signal's number, unless that is SIGINT."""
    return Ending(128 + next(iter(interruption.args), signal.SIGINT), "interrupted")


def _wait(child: subprocess.Popen[bytes], timeout: float | None) -> Ending:
    try:
        code = child.wait(timeout)
    except subprocess.TimeoutExpired:
        ending = Ending(124, f"timed out after {timeout:g} s")
    except KeyboardInterrupt as interruption:
        ending = _interrupted(interruption)
    else:
        return Ending(code) if code >= 0 else Ending(128 - code, f"ended by signal {-code}")
    processes.end(child, has_session=timeout is not None)
    return ending


def _environment() -> dict[str, str]:
    """Return the environment as it was before Python, finding no locale, set LC_CTYPE."""
    variables = dict(os.environ)
    if given := os.fsdecode(cache.content("/proc/self/environ")):
        variables.pop("LC_CTYPE", None)
        for entry in given.split("\0"):
            if entry.startswith("LC_CTYPE="):
                variables["LC_CTYPE"] = entry.partition("=")[2]
    return variables
