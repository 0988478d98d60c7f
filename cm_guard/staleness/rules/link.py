"""A path that a program follows: `[guide](docs/guide.md)`, `@docs/style.md`, a rule's `globs:`."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from cm_guard.staleness.model import Mention
from cm_guard.staleness.reading import tokens
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.rules.path import END_ELSEWHERE, Path, parse

_IMPORT = r"(?<!\S)@((?:\.{1,2}/)*[\w.-][\w./-]*\.mdc?)\b"
_PLACEHOLDER = r"(?i)path/to|\b(?:your|my|foo|xxx+|example|yyyy|name)\b|\.\.\.|[\[\]…]"


class Link(Path):
    """It breaks as any path does. `reviews/dead_links.py` reports one that never held."""

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        for text in (*line.links, *re.findall(_IMPORT, line.prose), *line.globs):
            target = unquote(text)
            is_path = tokens.is_file(target) or target.endswith("/") or text in line.globs
            if not (path := parse(target, line.folder, Place.SPAN)) or path.name.startswith("../"):
                continue
            if is_path and not re.search(_PLACEHOLDER, target):
                needs = END_ELSEWHERE if text in line.globs else path.needs
                path = Link(path.name, path.folder, needs=needs)
            yield Mention(text, Place.SPAN, path)


RULE = Link
