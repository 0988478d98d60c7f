"""Changes that leave a reference standing but may have changed what a line says."""

import re
from collections.abc import Callable, Container

from cm_guard.base.words import words
from cm_guard.source.file import Source
from cm_guard.source.paths import is_test
from cm_guard.staleness.reading.claims import SPAN

_PARTS = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+")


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
