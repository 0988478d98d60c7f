"""A file's lines, and its text without comments or strings."""

import re
from functools import cache

from cm_guard.source.languages.language import Language

_COMMENT_STARTS = ("#", "//", "/*", "--", "<!--")

# Stands where a string of several lines ends, so that the line counts as code at no indentation.
STRING_END = "\x03"


def line_at(text: str, at: int) -> tuple[int, int]:
    """Return the start and end of the line around a position."""
    end = text.find("\n", at)
    return text.rfind("\n", 0, at) + 1, len(text) if end < 0 else end


def without_comments(language: Language, text: str, *, strings: bool) -> str:
    """Drop comments and docstrings, and empty the strings unless `strings`. Lines keep numbers."""

    def replace(match: re.Match[str]) -> str:
        token = match[0]
        breaks = "\n" * token.count("\n")
        if token.startswith(_COMMENT_STARTS):
            return breaks
        if strings:
            return breaks if language.is_docstring(match) else token
        return f'"{breaks}{STRING_END}' if breaks else '""'

    return _compiled(language).sub(replace, text)


@cache
def _compiled(language: Language) -> re.Pattern[str]:
    return re.compile("|".join(language.comments_and_strings), re.DOTALL)
