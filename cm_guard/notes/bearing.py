"""Which later entries bear on an earlier one, as judged by the words that they share."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from cm_guard.notes import prohibitions, terms

# "Reversed: the cache now uses Redis"
_REVERSAL = r"""(?ix)
    \b(?: now | instead | no\ longer | any\ ?more | after\ all | actually | correction
        | (?:revers|revert|supersed|overrid|overrul|replac|switch|abandon)\w*
        | changed | dropped | lifted | allowed | approved )\b
    | 改[为為用成回] | [换換][成用] | 不再 | [现現]在 | 撤[销銷回] | 推翻
    | 放[弃棄] | 允[许許] | 批准
"""
# How many entries bear on one: so many that reverse something, and so many others.
MOST = 2
# An entry that reverses nothing must share this part of the earlier one's words, by their rarity.
_LEAST_SHARE = 0.25
# Of the entries that have a word, only the latest are compared, so that time grows linearly.
_MOST_COMPARED = 200


def reverses(text: str) -> bool:
    """Return whether a text is worded as a change of mind."""
    return bool(re.search(_REVERSAL, text))


def reversing_sentences(later: str, earlier: str) -> list[str]:
    """Return the few sentences of a long text that may reverse an earlier entry."""
    about = terms.of(earlier)
    shared = {s: len(terms.of(s) & about) for s in prohibitions.sentences(later) if reverses(s)}
    return sorted(filter(shared.get, shared), key=lambda sentence: -shared[sentence])[:MOST]


class Index:
    """Entries, the earliest first, each known by its place."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.reversing = {n for n, text in enumerate(texts) if reverses(text)}
        self._terms = [sorted(terms.of(text)) for text in texts]
        self._places: dict[str, list[int]] = defaultdict(list)
        for n, own in enumerate(self._terms):
            for term in own:
                self._places[term].append(n)

    def bearing_on(self, n: int, is_later: Callable[[int], bool]) -> list[int]:
        """Return the few later entries that bear most on this one."""
        shared: dict[int, float] = defaultdict(float)
        whole = 0.0
        for term in self._terms[n]:
            places = self._places[term]
            weight = math.log(1 + len(self._terms) / len(places))
            whole += weight
            for other in places[-_MOST_COMPARED:]:
                shared[other] += weight
        later = filter(is_later, shared.keys() - {n})
        # A long entry shares words with everything.
        ranked = sorted(later, key=lambda m: (-shared[m] / math.sqrt(len(self._terms[m])), -m))
        reversals = [other for other in ranked if other in self.reversing]
        rest = (other for other in ranked if other not in self.reversing)
        others = [other for other in rest if shared[other] >= whole * _LEAST_SHARE]
        return reversals[:MOST] + others[:MOST]
