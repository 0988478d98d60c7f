"""The lines of a note that speak of the code as it is, each with its surroundings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cm_guard.notes import markdown
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Kind
from cm_guard.staleness.reading import past_work

# An entry of a drawn tree, such as `│   ├── pay.py`: its indentation and its name.
_TREE_ENTRY = r"([\s│|]*)(?:[├└]─*|[|+\\]-{2,}|`-{2,} )\s*([^\s#|:+-][^\s#]*)"
_GLOB = r"(?:[^\s,\"'\[\]{]|\{[^}]*\}|(?<=/)\[[^]]*\])+"
_SHELLS = ("", "sh", "bash", "shell", "zsh", "fish", "console", "powershell", "cmd", "text")


class Passage(NamedTuple):
    line: int
    text: str
    headings: tuple[str, ...] = ()  # those above it, from the title down, in lower case
    lead: str = ""  # the prose that introduces its list or fence
    fenced: bool = False
    shell: bool = False  # in a fence that may hold commands
    tree_path: str = ""  # in a drawn tree, the entry after the folders above it
    globs: tuple[str, ...] = ()  # in front matter, the files that a rule is loaded for

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""


def passages(document: Document, kind: Kind, *, tracks_work: bool = False) -> Iterator[Passage]:
    yield from _globs(document)
    fenced = _fenced_lines(document)
    tree: list[tuple[int, str]] = []
    lead = ""
    for n, headings in past_work.live_lines(document, kind, fenced, tracks_work=tracks_work):
        text = document.lines[n].rstrip()
        is_prose = n not in fenced and not markdown.bullet_of(text) and text[0] not in " |"
        yield Passage(
            line=n + 1,
            text=text,
            headings=headings,
            lead="" if is_prose else lead,
            fenced=n in fenced,
            shell=fenced.get(n, False),
            tree_path=_tree_path(text, tree),
        )
        if is_prose:
            lead = "" if markdown.heading(text) else text


def _globs(document: Document) -> Iterator[Passage]:
    for key, lines in document.fields.items():
        for n in lines if key in ("paths", "globs", "applyto") else ():
            text = document.lines[n].rstrip()
            value = re.sub(rf"(?i)^{key}\s*:|^\s*- |(?:^| )#.*", "", text)
            if globs := tuple(re.findall(_GLOB, value)):
                yield Passage(n + 1, text, globs=globs)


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
