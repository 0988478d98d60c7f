"""The words of `cues.txt`: those of every language but English."""

import os
from functools import cache

_PLAIN = str.maketrans("áàâãäçéèêëíîïñóôõöúùûü", "aaaaaceeeeiiinoooouuuu")


@cache
def _by_role() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    with open(os.path.join(os.path.dirname(__file__), "cues.txt"), encoding="utf-8") as table:
        for row in table:
            if row[0] not in "#\n":
                _, role, *listed = row.split()
                found.setdefault(role, []).extend(listed)
    return found


def words(role: str) -> list[str]:
    return _by_role().get(role, [])


def without_accents(word: str) -> str:
    return word.translate(_PLAIN)


def phrases(role: str) -> list[str]:
    return [word.replace("_", " ") for word in words(role)]
