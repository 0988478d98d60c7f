"""Private keys. A header alone is talk about a key; one with a body is the key."""

import re
from collections.abc import Iterator

from cm_guard.secrets.leak import Leak

# What lies between the lines of a key that was quoted, indented or pasted into a string.
_GAP = (
    r"""(?:[\s>"',#*|\\]|(?<=["'] )\+|<br>|<!--.{0,80}-->"""
    r"|(?:Proc-Type|DEK-Info|Version|Comment):.{0,100}){0,200}+"
)
_BODY = rf"((?:{_GAP}[A-Za-z0-9+/=]{{24,}}+)++)"
_LAST_LINES = rf"(?:{_GAP}(?:[A-Za-z0-9+/=]++|\.\.\.)){{0,3}}{_GAP}"
_TITLE = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*+"
_BLOCKS = {
    b"PRIVATE KEY": rf"(?:-{{4,5}} ?)?BEGIN {_TITLE}{_BODY}(?:{_LAST_LINES}-+ ?END {_TITLE})?",
    b"Private-Lines:": rf"Private-Lines: \d+{_BODY}",
}


def find(text: str, narrowed: bytes) -> Iterator[Leak]:
    for anchor, pattern in _BLOCKS.items():
        for match in re.finditer(pattern, text) if anchor in narrowed else ():
            body = re.sub("[^A-Za-z0-9+/]", "", match[1])
            cut_short = len(body) < 100 and text.startswith(("...", "…"), match.end(1))
            if len(body) >= 40 and len(set(body)) > 16 and not cut_short:
                yield Leak(*match.span(), "private-key", "private key")
