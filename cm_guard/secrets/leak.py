"""What the finder returns."""

from typing import NamedTuple

PASSWORD = "password"
KEY = "key or token"


class Leak(NamedTuple):
    """A secret at `text[start:end]`, with the rule that found it and what people call it."""

    start: int
    end: int
    rule: str
    kind: str
