"""The seed of an authenticator app, and the recovery codes that stand in for one."""

import re
from collections.abc import Iterator

from cm_guard.secrets import languages
from cm_guard.secrets.patterns import Pattern, matcher, translated
from cm_guard.secrets.rule import ODD, Leak, Passage, Rule

# Base 32, in one piece or in the groups of four that sites show.
_BASE_32 = (
    r"[A-Z2-7]{16,64}=*|[A-Z2-7]{4}(?:[ -][A-Z2-7]{4}){3,15}|[a-z2-7]{4}(?: [a-z2-7]{4}){3,15}"
)
_FACTORS = "otp|2fa|mfa|authenticator|two-factor"
_SEED = rf"(?i:{_FACTORS}).{{0,120}}?(?<![\w/-])({_BASE_32})(?![\w/-])"
_seeds = matcher(*(Pattern(anchor, _SEED, _FACTORS) for anchor in (ODD, "seed", "secret")))

_CUE = r"(?i:(?:recovery|backup)[ _-]?codes?|recovery (?:key|password))"
_cues = matcher(
    Pattern("recovery", _CUE, hints="code|key|password"),
    Pattern("backup", _CUE, hints="code"),
    *map(translated, languages.phrases("CODES")),
)
# a1b2c-3d4e5, 1234 5678 or 8f3k2m9x
_CODE = (
    r"(?:[A-Za-z\d]{4,6}(?:-[A-Za-z\d]{4,6}){1,7}|\d{4}(?: \d{4}){1,2}|[A-Za-z\d]{8,16})(?![\w-])"
)
_DECORATION = r"(?:[\s,;|*`\"'\[\]>•-]|\d\d?[.)] |(?<=```)[a-z]+|and ){0,40}+"
_FIRST = rf"[^\n:=]{{0,60}}?(?:[:=\n]| are| is){_DECORATION}({_CODE})"
_NEXT = rf"{_DECORATION}({_CODE})"
_YEARS = r"20\d\d[ -]20\d\d"
_WORD = "[A-Z][a-z]{3}|^[a-z]+$"  # Remember, printed


def find(passage: Passage) -> Iterator[Leak]:
    for match in _seeds(passage):
        if _is_no_word(match[1]):
            yield Leak(*match.span(1), "second-factor", "TOTP seed")
    done = 0
    for cue in sorted(match.end() for match in _cues(passage)):
        listed = _listed(passage.text, cue) if cue >= done else []
        done = listed[-1].end() if listed else done
        # A word of the next sentence can have the shape of a code.
        while listed and not (_is_recovery_code(listed[-1][1]) or _is_no_word(listed[-1][1])):
            listed.pop()
        if any(_is_recovery_code(code[1]) for code in listed):
            yield from (Leak(*code.span(1), "second-factor", "recovery code") for code in listed)


def _listed(text: str, cue: int) -> list[re.Match[str]]:
    """Return the codes after a cue. Some have no digit by chance, and count for their shape."""
    codes: list[re.Match[str]] = []
    code = re.compile(_FIRST).match(text, cue)
    shape = code and _shape(code[1])
    while code and (_shape(code[1]) == shape or _is_recovery_code(code[1])):
        codes.append(code)
        code = re.compile(_NEXT).match(text, code.end())
    return codes


def _shape(code: str) -> str:
    return re.sub(r"\w", "x", code)


def _is_no_word(value: str) -> bool:
    from cm_guard.secrets.placeholders import is_placeholder
    from cm_guard.secrets.randomness import is_wordy

    bare = re.sub("[ -]", "", value)
    return not is_placeholder(bare) and (bare.isdigit() or not is_wordy(bare))


def _is_recovery_code(value: str) -> bool:
    from cm_guard.secrets.placeholders import is_placeholder

    bare = re.sub("[ -]", "", value)
    if re.fullmatch(r"[\da-f]+", bare):
        return not is_placeholder(bare) and not re.fullmatch(_YEARS, value)
    return not re.search(_WORD, bare) and _is_no_word(bare)


RULE = Rule(("second-factor",), find, remedy="Set the second factor up again")
