"""Families of languages that are read roughly: by their comments and a few common keywords."""

from cm_guard.source.languages import language as common
from cm_guard.source.languages.language import ANYWHERE, MODIFIERS, Language

_HASH_COMMENT = r"#(?<!\S#)[^\n]*"


class Braces(Language):
    name = "braces"
    suffixes = "php zig proto prisma sol css scss less pkl json jsonc json5 mod"
    comments_and_strings = (common.SLASH_COMMENT, common.QUOTED)
    shapes = (
        ("type", ANYWHERE, rf"{MODIFIERS}(?:class|module|interface|trait|enum|message|model) NAME"),
        ("type", "top", r"(?i:create table (?:if not exists )?)[\"`]?NAME"),
        ("function", ANYWHERE, rf"{MODIFIERS}(?:function|defp?|fn|sub) (?:self\.)?NAME"),
        ("type", ANYWHERE, r"NAME = (?:Class|Struct|Module|Data)\.(?:new|define)"),
        ("function", "top", r"NAME\(\) *\{"),
    )


class Script(Braces):
    name = "script"
    suffixes = "sh bash zsh fish nu ps1 rb rake pl ex exs r jl nix tf graphql"
    comments_and_strings = (_HASH_COMMENT, common.QUOTED)


class Dashes(Braces):
    name = "dashes"
    suffixes = "sql lua hs elm"
    comments_and_strings = (r"--[^\n]*|/\*.*?(?:\*/|\Z)", common.SINGLE_QUOTED)


class Settings(Language):
    name = "settings"
    suffixes = "yml yaml toml ini cfg conf env properties mk just cmake example sample in txt"
    comments_and_strings = (_HASH_COMMENT, common.DOUBLE_QUOTED)


class Markup(Language):
    name = "markup"
    suffixes = "html htm xml twig jinja j2 erb plist csproj"
    comments_and_strings = (common.MARKUP_COMMENT,)


SETTINGS = Settings()
FAMILIES = (Braces(), Script(), Dashes(), SETTINGS, Markup())
