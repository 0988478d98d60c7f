"""Reading notes as text."""

from typing import TYPE_CHECKING

from cm_guard.base.errors import CmError

# A commit loads this for the text of a blob, and `pathlib` is slow to import.
if TYPE_CHECKING:
    from pathlib import Path

NOTE_LIMIT = 16 * 2**20
_MOST_NOTES = 2**16  # are smaller than this
BOM = "\ufeff"


def without_bom(text: str) -> str:
    return text.removeprefix(BOM)


def bom_of(text: str) -> str:
    """Return what to put before a file's new text, so that it keeps its BOM if it had one."""
    return BOM if text.startswith(BOM) else ""


def lenient(raw: bytes | None) -> str:
    """Return text that is only looked at, never written back: no BOM, and no byte refused."""
    return (raw or b"").decode("utf-8-sig", "replace")


def decode(name: str, raw: bytes) -> str:
    """Return a note's text. A BOM and CRLF stay in it, so writing it back changes nothing."""
    if len(raw) > NOTE_LIMIT:
        raise CmError(
            f"{name} is over {NOTE_LIMIT >> 20} MB, so it was not checked",
            fix="split it, or leave it out with `notes:` in the settings",
        )
    try:
        # UTF-16 without a BOM is valid UTF-8, and only its NUL bytes give it away.
        if b"\0" not in raw:
            return raw.decode("utf-8")
    except UnicodeDecodeError:
        pass
    raise CmError(f"{name} is not UTF-8 text, so it was not checked", fix="save it as UTF-8")


def read(file: "Path", name: str | None = None) -> str:
    """Return a note's text, or raise an error that calls it `name`."""
    try:
        with open(file, "rb") as handle:
            # Asking for the limit at once would map that much memory for each small note.
            raw = handle.read(_MOST_NOTES)
            if len(raw) == _MOST_NOTES:
                raw += handle.read(NOTE_LIMIT + 1 - _MOST_NOTES)
        return decode(name or str(file), raw)
    except OSError as error:
        raise CmError(
            f"{name or file} can't be read ({error.strerror})", fix="check the path and its rights"
        ) from error


def read_or_empty(file: "Path | None") -> str:
    return read(file) if file and file.exists() else ""
