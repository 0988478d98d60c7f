"""What a single line defines, by the shapes of its language."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from cm_guard.source.languages.language import Language

# Where a line stands: outside any definition, directly in a type, or in a function.
Scope = Literal["top", "type", "body"]
PLACES: tuple[Scope, ...] = ("top", "type", "body")
_LONGEST_LINE = 300


def defined_by(language: Language, place: Scope | None, line: str) -> tuple[str, str] | None:
    """Return the kind and name of what a stripped line defines in a place, or in any."""
    pattern, kinds = _compiled(language, place)
    match = pattern.match(line[:_LONGEST_LINE])
    if match and match.lastindex:
        return kinds[match.lastindex - 1], match[match.lastindex]
    return None


def names(language: Language, lines: Iterable[str]) -> set[str]:
    """Return what these stripped lines could define, wherever they stood."""
    found = set()
    for line in lines:
        if shape := defined_by(language, None, line):
            kind, name = shape
            found.add(name)
            found.update(other for _, other in on_same_line(language, kind, name, line))
    return found


def on_same_line(language: Language, kind: str, name: str, line: str) -> list[tuple[str, str]]:
    """Return what a line defines after a name: a type's members, or more constants of an enum."""
    if not language.member_brackets or not (kind == "field" or language.lists_members(kind, line)):
        return []
    rest = line[:_LONGEST_LINE].partition(name)[2]
    if kind == "field":
        more = name[0].isupper() and re.match(r"(?:\([^()]*\))?,(.*)", rest)  # PAID(1), SENT(2)
        listed = more[1] if more else ""
    elif rest.startswith("(") and "(" in language.member_brackets:
        listed = rest[1:]
    else:
        listed = rest.partition("{")[2]
    if not listed:
        return []
    # Commas inside a member's own brackets don't end it.
    flat = re.sub(r"\{[^{}]*\}", ";", re.sub(r"\([^()]*\)", "()", listed))
    pieces = re.split(r"[,;}]|(?<!\()\)", flat)
    return [found for piece in pieces if (found := defined_by(language, "type", piece.strip()))]


@cache
def _compiled(language: Language, place: Scope | None) -> tuple[re.Pattern[str], list[str]]:
    """Return one pattern with a group for each shape, and the kind of each group."""
    kinds, patterns = [], []
    for kind, places, pattern in language.shapes:
        if place is None or place in places:
            kinds.append(kind)
            patterns.append(pattern.replace("NAME", r"(?!\d)([\w$]++)"))
    return re.compile("|".join(patterns)), kinds
