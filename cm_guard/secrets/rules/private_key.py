"""A PEM, OpenSSH, PGP or PuTTY key. A header without a body is only talk about a key."""

import re
from collections.abc import Iterator

from cm_guard.secrets import search
from cm_guard.secrets.rule import Leak, Passage, Rule

# What lies between the lines of a key that was quoted, indented or pasted into a string.
_GAP = (
    r"""(?:[\s>"',#*|\\]|(?<=["'] )\+|<br>|<!--.{0,80}-->"""
    r"|(?:Proc-Type|DEK-Info|Version|Comment):.{0,100}){0,200}+"
)
_BODY = rf"((?:{_GAP}[A-Za-z0-9+/=]{{24,}}+)++)"
_LAST_LINES = rf"(?:{_GAP}(?:[A-Za-z0-9+/=]++|\.\.\.)){{0,3}}{_GAP}"
_TITLE = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*+"
# These go with the key. A pattern that began with them would be tried at every place of the text.
_DASHES = r"-{4,5} ?\Z"
_BLOCKS = {
    b"PRIVATE KEY": rf"BEGIN {_TITLE}{_BODY}(?:{_LAST_LINES}-+ ?END {_TITLE})?",
    b"Private-Lines:": rf"Private-Lines: \d+{_BODY}",
}


def find(passage: Passage) -> Iterator[Leak]:
    if not passage.long_words:
        return
    for anchor in search.held(passage.as_ascii, _BLOCKS):
        for match in re.finditer(_BLOCKS[anchor], passage.text):
            body = re.sub("[^A-Za-z0-9+/]", "", match[1])
            cut_short = len(body) < 100 and passage.text.startswith(("...", "…"), match.end(1))
            if len(body) >= 40 and len(set(body)) > 16 and not cut_short:
                dashes = re.search(_DASHES, passage.text[max(0, match.start() - 6) : match.start()])
                start = match.start() - len(dashes[0] if dashes else "")
                yield Leak(start, match.end(), "private-key", "private key")


RULE = Rule(("private-key",), find, remedy="Make a new pair, and withdraw the old public key")
