"""Telling a seed phrase from the list items and paragraphs beside it."""

import re
from itertools import pairwise

_LENGTHS = (12, 15, 18, 21, 24)
# A block with fewer of the words may be another item that happens to start or end with such.
_OWN_BLOCK = 6
_NEW_BLOCK = r"\n[ \t>]*(?:[-*+] |\d\d?[.)] |\r?\n)"

Span = tuple[int, int]


def own_words(text: str, words: list[Span]) -> list[Span]:
    """Return a run of words without those that belong to the items before and after the seed.

    In any doubt all of them count, since the vault keeps what is taken too much.
    """
    blocks = [[words[0]]]
    for earlier, word in pairwise(words):
        if re.search(_NEW_BLOCK, text[earlier[1] : word[0]]):
            blocks.append([])
        blocks[-1].append(word)
    if max(map(len, blocks)) < _LENGTHS[0]:
        return words
    long = [n for n, block in enumerate(blocks) if len(block) >= _OWN_BLOCK]
    own = [word for block in blocks[long[0] : long[-1] + 1] for word in block]
    if own == words or len(own) not in _LENGTHS:
        return words
    # The checksum may show that a seed reaches into another block after all.
    fewest = len(own) + 1 if _is_seed(text, own) else len(own)
    lengths = (length for length in _LENGTHS if length >= fewest)
    others = (words[at : at + n] for n in lengths for at in range(len(words) - n + 1))
    return words if any(_is_seed(text, other) for other in others) else own


def _is_seed(text: str, words: list[Span]) -> bool:
    from mnemonic import Mnemonic

    return Mnemonic("english").check(" ".join(text[start:end].lower() for start, end in words))
