"""A source file as chunks of the index, one for each definition."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from cm_guard import secrets, source
from cm_guard.base import cache, files, parallel, paths, progress
from cm_guard.base.errors import CmError
from cm_guard.recall.search.index import Chunk, Row, cut
from cm_guard.source import languages
from cm_guard.source.paths import is_code

# These share a family with code, and define nothing.
_DATA = (".json", ".jsonc", ".json5", ".mod")
_COMMENTS = ("#", "//", "/*", "*", "--")
_LARGEST_FILE = 500_000
_FILES_IN_STEP = 250


def is_indexed(path: str) -> bool:
    if not languages.of(path).has_definitions or path.endswith(_DATA) or not is_code(path):
        return False
    # The index would hold a token that is part of a name. Few names are long enough to ask.
    return not (re.search(r"\w{24}", path) and re.search(r"\d", path) and secrets.find(path))


def of_files(root: Path, names: list[str]) -> Iterator[list[Row]]:
    def size(path: str) -> int:
        stamp = cache.stamp(f"{root}/{path}")
        return stamp[1] if stamp else 0

    def rows(path: str) -> list[Row]:
        text = _text(root, path) if size(path) < _LARGEST_FILE else ""
        return [chunk.as_row() for chunk in _chunks(path, text)]

    for start in progress.each("Indexing the code", range(0, len(names), _FILES_IN_STEP)):
        yield from parallel.each(rows, names[start : start + _FILES_IN_STEP], size)


def _text(root: Path, path: str) -> str:
    try:
        text = files.without_bom(files.read_or_empty(paths.readable(root, path)))
    except CmError:
        return ""
    is_minified = len(text) > 300 * (text.count("\n") + 10)
    return "" if is_minified else text


def _chunks(path: str, text: str) -> list[Chunk]:
    """Cut a file where each definition starts, with the comments above it. Fields stay together."""
    text = secrets.redact(text)
    lines = text.split("\n")
    names, reached = {0: ""}, 0
    for found in source.definitions(path, text, in_functions=False):
        if found.kind != "field" and found.first > reached:
            start = found.first - 1
            while start and lines[start - 1].lstrip().startswith(_COMMENTS):
                start -= 1
            names[start] = f"{found.parent}.{found.name}".lstrip(".")
            reached = found.last if found.kind in ("function", "variable") else 0
    shown = secrets.redact(path.encode(errors="replace").decode())
    return [
        chunk
        for start, end in pairwise([*sorted(names), len(lines)])
        for chunk in cut(f"{shown}\n{names[start]}", "\n".join(lines[start:end]), start + 1, 4000)
    ]


def path_of(chunk: Chunk) -> str:
    """Return the file's path, redacted."""
    return chunk.title.rpartition("\n")[0]


def name_of(chunk: Chunk) -> str:
    """Return the definition's name after its parent's, and "" for what precedes the first."""
    return chunk.title.rpartition("\n")[2]
