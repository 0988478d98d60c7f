"""Rust."""

from cm_guard.source.languages.language import ANYWHERE, ENUM_CONSTANT, SLASH_COMMENT, Language

_STRING = r'r(#+)".*?(?:"\1|\Z)|"[^"\\]*+(?:\\.[^"\\]*+)*+"'  # Raw or not, it may span lines.
_CHARACTER = r"'(?:\\.|[^'\\])'"
_PUB = r"(?:pub(?:\([^)]*\))? )?"


class Rust(Language):
    name = "rust"
    suffixes = "rs"
    comments_and_strings = (SLASH_COMMENT, _STRING, _CHARACTER)
    shapes = (
        ("function", ANYWHERE, rf'{_PUB}(?:(?:const|async|unsafe|default|extern|"") )*fn NAME'),
        ("function", ANYWHERE, r"macro_rules! *NAME"),
        ("type", ANYWHERE, rf"{_PUB}(?:unsafe )?(?:struct|enum|union|trait|type) NAME"),
        ("module", ANYWHERE, rf"{_PUB}mod NAME"),
        ("variable", ANYWHERE, rf"{_PUB}(?:const|static)(?: mut| ref)? NAME *:"),
        ("group", ANYWHERE, r"(?:unsafe )?impl\b(?:.* for |<.*?> | )&?(?:\w+::)*NAME"),
        ("field", "type", rf"{_PUB}NAME:(?!:)"),
        ("field", "type", ENUM_CONSTANT),
    )
    kinds_with_members = ("type", "group", "field")  # An enum's variant has members.
    member_brackets = "{"
