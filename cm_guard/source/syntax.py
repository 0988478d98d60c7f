"""Which language a file is in, and its text without comments or strings."""

import re
from functools import cache

_SUFFIXES = {
    "python": "py pyi pyw",
    "javascript": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    "go": "go",
    "rust": "rs",
    "java": "java cs c h cc cpp cxx hpp m mm dart groovy gradle",
    "kotlin": "kt kts scala swift",
    "braces": "php zig proto prisma sol css scss less pkl json jsonc json5 mod",
    "script": "sh bash zsh fish nu ps1 rb rake pl ex exs r jl nix tf graphql",
    "settings": "yml yaml toml ini cfg conf env properties mk just cmake example sample in txt",
    "dashes": "sql lua hs elm",
    "markup": "html htm xml twig jinja j2 erb plist csproj",
}
_LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_DOUBLE = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_SINGLE = r"'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"
_TRIPLE = r'""".*?(?:"""|\Z)'
_SLASHES = r"//[^\n]*(?:\n[ \t]*//[^\n]*)*+|/\*.*?(?:\*/|\Z)"
_HASH = r"#(?<!\S#)[^\n]*"
_MARKUP = r"<!--.*?(?:-->|\Z)"
# Each alternative starts with a literal character, which lets `re` skip ahead quickly.
_TOKENS = {
    "python": (r"#[^\n]*", _TRIPLE, r"'''.*?(?:'''|\Z)", _DOUBLE, _SINGLE),
    "javascript": (
        *(_SLASHES, _MARKUP, _DOUBLE, _SINGLE, r"`[^`\\]*+(?:\\.[^`\\]*+)*+`"),
        r"/(?:(?<=[(,=]/)|(?<=[(,=:&|] /))(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,99}\]){1,300}+/",
    ),
    "go": (_SLASHES, _DOUBLE, _SINGLE, r"`[^`]*`"),
    "rust": (_SLASHES, r'r(#+)".*?(?:"\1|\Z)', _DOUBLE.replace(r"\n", ""), r"'(?:\\.|[^'\\])'"),
    "java": (_SLASHES, _TRIPLE, _DOUBLE, _SINGLE),
    "kotlin": (_SLASHES, _TRIPLE, _DOUBLE, _SINGLE),
    "braces": (_SLASHES, _DOUBLE, _SINGLE),
    "script": (_HASH, _DOUBLE, _SINGLE),
    "settings": (_HASH, _DOUBLE),
    "dashes": (r"--[^\n]*", r"/\*.*?(?:\*/|\Z)", _SINGLE),
    "markup": (_MARKUP,),
}
_COMMENT_STARTS = ("#", "//", "/*", "--", "<!--")

# Stands where a string of several lines ends, so that the line counts as code at no indentation.
STRING_END = "\x03"


def language(path: str) -> str:
    """Return the family whose syntax a file follows. Unknown files get `#` comments."""
    return _LANGUAGES.get(path.rpartition(".")[2].lower(), "settings")


def has_slashes(family: str) -> bool:
    return _SLASHES in _TOKENS[family]


def without_comments(family: str, text: str, *, strings: bool) -> str:
    """Drop comments and docstrings, and empty the strings unless `strings`. Lines keep numbers."""

    def replace(match: re.Match[str]) -> str:
        token = match[0]
        breaks = "\n" * token.count("\n")
        if token.startswith(_COMMENT_STARTS):
            return breaks
        if strings:
            return breaks if family == "python" and _is_docstring(match) else token
        return f'"{breaks}{STRING_END}' if breaks else '""'

    return _tokens(family).sub(replace, text)


def _is_docstring(match: re.Match[str]) -> bool:
    if not match[0].startswith(('"""', "'''")):
        return False
    above, _, beside = match.string[max(0, match.start() - 200) : match.start()].rpartition("\n")
    return beside.strip() in ("", "r") and not above.rstrip().endswith(("(", ",", "[", "\\"))


@cache
def _tokens(family: str) -> re.Pattern[str]:
    return re.compile("|".join(_TOKENS[family]), re.DOTALL)
