"""Java, and the languages that also put a type before a name, such as C and C#."""

from cm_guard.source.languages import language as common
from cm_guard.source.languages.language import ANYWHERE, MODIFIERS, NO_KEYWORD, Language

# What precedes a name, as in `static final Map<String, Item> `.
_TYPE = rf"{NO_KEYWORD}(?:@\w+ )*(?>[\w.:?\[\]]++(?:<[^=(]*?>)?[\[\]?]* [*&]*){{1,7}}"


class Java(Language):
    name = "java"
    suffixes = "java cs c h cc cpp cxx hpp m mm dart groovy gradle"
    comments_and_strings = (common.SLASH_COMMENT, common.TRIPLE_QUOTED, common.QUOTED)
    shapes = (
        (
            "type",
            ANYWHERE,
            rf"{MODIFIERS}(?:class|@?interface|enum|record|struct) NAME(?! \*?\w+;)",
        ),
        ("variable", ANYWHERE, r"#define NAME"),
        ("function", "top type", rf"(?:[a-z ]*<[^=(]*> )?{_TYPE}(?:\w+::)?NAME *\("),
        ("field", "top type", rf"{_TYPE}NAME *(?:[=;]|\{{ get)"),
        ("field", "type", common.ENUM_CONSTANT),
    )
    member_brackets = "({"
