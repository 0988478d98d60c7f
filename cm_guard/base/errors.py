"""The error that every way in turns into one line."""

import errno
import sys


class CmError(Exception):
    """Something that cm could not do, with the remedy."""

    def __init__(self, problem: str, *, fix: str) -> None:
        super().__init__(f"{problem}; {fix}")
        self.problem = problem
        self.fix = fix


class Busy(CmError):
    """Another process holds what cm needs."""

    def __init__(self, holder: str, file: object) -> None:
        super().__init__(f"{holder} holds {file}", fix="let it finish and try again")


class NoSingleMatch(CmError):
    """A text that should name one thing names none or several."""

    def __init__(self, problem: str, fix: str, candidates: list[str]) -> None:
        super().__init__(problem, fix=fix)
        self.candidates = candidates


def is_closed_pipe(error: BaseException) -> bool:
    """Return whether the reader has gone, as `head` does. Windows calls that a wrong argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and not error.filename:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def describe(error: BaseException) -> str:
    """Return the problem and its remedy on one line. The caller redacts it."""
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror}; put that right and try again"
    return " ".join(str(error).split("\n"))
