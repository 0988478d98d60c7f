"""Changes that leave a reference standing but may have changed what a line says."""

import re
import zlib
from collections.abc import Callable, Container

from cm_guard.source import shapes
from cm_guard.source.file import Source, is_code, lines_with, words
from cm_guard.staleness.model import is_test
from cm_guard.staleness.reading.claims import SPAN

_LAYOUT = re.compile(r"[\s;]+|,(?=\s*[)\]}])")
_PARTS = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+")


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
        shaped = (shapes.defined_by(source.family, place, line) for place in ("top", "body"))
        member = shapes.defined_by(source.family, "type", line)
        if any(shape and shape[1] == name for shape in (*shaped, member)):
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


def is_slight(source: Source, name: str, before: list[str], after: list[str]) -> bool:
    """Tell whether a change only touched a field of that name, or only added to a type."""
    kinds = {definition.kind for definition in source.defined(name)}
    return kinds == {"field"} or (kinds == {"type"} and set(before) <= set(after))


def describing_words(line: str) -> set[str]:
    """Return the words of a line's prose that are rare enough to stand for a behaviour."""
    found = re.findall(r"\b(?:[A-Z]{3,}|[A-Za-z][a-z]{4,})\b", SPAN.sub(" ", line), re.ASCII)
    return {word.lower() for word in found}


def dropped_words(old: Source, new: Source, wanted: Container[str]) -> set[str]:
    """Return the wanted words that a file had and now lacks, in any case or identifier."""
    tokens = b" ".join(set(words(old.without(new).data))).decode()
    parts = set(_PARTS.findall(tokens))
    # Tests and settings are full of sentences, in which only an acronym stands for a behaviour.
    if is_test(old.path) or old.family in ("settings", "markup", "braces"):
        parts = set(filter(str.isupper, parts))
    found = {word for word in map(str.lower, parts) if word in wanted}
    text = new.data.lower() if found else b""
    return {word for word in found if word.encode() not in text}


def matcher(globs: str | list[str]) -> Callable[[str], bool]:
    """Return a test of paths for the globs of `watch:`, which read like those of .gitignore."""
    from pathspec import GitIgnoreSpec

    listed = [glob.strip() for glob in globs.split(",")] if isinstance(globs, str) else globs
    try:
        return GitIgnoreSpec.from_lines(glob.removeprefix("./") for glob in listed).match_file
    except ValueError:
        return lambda path: path in listed
