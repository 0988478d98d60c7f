"""A PEM, OpenSSH, PGP or PuTTY key. A header without a body is only talk about a key."""

import re
from collections.abc import Iterator

from cm_guard.secrets.rule import Leak, Passage, Rule

# What lies between the lines of a key that was quoted, indented or pasted into a string.
_GAP = (
    r"""(?:[\s>"',#*|\\]|(?<=["'] )\+|<br>|<!--.{0,80}-->"""
    r"|(?:Proc-Type|DEK-Info|Version|Comment):.{0,100}){0,200}+"
)
_BODY = rf"((?:{_GAP}[A-Za-z0-9+/=]{{24,}}+)++)"
_LAST_LINES = rf"(?:{_GAP}(?:[A-Za-z0-9+/=]++|\.\.\.)){{0,3}}{_GAP}"
_TITLE = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*+"
_BLOCKS = {
    "PRIVATE KEY": rf"(?:-{{4,5}} ?)?BEGIN {_TITLE}{_BODY}(?:{_LAST_LINES}-+ ?END {_TITLE})?",
    "Private-Lines:": rf"Private-Lines: \d+{_BODY}",
}


def find(passage: Passage) -> Iterator[Leak]:
    if not any(passage.text.find(".", at, at + 24) < 0 for at, _ in passage.long_words):
        return
    for anchor, pattern in _BLOCKS.items():
        if anchor not in passage.text:
            continue
        for match in re.finditer(pattern, passage.text):
            body = re.sub("[^A-Za-z0-9+/]", "", match[1])
            cut_short = len(body) < 100 and passage.text.startswith(("...", "…"), match.end(1))
            if len(body) >= 40 and len(set(body)) > 16 and not cut_short:
                yield Leak(*match.span(), "private-key", "private key")


RULE = Rule(("private-key",), find, remedy="Make a new pair, and withdraw the old public key")
