"""Telling a seed phrase from the list items and paragraphs beside it."""

import re
from itertools import pairwise

_FEWEST = 12
# A line with fewer of the words may be another item that happens to start or end with such.
_OWN_LINE = 6
_NEW_BLOCK = r"\n[ \t>]*(?:[-*+] |\d\d?[.)] |\r?\n)"
_GOES_ON = r"[^\w\n]*[^\W\d]"

Span = tuple[int, int]


def own_words(text: str, words: list[Span]) -> list[Span]:
    """Return a run of words without those that belong to the items before and after the seed."""
    blocks = [[words[0]]]
    for earlier, word in pairwise(words):
        if re.search(_NEW_BLOCK, text[earlier[1] : word[0]]):
            blocks.append([])
        blocks[-1].append(word)
    if max(map(len, blocks)) >= _FEWEST:
        long = [n for n, block in enumerate(blocks) if len(block) >= _OWN_LINE]
        return [word for block in blocks[long[0] : long[-1] + 1] for word in block]
    # Each word is an item, or each few. An item that goes on with other words is none of them.
    before_last = words[: -len(blocks[-1])]
    is_whole = len(before_last) >= _FEWEST and len(before_last) % 3 == 0
    is_other = len(blocks[-1]) != len(blocks[0]) or re.compile(_GOES_ON).match(text, words[-1][1])
    return before_last if is_whole and is_other and len(blocks[0]) == 1 else words
