"""What the first line of a definition looks like in each language."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

# Where a line stands: outside any definition, directly in a type, or in a function.
Place = Literal["top", "type", "body"]

_ANY = "top type body"
_JS = r"(?:(?:export|default|declare|abstract|async) )*"
_JS_MEMBER = r"(?:(?:public|private|protected|static|readonly|abstract|override|async|[gs]et) )*"
_JS_ARROW = r"(?::[^=]+)?= *(?:async\b *)?(?:function\b|(?:\(.*\)(?::.+)?|\w+) *=>|\(\{?$)"
_PUB = r"(?:pub(?:\([^)]*\))? )?"
_MODIFIERS = r"(?:@\w+(?:\([^)]*\))? )*(?:[a-z]+ )*?"
_STATEMENT = r"(?!(?:if|for|while|switch|catch|return|else|new|throw|await|import|package|using)\b)"
_TYPED = rf"{_STATEMENT}(?:@\w+ )*(?>[\w.:?\[\]]++(?:<[^=(]*?>)?[\[\]?]* [*&]*){{1,7}}"
_CONSTANT = r"(?=[A-Z])NAME *(?:[,;({]|= |$)"

_INLINE = ("javascript", "rust", "java", "kotlin")

# The kind, where it may stand, and the line after its indentation. A group only holds others.
_SHAPES = {
    "python": (
        ("function", _ANY, r"(?:async )?def NAME"),
        ("type", _ANY, r"(?:class|type) NAME *[(:\[=]"),
        ("variable", "top", r"NAME(?: *=(?!=)|: *\w)(?!.*,$)"),
        ("field", "type", r"NAME(?: *=(?!=)|: *[\w\"])"),
        ("field", "body", r"self\.NAME(?::[^=]+)? = "),
    ),
    "javascript": (
        ("function", _ANY, rf"{_JS}function\b[ *]*NAME"),
        ("type", _ANY, rf"{_JS}(?:class|interface|(?:const )?enum|namespace) NAME"),
        ("type", _ANY, rf"{_JS}type NAME *[=<]"),
        ("function", _ANY, rf"{_JS}(?:const|let|var) NAME *{_JS_ARROW}"),
        ("variable", "top", rf"{_JS}(?:const|let|var) NAME"),
        ("variable", "top", r"(?:module\.)?exports\.NAME *="),
        ("group", "top", r"(?:export default|module\.exports =) \{()$"),
        ("function", "type", rf"{_JS_MEMBER}{_STATEMENT}[*#]?NAME\??(?:<.*>)?\((?!.*\),$)"),
        ("function", "type", rf"{_JS_MEMBER}#?NAME *{_JS_ARROW}"),
        ("field", "type", rf"{_JS_MEMBER}#?NAME[?!]? *(?::|=(?![=>]))"),
        ("field", "type", r"(?=[A-Z])NAME,?$"),
    ),
    "go": (
        ("function", "top", r"func (?:\([^)]*\) *)?NAME"),
        ("type", _ANY, r"type NAME"),
        ("variable", "top", r"(?:const|var) NAME"),
        ("group", "top", r"(?:const|var|type) \(()"),
        ("function", "type", r"NAME\("),
        ("field", "type", r"NAME(?:,? |$)"),
    ),
    "rust": (
        ("function", _ANY, rf'{_PUB}(?:(?:const|async|unsafe|default|extern|"") )*fn NAME'),
        ("function", _ANY, r"macro_rules! *NAME"),
        ("type", _ANY, rf"{_PUB}(?:unsafe )?(?:struct|enum|union|trait|type) NAME"),
        ("module", _ANY, rf"{_PUB}mod NAME"),
        ("variable", _ANY, rf"{_PUB}(?:const|static)(?: mut| ref)? NAME *:"),
        ("group", _ANY, r"(?:unsafe )?impl\b(?:.* for |<.*?> | )&?(?:\w+::)*NAME"),
        ("field", "type", rf"{_PUB}NAME:(?!:)"),
        ("field", "type", _CONSTANT),
    ),
    "java": (
        ("type", _ANY, rf"{_MODIFIERS}(?:class|@?interface|enum|record|struct) NAME(?! \*?\w+;)"),
        ("variable", _ANY, r"#define NAME"),
        ("function", "top type", rf"(?:[a-z ]*<[^=(]*> )?{_TYPED}(?:\w+::)?NAME *\("),
        ("field", "top type", rf"{_TYPED}NAME *(?:[=;]|\{{ get)"),
        ("field", "type", _CONSTANT),
    ),
    "kotlin": (
        ("type", _ANY, rf"{_MODIFIERS}(?:class|interface|object|typealias|struct|protocol) NAME"),
        ("type", _ANY, rf"{_MODIFIERS}(?:trait|enum) (?!class\b)NAME"),
        ("function", _ANY, rf"{_MODIFIERS}(?:func?|def) (?:<.*?> )?(?:[\w<>?, *]+\.)*NAME"),
        ("variable", "top", rf"{_MODIFIERS}(?:va[lr]|let) (?:\w+\.)?NAME"),
        ("field", "type", rf"{_MODIFIERS}(?:va[lr]|let) NAME"),
        ("field", "type", _CONSTANT),
    ),
}
_SHAPES["braces"] = _SHAPES["script"] = _SHAPES["dashes"] = (
    ("type", _ANY, rf"{_MODIFIERS}(?:class|module|interface|trait|enum|message|model) NAME"),
    ("type", "top", r"(?i:create table (?:if not exists )?)[\"`]?NAME"),
    ("function", _ANY, rf"{_MODIFIERS}(?:function|defp?|fn|sub) (?:self\.)?NAME"),
    ("function", "top", r"NAME\(\) *\{"),
)


def defined_by(family: str, place: Place, line: str) -> tuple[str, str] | None:
    """Return the kind and name of what a stripped line defines."""
    pattern, kinds = _compiled(family, place)
    match = pattern.match(line[:300]) if kinds else None
    if match and match.lastindex:
        return kinds[match.lastindex - 1], match[match.lastindex]
    return None


def names(family: str, lines: Iterable[str]) -> set[str]:
    """Return what these stripped lines could define, wherever they stood."""
    pattern, kinds = _compiled(family, "")
    found = set()
    for line in lines:
        if (match := pattern.match(line[:300])) and match.lastindex:
            shape = kinds[match.lastindex - 1], match[match.lastindex]
            found.add(shape[1])
            found.update(name for _, name in beside(family, shape, line))
    return found


def beside(family: str, shape: tuple[str, str], line: str) -> list[tuple[str, str]]:
    """Return the members in a type's or frozen object's first line, or the constants after one."""
    kind, name = shape
    is_object = kind == "variable" and family == "javascript" and "Object.freeze({" in line
    if not is_object and (kind not in ("type", "field") or family not in _INLINE):
        return []
    rest = line[:300].partition(name)[2]
    if kind == "field":
        listed = name[0].isupper() and re.match(r"(?:\([^()]*\))?,(.*)", rest)
        body = listed[1] if listed else ""
    elif family in ("kotlin", "java") and rest.startswith("("):
        body = rest[1:]
    else:
        body = rest.partition("{")[2]
    if not body:
        return []
    pieces = re.split(
        r"[,;}]|(?<!\()\)", re.sub(r"\{[^{}]*\}", ";", re.sub(r"\([^()]*\)", "()", body))
    )
    return [found for piece in pieces if (found := defined_by(family, "type", piece.strip()))]


@cache
def _compiled(family: str, place: str) -> tuple[re.Pattern[str], list[str]]:
    shapes = [shape for shape in _SHAPES.get(family, ()) if place in shape[1]]
    either = "|".join(shape[2] for shape in shapes).replace("NAME", r"(?!\d)([\w$]++)")
    return re.compile(either), [shape[0] for shape in shapes]
