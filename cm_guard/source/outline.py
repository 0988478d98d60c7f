"""The definitions of a file. Indentation bounds them, so code that doesn't compile still reads."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from cm_guard.source import shapes, syntax

_CONTINUATIONS = (")", "]", "}", "{", ">", "where", "end")
_DECORATIONS = ("@", "#[")


class Definition(NamedTuple):
    """Lines count from 1 and include both ends and any decorators.

    `kind` is function, type, module, variable or field. `parent` is the enclosing name, or "".
    """

    name: str
    kind: str
    first: int
    last: int
    parent: str


class _Open(NamedTuple):
    indent: int
    definition: Definition


def definitions(path: str, text: str) -> list[Definition]:
    """Return what a file defines, in order of appearance. Local variables are left out."""
    family = syntax.language(path)
    bare = syntax.without_comments(family, text.removeprefix("\ufeff"), strings=False)
    return outline(family, bare)


def parents(family: str, bare: str, name: str) -> set[str]:
    """Return what encloses each definition of a name, from only the lines that it is under."""
    ends, at = [0], bare.find(name)
    while at >= 0:
        start, end = bare.rfind("\n", 0, at) + 1, bare.find("\n", at) % (len(bare) + 1)
        if name in shapes.names(family, [bare[start:end].strip()]):
            ends.append(end)
        at = bare.find(name, end)
    found = outline(family, skeleton(bare[start:end] for start, end in pairwise(ends)))
    return {definition.parent for definition in found if definition.name == name}


def skeleton(pieces: Iterable[str]) -> str:
    """Return the last line of each piece of a file, and the lines that it stands under."""
    found: list[str] = []
    for piece in pieces:
        most, place = len(piece), len(found)
        for whole in reversed(piece.split("\n")):
            line = whole.lstrip()
            if line and (indent := len(whole) - len(line)) <= most and line[0] != syntax.STRING_END:
                found.insert(place, whole)
                if (most := indent - (not _continues(line.rstrip()))) < 0:
                    break
    return "\n".join(found)


def outline(family: str, bare: str) -> list[Definition]:
    """Return the definitions in text that has neither comments nor strings."""
    found: list[Definition] = []
    stack: list[_Open] = []
    last = decorated = 0

    def close() -> None:
        if (done := stack.pop().definition).kind != "group":
            found.append(done._replace(last=last))

    for number, whole in enumerate(bare.split("\n"), 1):
        line = whole.strip()
        if not line:
            continue
        if line[0] != syntax.STRING_END:
            indent = len(whole) - len(whole.lstrip())
            while stack and indent <= stack[-1].indent:
                if indent == stack[-1].indent and _continues(line):
                    break
                close()
            if shape := shapes.defined_by(family, _place(family, stack), line):
                kind, name = shape
                parent = _parent(family, kind, line, stack)
                stack.append(_Open(indent, Definition(name, kind, decorated or number, 0, parent)))
                owner = parent if kind == "field" else name
                found += (
                    Definition(member, sort, number, number, owner)
                    for sort, member in shapes.beside(family, shape, line)
                )
            decorated = (decorated or number) if line.startswith(_DECORATIONS) and not shape else 0
        last = number
    while stack:
        close()
    return sorted(found, key=lambda definition: (definition.first, definition.kind != "type"))


def _continues(line: str) -> bool:
    return line.startswith(_CONTINUATIONS) and (not line[0].isalpha() or line in _CONTINUATIONS)


def _place(family: str, stack: list[_Open]) -> shapes.Place:
    kind = stack[-1].definition.kind if stack else "module"
    if kind == "module":
        return "top"
    # An object literal has members, and so has a Rust enum's variant.
    has_members = (kind, family) in (("variable", "javascript"), ("field", "rust"))
    return "type" if has_members or kind in ("type", "group") else "body"


def _parent(family: str, kind: str, line: str, stack: list[_Open]) -> str:
    if family == "go" and (receiver := re.match(r"func \((?:\w+ )?\*?(\w+)", line)):
        return receiver[1]
    for _, outer in reversed(stack):
        # `self.name = ...` in a method defines a field of the class.
        if kind != "field" or outer.kind != "function":
            return outer.name
    return ""
