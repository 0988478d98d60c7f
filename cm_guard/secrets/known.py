"""The values that were moved to `secrets.md`. They are secrets wherever they turn up again."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

from cm_guard.base import cache, stores
from cm_guard.secrets import repeats
from cm_guard.secrets.rule import KNOWN, Leak, Passage
from cm_guard.secrets.unescaped import Unescaped

# A value stands in a fence, since a private key has several lines.
_ENTRY = r"(?ms)^## (\w+)\r?\n\s*(`{3,})\r?\n(.*?)\r?\n\2\r?$"
_SHORTEST = 6
# Passwords such as `wordpress` and 123456, which notes have for other reasons too.
_COMMON = r"[A-Z]?[a-z]{1,15}|[A-Z]{1,15}|123456(?:7|78|789|7890)?|(\d)\1+"
_LINE_BREAK = r"\\?\r?\n[ \t>]*"


def entries(vault: str) -> dict[str, str]:
    """Return the name of each value in the text of a `secrets.md`."""
    return {value: name for name, _, value in re.findall(_ENTRY, vault)}


def find(passage: Passage) -> Iterator[Leak]:
    """Yield each known value, at its place in the passage as that was written."""
    names = values()
    for start, value in repeats.places(passage.as_written, names):
        yield _leak(start, start + len(value), names[value])
    if passage.text != passage.as_written:
        for start, value in repeats.places(passage.text, names):
            yield _leak(*passage.span(start, start + len(value)), names[value])


def _leak(start: int, end: int, name: str) -> Leak:
    return Leak(start, end, KNOWN, f"known secret ({name} in secrets.md)")


def values() -> dict[str, str]:
    """Return each form in which a known value may stand, with the value's name."""
    return _read(stores.vaults())


@lru_cache(maxsize=1)
def _read(vaults: tuple[tuple[str, cache.Stamp], ...]) -> dict[str, str]:
    texts = (cache.content(os.path.realpath(file)).decode(errors="replace") for file, _ in vaults)
    named = entries("\n".join(texts))
    return {form: name for value, name in named.items() for form in _forms(value)}


@lru_cache(maxsize=4096)
def _forms(value: str) -> list[str]:
    """A value was kept as it was written: perhaps escaped, wrapped, or with a word too many."""
    forms = {value}
    if not (value.isascii() and value.isalnum()):
        from urllib.parse import quote, unquote

        plain = {re.sub(_LINE_BREAK, "", value), Unescaped(value).text, unquote(value)}
        forms.update(plain, repeats.telling_parts(value))
        forms |= {quote(form, safe=safe) for form in forms for safe in ("", "!*'()")}
    return [form for form in forms if len(form) >= _SHORTEST and not re.fullmatch(_COMMON, form)]
