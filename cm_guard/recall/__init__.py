"""Keeping a command's output, and finding it again with the notes and the code."""

from typing import Literal, NamedTuple

Mode = Literal["auto", "test", "log", "json", "search", "html", "text"]

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"

OUT, ERR = 0, 1


class Printed(NamedTuple):
    """Text that a command printed in one go, on `OUT` or on `ERR`."""

    stream: int
    text: str
