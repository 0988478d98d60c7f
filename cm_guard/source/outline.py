"""The definitions of a file. Indentation bounds them, so code that doesn't compile still reads."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from cm_guard.base.files import without_bom
from cm_guard.source import languages, shapes, syntax
from cm_guard.source.languages.language import Language

_DECORATORS = ("@", "#[")


class Definition(NamedTuple):
    """Lines count from 1 and include both ends and any decorators.

    `kind` is function, type, module, variable or field. `parent` is the enclosing name, or "".
    """

    name: str
    kind: str
    first: int
    last: int
    parent: str


class _Block(NamedTuple):
    """A definition whose last line is still to come."""

    indent: int
    definition: Definition


def definitions(path: str, text: str, *, in_functions: bool = True) -> list[Definition]:
    """Return what a file defines, in order of appearance. Local variables are left out."""
    language = languages.of(path)
    bare = syntax.without_comments(language, without_bom(text), strings=False)
    return outline(language, bare, in_functions=in_functions)


def parents(language: Language, bare: str, name: str) -> set[str]:
    """Return the parent of each definition of a name, without outlining the whole file."""
    ends, at = [0], bare.find(name)
    while at >= 0:
        start, end = syntax.line_at(bare, at)
        if name in shapes.names(language, [bare[start:end].strip()]):
            ends.append(end)
        at = bare.find(name, end)
    found = outline(language, skeleton(bare[start:end] for start, end in pairwise(ends)))
    return {definition.parent for definition in found if definition.name == name}


def skeleton(pieces: Iterable[str]) -> str:
    """Return the last line of each piece of a file, after the lines that open its blocks."""
    found: list[str] = []
    for piece in pieces:
        deepest, start = len(piece), len(found)
        for whole in reversed(piece.split("\n")):
            line = whole.lstrip()
            indent = len(whole) - len(line)
            if indent <= deepest and line and line[0] != syntax.STRING_END:
                found.insert(start, whole)
                deepest = indent if _continues(line.rstrip()) else indent - 1
                if deepest < 0:
                    break
    return "\n".join(found)


def outline(language: Language, bare: str, *, in_functions: bool = True) -> list[Definition]:
    """Return the definitions in text that has neither comments nor strings."""
    found: list[Definition] = []
    stack: list[_Block] = []
    last_line = first_decorator = 0

    def close() -> None:
        definition = stack.pop().definition
        if definition.kind != "group":
            found.append(definition._replace(last=last_line))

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
            if not in_functions and stack and stack[-1].definition.kind == "function":
                last_line = number
                continue
            first = first_decorator or number
            if shape := shapes.defined_by(language, _place(language, stack), line):
                kind, name = shape
                parent = language.receiver(line) or _parent(kind, stack)
                stack.append(_Block(indent, Definition(name, kind, first, 0, parent)))
                owner = parent if kind == "field" else name
                for member_kind, member in shapes.on_same_line(language, kind, name, line):
                    found.append(Definition(member, member_kind, number, number, owner))
            first_decorator = first if line.startswith(_DECORATORS) and not shape else 0
        last_line = number
    while stack:
        close()
    return sorted(found, key=lambda definition: (definition.first, definition.kind != "type"))


def _continues(line: str) -> bool:
    """Tell whether a line belongs to the block above it, though it is indented no deeper."""
    return line.startswith((")", "]", "}", "{", ">")) or line in ("where", "end")


def _place(language: Language, stack: list[_Block]) -> shapes.Scope:
    kind = stack[-1].definition.kind if stack else "module"
    if kind == "module":
        return "top"
    return "type" if kind in language.kinds_with_members else "body"


def _parent(kind: str, stack: list[_Block]) -> str:
    for _, outer in reversed(stack):
        # `self.name = ...` in a method defines a field of the class.
        if kind != "field" or outer.kind != "function":
            return outer.name
    return ""
