"""Go, whose methods stand beside their type."""

import re

from cm_guard.source.languages.language import ANYWHERE, QUOTED, SLASH_COMMENT, Language


class Go(Language):
    name = "go"
    suffixes = "go"
    comments_and_strings = (SLASH_COMMENT, QUOTED, r"`[^`]*`")
    shapes = (
        ("function", "top", r"func (?:\([^)]*\) *)?NAME"),
        ("type", ANYWHERE, r"type NAME"),
        ("variable", "top", r"(?:const|var) NAME"),
        ("group", "top", r"(?:const|var|type) \(()"),
        ("function", "type", r"NAME\("),
        ("field", "type", r"NAME(?:,? |$)"),
    )
    has_lower_case_owners = True

    def receiver(self, line: str) -> str:
        match = re.match(r"func \((?:\w+ )?\*?(\w+)", line)  # func (o *Order) Pay()
        return match[1] if match else ""

    def has_receiver(self, text: str, owner: str) -> bool:
        return f"{owner})" in text or f"{owner}[" in text
