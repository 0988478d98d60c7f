"""What only Windows needs. It loads on any system, and there the hot path imports it."""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_PATIENCE = 2  # seconds
_BATCH_FILES = (".cmd", ".bat")
# With these, cmd.exe runs the rest of its command line as it stands between the outer quotes.
_AS_WRITTEN = "/d /v:off /s /c"


def link(link: str, folder: str, *, or_junction: bool) -> None:
    """Make a symbolic link, which takes Developer Mode, or else a junction, which takes NTFS."""
    try:
        os.symlink(folder, link, target_is_directory=True)
        os.readlink(link)  # Wine says that it has made one, and makes none.
    except OSError:
        if not or_junction:
            raise
        _junction(link, folder)


def _junction(link: str, folder: str) -> None:
    if sys.platform == "win32":
        import _winapi

        try:
            _winapi.CreateJunction(folder, os.path.abspath(link))
        except OSError:
            if os.path.isdir(link):
                os.rmdir(link)  # A junction starts as an empty folder.
            raise


def patiently(change: "Callable[[], object]") -> None:
    """Replace or delete a file. That fails while anyone, such as a virus scanner, has it open."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            change()
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def can_name(path: str) -> bool:
    """Return whether a file can have this path, which is one of git's."""
    import re

    device = r"(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|$)"
    return not re.search(rf'(?i)[<>:"|?*\\\0-\x1f]|[. ](?:/|$)|{device}', path)


def find(name: str, folders: "Sequence[str]") -> str | None:
    """Return the file that a program's name means, such as `npm.cmd` for `npm`."""
    known = (".com", ".exe", *_BATCH_FILES)
    endings = [""] if name.lower().endswith(known) else known
    files = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    return next(filter(os.path.isfile, files), None)


def command_line(program: str, arguments: "Sequence[str]") -> str:
    """Return the one string that starts a program with these arguments."""
    from subprocess import list2cmdline

    shell = list2cmdline([os.environ.get("COMSPEC", "cmd.exe")])
    is_shell = os.path.basename(program).lower() == "cmd.exe"
    if is_shell and len(arguments) == 2 and arguments[0].lower() == "/c":
        return f'{shell} {_AS_WRITTEN} "{arguments[1]}"'
    if program.lower().endswith(_BATCH_FILES):
        # Windows would hand them to cmd.exe unquoted, where `a&b` runs `b`.
        words = map(_for_batch_file, [os.path.abspath(program), *arguments])
        return f'{shell} {_AS_WRITTEN} "{" ".join(words)}"'
    return list2cmdline([program, *arguments])


def _for_batch_file(word: str) -> str:
    import re

    if re.search(r"[\r\n]", word):
        raise OSError(0, "a batch file takes no line break in an argument")
    if re.fullmatch(r"[\w./\\:@+-]+", word):
        return word
    # Backslashes are doubled before a quote. Quotes don't stop `%NAME%`, so `%` stands outside.
    parts = (re.sub(r'(\\*)("|$)', r"\1\1\2\2", part) for part in word.split("%"))
    return "^%".join(f'"{part}"' if part or not word else "" for part in parts)
