"""What cm needs to know about a language, and the patterns that several of them share."""

import re

DOUBLE_QUOTED = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
SINGLE_QUOTED = r"'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"
QUOTED = f"{DOUBLE_QUOTED}|{SINGLE_QUOTED}"
TRIPLE_QUOTED = r'""".*?(?:"""|\Z)'
# Directly after a word, as in the text `image/*`, only a comment that ends on its line counts.
SLASH_COMMENT = r"//[^\n]*(?:\n[ \t]*//[^\n]*)*+|/\*(?:(?<!\w/\*)|(?=[^\n]*\*/)).*?(?:\*/|\Z)"
MARKUP_COMMENT = r"<!--.*?(?:-->|\Z)"

ANYWHERE = "top type body"
MODIFIERS = r"(?:@\w+(?:\([^)]*\))? )*(?:[a-z]+ )*?"  # @Named("a") public final
NO_KEYWORD = r"(?!(?:if|for|while|switch|catch|return|else|new|throw|await|import|package|using)\b)"
ENUM_CONSTANT = r"(?=[A-Z])NAME *(?:[,;({]|= |$)"  # PAID,


class Language:
    name: str
    suffixes: str
    # Each pattern starts with a literal character, which lets `re` skip ahead quickly.
    comments_and_strings: tuple[str, ...]
    # A definition's kind, where it may stand, and its first line with NAME for its name. It stands
    # at the "top", in a "type" or in a function's "body". The kind "group" only holds others.
    shapes: tuple[tuple[str, str, str], ...] = ()
    kinds_with_members: tuple[str, ...] = ("type", "group")
    # What opens a list of members on a type's own line, as in `enum Status { PAID, SENT }`.
    member_brackets = ""
    # Whether `cart` in `cart.pay` can be a definition with members, and not only a variable.
    has_lower_case_owners = False

    @property
    def has_definitions(self) -> bool:
        return bool(self.shapes)

    def is_docstring(self, string: re.Match[str]) -> bool:
        return False

    def lists_members(self, kind: str, line: str) -> bool:
        """Tell whether the first line of a definition can hold its members too."""
        return kind == "type"

    def receiver(self, line: str) -> str:
        """Return the type of a method that is defined outside it, from its first line."""
        return ""

    def has_receiver(self, text: str, owner: str) -> bool:
        """Tell quickly whether some text may define such a method for a type."""
        return False
