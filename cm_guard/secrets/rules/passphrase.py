"""A few words that are a passphrase, or the twelve and more that are a wallet's seed phrase."""

import re
from collections.abc import Iterator

from cm_guard.secrets import languages
from cm_guard.secrets.patterns import SAYS, Pattern, matcher, translated
from cm_guard.secrets.rule import Leak, Passage, Rule

_PASSPHRASE = r"""(?x)
    [Pp](?i:ass\ ?(?:phrase|word)) (?:\ (?:for|of|to|on)\ [\w .-]{1,40}?)?
    (?:\**:\**|\ ?=|\ is(?:\ now)?:?) \ *["'`]?
    ( [A-Za-z][a-z]{2,8} (?P<gap>[-\ .]) (?:[A-Za-z][a-z]{2,8}(?P=gap)){2,22} [A-Za-z][a-z]{2,8} )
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
_SEED = (
    rf"(?s:.){{0,{_SEED_REACH - 1}}}?{_INTRODUCTION}([a-z]{{3,8}}(?:{_GAP}[a-z]{{3,8}}\b){{11,23}})"
)


def find(passage: Passage) -> Iterator[Leak]:
    for match in _passphrases(passage):
        # After "Password:", words with capitals and spaces are a sentence or a title.
        is_prose = (
            match["gap"] == " " and not match[1].islower() and "phrase" not in match[0].lower()
        )
        if not is_prose and _is_word_list(re.findall("[a-z]+", match[1].lower())):
            yield Leak(*match.span(1), "passphrase", "passphrase")
    done = 0
    for cue in sorted(match.end() for match in _seed_cues(passage)):
        if cue < done:
            continue
        seed = re.compile(_SEED).match(passage.text, cue, cue + 600)
        done = cue + _SEED_REACH // 2
        if seed:
            yield from _seed(seed)


def _seed(match: re.Match[str]) -> Iterator[Leak]:
    """A seed has a multiple of three words. Any more belong to what follows."""
    words = list(re.compile("[a-z]+").finditer(match.string, *match.span(1)))
    for count in range(len(words) // 3 * 3, 11, -3):
        if _is_word_list([word[0] for word in words[:count]]):
            yield Leak(match.start(1), words[count - 1].end(), "passphrase", "seed phrase")
            return


def _is_word_list(words: list[str]) -> bool:
    from cm_guard.secrets import literals

    return literals.is_word_list(words)


RULE = Rule(("passphrase",), find, remedy="Change it, or move the funds to a new wallet")
