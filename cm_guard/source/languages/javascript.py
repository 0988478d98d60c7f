"""JavaScript, TypeScript and the components that embed them."""

from cm_guard.source.languages import language as common
from cm_guard.source.languages.language import ANYWHERE, NO_KEYWORD, QUOTED, Language

_TEMPLATE = r"`[^`\\]*+(?:\\.[^`\\]*+)*+`"
# A slash opens a regular expression only where a value is due, as in `split(/["']/)`.
_REGEX = r"/(?:(?<=[(,=]/)|(?<=[(,=:&|] /))(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,99}\]){1,300}+/"
_EXPORT = r"(?:(?:export|default|declare|abstract|async) )*"
_MEMBER = r"(?:(?:public|private|protected|static|readonly|abstract|override|async|[gs]et) )*"
# What follows a name, as in `: Handler = async (id) =>`.
_IS_FUNCTION = r"(?::[^=]+)?= *(?:async\b *)?(?:function\b|(?:\(.*\)(?::.+)?|\w+) *=>|\(\{?$)"


class JavaScript(Language):
    name = "javascript"
    suffixes = "js jsx mjs cjs ts tsx mts cts vue svelte astro"
    comments_and_strings = (common.SLASH_COMMENT, common.MARKUP_COMMENT, QUOTED, _TEMPLATE, _REGEX)
    shapes = (
        ("function", ANYWHERE, rf"{_EXPORT}function\b[ *]*NAME"),
        ("type", ANYWHERE, rf"{_EXPORT}(?:class|interface|(?:const )?enum|namespace) NAME"),
        ("type", ANYWHERE, rf"{_EXPORT}type NAME *[=<]"),
        ("function", ANYWHERE, rf"{_EXPORT}(?:const|let|var) NAME *{_IS_FUNCTION}"),
        ("variable", "top", rf"{_EXPORT}(?:const|let|var) NAME"),
        ("variable", "top", r"(?:module\.)?exports\.NAME *="),
        ("group", "top", r"(?:export default|module\.exports =) \{()$"),
        ("function", "type", rf"{_MEMBER}{NO_KEYWORD}[*#]?NAME\??(?:<.*>)?\((?!.*\),$)"),
        ("function", "type", rf"{_MEMBER}#?NAME *{_IS_FUNCTION}"),
        ("field", "type", rf"{_MEMBER}#?NAME[?!]? *(?::|=(?![=>]))"),
        ("field", "type", r"(?=[A-Z])NAME,?$"),
    )
    kinds_with_members = ("type", "group", "variable")  # An object literal has members.
    member_brackets = "{"
    has_lower_case_owners = True

    def lists_members(self, kind: str, line: str) -> bool:
        return kind == "type" or (kind == "variable" and "Object.freeze({" in line)
