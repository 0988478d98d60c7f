"""Python."""

import re

from cm_guard.source.languages.language import ANYWHERE, QUOTED, TRIPLE_QUOTED, Language


class Python(Language):
    name = "python"
    suffixes = "py pyi pyw"
    comments_and_strings = (r"#[^\n]*", TRIPLE_QUOTED, r"'''.*?(?:'''|\Z)", QUOTED)
    shapes = (
        ("function", ANYWHERE, r"(?:async )?def NAME"),
        ("type", ANYWHERE, r"(?:class|type) NAME *[(:\[=]"),
        ("variable", "top", r"NAME(?: *=(?!=)|: *\w)(?!.*,$)"),
        ("field", "type", r"NAME(?: *=(?!=)|: *[\w\"])"),
        ("field", "body", r"self\.NAME(?::[^=]+)? = "),
    )

    def is_docstring(self, string: re.Match[str]) -> bool:
        if not string[0].startswith(('"""', "'''")):
            return False
        before = string.string[max(0, string.start() - 200) : string.start()]
        above, _, beside = before.rpartition("\n")
        return beside.strip() in ("", "r") and not above.rstrip().endswith(("(", ",", "[", "\\"))
