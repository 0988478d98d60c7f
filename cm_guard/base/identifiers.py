"""Splitting a name into the words that it is made of."""

import re

_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")


def parts(text: str) -> list[str]:
    """Return `parse`, `HTTP`, `Reply` and `2` for `parseHTTPReply2` or `parse_HTTP_Reply_2`."""
    return _PART.findall(text)
