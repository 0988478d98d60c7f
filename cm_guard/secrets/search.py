"""Plain searches through long text, by StringZilla, which is many times as fast as `str.find`.

It counts bytes, so give it ASCII wherever a place matters.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import AnyStr

import stringzilla  # type: ignore[import-not-found]


def finder(text: AnyStr) -> Callable[[AnyStr, int], int]:
    """Return what does the work of `text.find`."""
    find: Callable[[AnyStr, int], int] = stringzilla.Str(text).find
    return find


def held(text: AnyStr, pieces: Iterable[AnyStr]) -> Iterator[AnyStr]:
    """Yield those of the pieces that a text holds."""
    return filter(stringzilla.Str(text).__contains__, pieces)


def holds_any(text: bytes, single_bytes: bytes) -> bool:
    return bool(stringzilla.Str(text).find_first_of(single_bytes) >= 0)


def translated(text: bytes, table: bytes) -> bytes:
    return bytes(stringzilla.translate(text, table))


def every(piece: AnyStr, first: Callable[[AnyStr, int], int]) -> list[int]:
    """Return the places of a piece, given a text's `find`."""
    places = []
    at = first(piece, 0)
    while at >= 0:
        places.append(at)
        at = first(piece, at + len(piece))
    return places
