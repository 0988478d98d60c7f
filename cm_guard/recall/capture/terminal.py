"""What a program printed for a terminal, as plain text."""

import locale
import re
from contextlib import suppress

# Of what is cut, no longer line is kept: a part of one could hold a part of a secret.
LONGEST_LINE = 4096
# Terminal controls: a colour or cursor move, a title or link, and the short ones.
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[ -/]*[0-~])"
CONTROLS = bytes(byte for byte in (*range(32), 127) if byte not in b"\t\n\r\x1b")


def plain(raw: bytes) -> str:
    raw = raw.replace(b"\0", b"\n").translate(None, CONTROLS)
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = "\n".join(map(_decoded, raw.split(b"\n")))
    return re.sub(_ESCAPES, "", text).replace("\x1b", "") if "\x1b" in text else text


def _decoded(line: bytes) -> str:
    """A program that doesn't print UTF-8 prints the system's encoding, such as GBK on Windows."""
    for encoding in ("utf-8", locale.getencoding()):
        with suppress(UnicodeDecodeError, LookupError):
            return line.decode(encoding)
    return line.decode(errors="replace")
