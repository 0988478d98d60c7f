"""Names and output are UTF-8 whatever the locale, or two shells would spell a name in two ways."""

import os
import sys


def ensure() -> None:
    """Set the streams up, after starting again in UTF-8 mode if paths have another encoding."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if sys.platform == "win32":
        # Commits and git's files may hold bytes that are not UTF-8, for which these would raise.
        os.fsdecode, os.fsencode = _decode, _encode
    for stream in filter(None, (sys.stdout, sys.stderr)):
        # Windows would write CRLF, which spoils `eval` and doubles the CR of a note that has one.
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore


def _decode(filename: "str | bytes | os.PathLike[str] | os.PathLike[bytes]") -> str:
    name = os.fspath(filename)
    return name if isinstance(name, str) else name.decode("utf-8", "surrogateescape")


def _encode(filename: "str | bytes | os.PathLike[str] | os.PathLike[bytes]") -> bytes:
    name = os.fspath(filename)
    return name if isinstance(name, bytes) else name.encode("utf-8", "surrogateescape")
