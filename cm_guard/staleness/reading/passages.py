"""The lines of a note that speak of the code as it is, each with its surroundings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Kind
from cm_guard.staleness.reading import past_work

# An entry of a drawn tree, such as `│   ├── pay.py`: its indentation and its name.
_TREE_ENTRY = r"([\s│|]*)(?:[├└]─*|[|+\\]-{2,}|`-{2,} )\s*([^\s#|:+-][^\s#]*)"
_SHELLS = ("", "sh", "bash", "shell", "zsh", "fish", "console", "powershell", "cmd", "text")


class Passage(NamedTuple):
    line: int
    text: str
    heading: str  # in lower case
    fenced: bool
    shell: bool  # in a fence that may hold commands
    tree_path: str  # in a drawn tree, the entry after the folders above it


def passages(document: Document, kind: Kind) -> Iterator[Passage]:
    fenced = _fenced_lines(document)
    tree: list[tuple[int, str]] = []
    for n, heading in past_work.live_lines(document, kind, fenced):
        text = document.lines[n].rstrip()
        path = _tree_path(text, tree)
        yield Passage(n + 1, text, heading, n in fenced, shell=fenced.get(n, False), tree_path=path)


def _fenced_lines(document: Document) -> dict[int, bool]:
    """Return whether each fenced line may be shell. A fence around the whole note is none."""
    filled = [n for n, line in enumerate(document.lines) if line.strip()]
    if filled and re.match(r"\s*[`~]+(?:markdown|md)\s*$", document.lines[filled[0]]):
        inside = range(filled[0] + 1, filled[-1])
        document = Document("\n" * inside.start + document.span(inside))
    shell = {f: document.lines[f.start].strip("`~-*+ \r\n") in _SHELLS for f in document.fences}
    return {n: is_shell for fence, is_shell in shell.items() for n in fence}


def _tree_path(line: str, above: list[tuple[int, str]]) -> str:
    """Return an entry's path. `above` follows the depth and name of the folders that are open."""
    entry = re.match(_TREE_ENTRY, line)
    if not entry:
        if line.strip(" │|"):
            above.clear()
        return ""
    depth, name = len(entry[1]), entry[2].replace("\\", "/").strip("`*")
    while above and above[-1][0] >= depth:
        above.pop()
    path = "".join(f"{folder.rstrip('/')}/" for _, folder in above) + name
    above.append((depth, name))
    return path
