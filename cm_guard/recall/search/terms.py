"""The words that text is found by, beyond those that SQLite's tokenizer sees.

That tokenizer stems English and splits at punctuation. It takes `getUserById`, and a whole
Chinese sentence, for one word.
"""

import re
from functools import lru_cache

from cm_guard.base import identifiers
from cm_guard.base.words import words

_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+"
# Each has its own limit, since it takes several pairs of Chinese characters to say a word.
_MOST_WORDS, _MOST_PAIRS = 32, 100
_FILLERS = (
    "a an and are as at be by did do does for from how i if in into is it its of on or that the"
    " this to was we were what when where which who why with"
)
# Any task may say these, and any code may hold them.
_CHORES = (
    "add all also any but can change fix get has have implement improve make more need needs new no"
    " not now our please should so than them then there they too update use will would you"
)


def extra_words(text: str) -> str:
    """Return the parts of identifiers, and each Chinese character and pair, between spaces."""
    found = list(map(_parts_of_ascii, set(words(text.encode().replace(b"_", b" ")))))
    if not text.isascii() and (runs := _runs(text)):
        for run in set(runs):
            found += [*run, *_pairs(run)]
        # A word that touches Chinese is swallowed by it. That pattern is too slow to compile twice.
        marked = re.sub(_UNSPACED, "\0", text)
        found += set(re.findall("\0([a-zA-Z0-9]+)", marked))
        found += set(re.findall("(?<![a-zA-Z0-9])([a-zA-Z0-9]++)\0", marked))
    return " ".join(filter(None, found))


def of_query(query: str) -> list[str]:
    """Return the distinct words of any text. None holds a quote, or anything else of FTS5's."""
    found = []
    for run in _runs(query):
        found += _pairs(run) or [run]
    spaced = query if query.isascii() else re.sub(_UNSPACED, " ", query)
    whole = re.findall(r"[^\W_]+", spaced)
    every = [part.lower() for word in whole for part in (word, *_parts(word).split())]
    telling = [word for word in every if word not in _FILLERS.split()]
    kept = list(dict.fromkeys(telling if telling or found else every))[:_MOST_WORDS]
    return kept + list(dict.fromkeys(found))[:_MOST_PAIRS]


def of_task(task: str) -> list[str]:
    """Return the words that say what a task is about."""
    every = of_query(task)
    return [word for word in every if word not in _CHORES.split()] or every


def is_unspaced(word: str) -> bool:
    return bool(_runs(word))


def _runs(text: str) -> list[str]:
    return [] if text.isascii() else re.findall(_UNSPACED, text)


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


@lru_cache(maxsize=2**16)
def _parts_of_ascii(word: bytes) -> str:
    is_plain = word.isdigit() or (word.isalpha() and word.islower())
    return "" if is_plain else _parts(word.decode())


def _parts(word: str) -> str:
    """Split `parseHTTPReply` and `worker17`. A hash or an encoded blob has no parts."""
    if len(word) > 60 or not word.strip("0123456789abcdef"):
        return ""
    # One letter says too little, and so do `By` and `Id`.
    parts = [
        p for p in identifiers.parts(word) if p.isdigit() or len(p) > (2 if p.istitle() else 1)
    ]
    return " ".join(parts) if len(parts) > 1 and len(word) >= 2.5 * len(parts) else ""
