"""A few words that are a passphrase, or the twelve and more that are a wallet's seed phrase."""

import re
from collections.abc import Iterator
from itertools import takewhile

from cm_guard.secrets import languages
from cm_guard.secrets.patterns import SAYS, Pattern, matcher, translated
from cm_guard.secrets.rule import PASSPHRASE, Leak, Passage, Rule

_PASSPHRASE = r"""(?x)
    [Pp](?i:ass\ ?(?:phrase|word)) (?:\ (?:for|of|to|on)\ [\w .-]{1,40}?)?
    (?:\**:\**|\ ?=|\ is(?:\ now)?:?) \ *["'`]?
    ( [A-Za-z][a-z]{2,8} (?P<gap>[-\ .]) (?:[A-Za-z][a-z]{2,8}(?P=gap)){2,} [A-Za-z][a-z]{2,8} )
    (?= ["'`] | [.,;]?\ *\r?(?:\n|\Z) | [.,;]\  | \ \( | (?!(?P=gap))\  )
"""
_passphrases = matcher(Pattern("pass", _PASSPHRASE, hints="phrase|password"))

_SEED_CUE = r"(?i)mnemonic|seed|(?:recovery|backup|secret)[ _]?phrase"
_seed_cues = matcher(
    *(Pattern(anchor, _SEED_CUE) for anchor in ("mnemonic", "seed")),
    *map(translated, languages.phrases("SEED")),
    *(Pattern(anchor, _SEED_CUE, hints="phrase") for anchor in ("recovery", "backup", "secret")),
)
# The words may be numbered, listed or wrapped.
_GAP = r"(?:[ ,\t]++|\r?\n[ \t>*-]*+|\d\d?[.)]){1,4}+"
_INTRODUCTION = rf"""(?:[:="'`\n]| is|{SAYS})[\s"'`*>+-]*+(?:1[.)] +)?"""
_SEED_REACH = 80
_FEWEST = 12
# All in lower case, all in capitals, or each with one. Other languages' lists have longer words.
_SPELLINGS = ("[a-zà-ÿ]{3,12}", "[A-ZÀ-Ý]{3,12}", "[A-Z][a-z]{2,11}")
# The Chinese lists have single characters, and Japanese words stand between wide spaces.
_EAST_ASIAN = r"(?:[^\0-~\s] |[^\0-~\s]{2,12}\u3000){11,}+[^\0-~\s]++"
_WORDS = "|".join(rf"{word}(?:{_GAP}{word}\b){{{_FEWEST - 1},}}+" for word in _SPELLINGS)
_SEED = rf"(?s:.){{0,{_SEED_REACH - 1}}}?{_INTRODUCTION}(?:({_WORDS})|(?P<east>{_EAST_ASIAN}))"


def find(passage: Passage) -> Iterator[Leak]:
    for match in _passphrases(passage):
        # After "Password:", words with capitals and spaces are a sentence or a title.
        is_prose = (
            match["gap"] == " " and not match[1].islower() and "phrase" not in match[0].lower()
        )
        if not is_prose and _is_word_list(re.findall("[a-z]+", match[1].lower())):
            yield Leak(*match.span(1), "passphrase", PASSPHRASE)
    done = 0
    for cue in sorted(match.end() for match in _seed_cues(passage)):
        if cue < done:
            continue
        seed = re.compile(_SEED).match(passage.text, cue)
        done = seed.end() if seed else cue + _SEED_REACH // 2
        if seed and seed["east"]:
            yield Leak(*seed.span("east"), "passphrase", "seed phrase")
        elif seed:
            yield from _seed(seed)


def _seed(match: re.Match[str]) -> Iterator[Leak]:
    """Wallets differ in how many words they have, so a seed ends only where a sentence starts."""
    from cm_guard.secrets import seed_layout
    from cm_guard.secrets.lexicon import GRAMMAR

    found = re.compile(r"[^\W\d]+").finditer(match.string, *match.span(1))
    words = list(takewhile(lambda word: word[0].lower() not in GRAMMAR, found))
    if len(words) >= _FEWEST and any(
        _is_word_list([word[0].lower() for word in some]) for some in (words[:_FEWEST], words)
    ):
        own = seed_layout.own_words(match.string, [word.span() for word in words])
        yield Leak(own[0][0], own[-1][1], "passphrase", "seed phrase")


def _is_word_list(words: list[str]) -> bool:
    from cm_guard.secrets import literals

    return literals.is_word_list(words)


RULE = Rule(("passphrase",), find, remedy="Change it, or move the funds to a new wallet")
