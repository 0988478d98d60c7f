"""A wallet's seed phrase that nothing names: twelve or more words in a row from BIP 39's list."""

import os
import re
from collections.abc import Iterator
from functools import cache

from cm_guard.secrets import search
from cm_guard.secrets.rule import Leak, Passage, Rule

_FEWEST = 12
_MOST = 24
# Only a long run of these, or a numbered list, is read word by word.
_IN_RUN = b"abcdefghijklmnopqrstuvwxyz \t\r\n,->\"'"
_RUNS = bytes(ord("a") if byte in _IN_RUN else 32 for byte in range(256))
_RUNS_OF_CAPITALS = bytes(range(256)).swapcase().translate(_RUNS)
_SHORTEST_RUN = b"a" * 58
_LAST_NUMBERS = (b"12. ", b"12) ")
_LIST_REACH = 400
# Prose has these, and the list has none.
_WORD = rb"(?!(?:the|and|for|with|are|not|from|your|which)\b)[A-Za-z]{3,8}+"
_GAP = rb"""(?:[\s,>"']++|- |\d\d?[.)]){1,4}+"""
_WORDS = rb"%b(?:%b%b){11,}+" % (_WORD, _GAP, _WORD)
# The same, roughly, in an outline of the letters, which is quick to search.
_LETTERS = bytes(ord("a") if bytes([byte]).isalpha() else 32 for byte in range(256))
_SHORT_WORDS = b" aaaa{0,5}+" + b" ++a{3,8}+" * 10


def find(passage: Passage) -> Iterator[Leak]:
    text, done = passage.as_ascii, 0
    for start, end in _likely_places(text):
        for words in re.compile(_WORDS).finditer(text, max(start, done), end):
            done = words.end()
            for run in _listed(words):
                if len(run) >= _FEWEST and not _is_list_of_phrases(text, run):
                    yield from _seeds(_without_neighbours(passage.text, run))


def _likely_places(text: bytes) -> list[tuple[int, int]]:
    places = []
    for runs in (_RUNS, _RUNS_OF_CAPITALS):
        outline = search.translated(text + b".", runs)
        first, end = search.finder(outline), 0
        while (at := first(_SHORTEST_RUN, end)) >= 0:
            places.append((max(0, at - 1), end := outline.find(b" ", at)))
    for number in search.held(text, _LAST_NUMBERS):
        for at in search.every(number, search.finder(text)):
            places.append((max(0, at - _LIST_REACH), at + _LIST_REACH))
    if not places:
        return []
    has_short_words = re.compile(_SHORT_WORDS).search
    letters = search.translated(text, _LETTERS)
    return sorted(place for place in places if has_short_words(letters, *place))


@cache
def _word_list() -> frozenset[str]:
    """Importing the library for its list would take as long as scanning a note does."""
    from importlib.machinery import PathFinder

    package = PathFinder.find_spec("mnemonic")
    folder = os.path.dirname((package and package.origin) or "")
    with open(f"{folder}/wordlist/english.txt", encoding="utf-8") as words:
        return frozenset(words.read().split())


def _listed(words: re.Match[bytes]) -> Iterator[list[tuple[int, str]]]:
    """Yield each run of words from the list, as their places and the words."""
    run: list[tuple[int, str]] = []
    for match in re.compile(rb"[A-Za-z]+").finditer(words.string, *words.span()):
        word = match[0].decode()
        if word.istitle():  # A capital can start a seed, as it starts a sentence.
            yield run
            run = []
        if word.lower() in _word_list():
            run.append((match.start(), word.lower()))
        else:
            yield run
            run = []
    yield run


def _is_list_of_phrases(text: bytes, run: list[tuple[int, str]]) -> bool:
    """A seed has a comma after each word or none, bar those of the sentence around it."""
    return 2 < text.count(b",", run[0][0], run[-1][0]) < len(run) - 3


def _without_neighbours(text: str, run: list[tuple[int, str]]) -> list[tuple[int, str]]:
    from cm_guard.secrets import seed_layout

    own = seed_layout.own_words(text, [(at, at + len(word)) for at, word in run])
    return [(start, text[start:end].lower()) for start, end in own]


def _seeds(run: list[tuple[int, str]]) -> Iterator[Leak]:
    """Yield a run, less a word of the sentence on either side if the checksum tells it apart."""
    words = [word for _, word in run]
    # Test wallets repeat one word, and a page about the list has it in order.
    if len(set(words)) < 0.8 * _FEWEST or words == sorted(words):
        return
    from mnemonic import Mnemonic

    count, spare = len(words) // 3 * 3, len(words) % 3
    whole = [
        run[first : first + count]
        for first in range(spare + 1)
        if count <= _MOST and Mnemonic("english").check(" ".join(words[first : first + count]))
    ]
    seed = whole[0] if len(whole) == 1 else run
    last_at, last = seed[-1]
    yield Leak(seed[0][0], last_at + len(last), "passphrase", "seed phrase")


RULE = Rule(("passphrase",), find, remedy="Move the funds to a new wallet")
