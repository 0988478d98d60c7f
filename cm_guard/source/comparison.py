"""Telling a change to what code does from a change to how it is laid out."""

import re
import zlib

from cm_guard.source import shapes
from cm_guard.source.file import Source, lines_with
from cm_guard.source.paths import is_code

_LAYOUT = re.compile(r"[\s;]+|,(?=\s*[)\]}])")


def fingerprint(code: str) -> str:
    """Identify code whatever its spacing, quotes and trailing commas."""
    plain = _LAYOUT.sub("", code).replace("'", '"')
    return f"{zlib.crc32(plain.encode()):08x}"


def file_state(source: Source) -> str:
    return fingerprint(source.code if is_code(source.path) else source.text)


def definition_text(source: Source, name: str) -> str:
    """Return the lines from each that seems to define a name to the end of its indentation."""
    blocks = []
    for line in dict.fromkeys(lines_with(source.text, name)):
        found = (shapes.defined_by(source.language, place, line) for place in shapes.PLACES)
        if any(defined == name for _, defined in filter(None, found)):
            blocks.append(_block(source.text, source.text.index(line)))
    return "\n".join(blocks)


def _block(text: str, at: int) -> str:
    start = text.rfind("\n", 0, at) + 1
    end = re.compile(rf"\n[ \t]{{0,{at - start}}}[^\s)\]}}{{>]").search(text, at)
    return text[start : end.start() if end else None]


def definition_lines(path: str, text: str) -> list[str]:
    """Return a definition's code. A type is its members, and not the insides of its methods."""
    source = Source(path, text.encode())
    lines = source.code.split("\n")
    for inner in source.definitions:
        if inner.kind == "function" and inner.parent and source.definitions[0].kind == "type":
            lines[inner.first : inner.last] = [""] * (inner.last - inner.first)
    return [line.strip() for line in lines]


def is_minor_change(source: Source, name: str, before: list[str], after: list[str]) -> bool:
    """Tell whether a change only touched a field of that name, or only added to a type."""
    kinds = {definition.kind for definition in source.definitions_of(name)}
    return kinds == {"field"} or (kinds == {"type"} and set(before) <= set(after))
