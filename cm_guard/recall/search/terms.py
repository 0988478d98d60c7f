"""The words that text is found by, beyond those that SQLite's tokenizer sees.

That tokenizer stems English and splits at punctuation. It takes `getUserById`, and a whole
Chinese sentence, for one word.
"""

import re
from functools import lru_cache

_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+"
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256))
_PART = re.compile("[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|[0-9]+")
_MOST_TERMS = 32
_FILLERS = (
    "a an and are as at be by did do does for from how i if in into is it its of on or that the"
    " this to was we were what when where which who why with"
)


def hidden(text: str) -> str:
    """Return the parts of identifiers, and each Chinese character and pair, between spaces."""
    words = set(text.encode().translate(_ONLY_WORDS).split())
    found = [
        _parts(w.decode()) for w in words if not (w.isdigit() or (w.isalpha() and w.islower()))
    ]
    if not text.isascii() and (runs := _runs(text)):
        for run in set(runs):
            found += [*run, *_pairs(run)]
        # A word that touches Chinese is swallowed by it.
        found += set(re.findall(f"{_UNSPACED}([a-zA-Z0-9]+)", text))
        found += set(re.findall(f"(?<![a-zA-Z0-9])([a-zA-Z0-9]++){_UNSPACED}", text))
    return " ".join(filter(None, found))


def of_query(query: str) -> list[str]:
    """Return the distinct words of any text. None holds a quote, or anything else of FTS5's."""
    found = []
    for run in _runs(query):
        found += _pairs(run) or [run]
    spaced = query if query.isascii() else re.sub(_UNSPACED, " ", query)
    words = [w for word in re.findall(r"[^\W_]+", spaced) for w in (word, *_parts(word).split())]
    words = [word.lower() for word in words]
    telling = [word for word in words if word not in _FILLERS.split()]
    return list(dict.fromkeys(telling + found or words))[:_MOST_TERMS]


def _runs(text: str) -> list[str]:
    return [] if text.isascii() else re.findall(_UNSPACED, text)


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


@lru_cache(maxsize=16384)
def _parts(word: str) -> str:
    """Split `parseHTTPReply` and `worker17`. A hash or an encoded blob has no parts."""
    if len(word) > 60 or not word.strip("0123456789abcdef"):
        return ""
    parts = _PART.findall(word)
    return " ".join(parts) if len(parts) > 1 and len(word) >= 2.5 * len(parts) else ""
