"""Kotlin, with Scala and Swift."""

from cm_guard.source.languages import language as common
from cm_guard.source.languages.language import ANYWHERE, MODIFIERS, Language


class Kotlin(Language):
    name = "kotlin"
    suffixes = "kt kts scala swift"
    comments_and_strings = (common.SLASH_COMMENT, common.TRIPLE_QUOTED, common.QUOTED)
    shapes = (
        (
            "type",
            ANYWHERE,
            rf"{MODIFIERS}(?:class|interface|object|typealias|struct|protocol) NAME",
        ),
        ("type", ANYWHERE, rf"{MODIFIERS}(?:trait|enum) (?!class\b)NAME"),
        ("function", ANYWHERE, rf"{MODIFIERS}(?:func?|def) (?:<.*?> )?(?:[\w<>?, *]+\.)*NAME"),
        ("variable", "top", rf"{MODIFIERS}(?:va[lr]|let) (?:\w+\.)?NAME"),
        ("field", "type", rf"{MODIFIERS}(?:va[lr]|let) NAME"),
        ("field", "type", common.ENUM_CONSTANT),
    )
    member_brackets = "({"
