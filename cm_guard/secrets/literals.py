"""Whether a value that stands where only a password can is a real one."""

import re
from functools import lru_cache

from cm_guard.base.identifiers import parts
from cm_guard.secrets import spelling
from cm_guard.secrets.lexicon import GRAMMAR, TAGS
from cm_guard.secrets.placeholders import is_placeholder
from cm_guard.secrets.randomness import is_drawn, is_generated

# How words end that describe a password, as in `password: required`.
_DESCRIBING = r"(?:ed|ing|al|ly|ion|ble|ory|ive|ent|ence|ic|ten|ean|ere?|ql|s)!*$"

_INFLECTED = r"(?:[^e]ed|\w{3}ing|ly|tion|[^su]s)$"
# A call, a shell's redirection, a setting, a form's rule, or a regex.
_CODE = r"""\$?[\w.]+(?:(?:->|::)\w+)*[(\[](?:.*[)\]][,;]?$|["'])|\d?>+[/&]"""
_CODE += r"|[A-Za-z][a-z]{2,}(?:[A-Z][a-z]+)*=\w{1,5}$|(?:required|nullable|sometimes)\||\^[A-Z]+\^"
_CODE += r"|.*(?:a-z|A-Z|0-9)"
_PHRASE_OF_CODE = r"[,=] |[()=]|\d [a-z]+$"  # a, b = c(), or 8 characters
_PLAIN_WORD = r"(?<!\S)[a-z]{2,}(?!\S)"
_NUMBERED = r"[A-Za-z]+\d\d+[\w.-]*"  # harbor20-b
# blue-harbor-gate, blue harbor gate key, BlueHarborGateKey
_SEVERAL_WORDS = "[a-z]+(?:-[a-z]+){2,}|[a-z]+(?: [a-z]+){3,}|(?:[A-Z][a-z]{2,}){4,}"
_LONG_WORD = "[A-Za-z][a-z]{7,}|[A-Za-z]{6,}!+"  # swordfish, Harbor!
# Letters of another script, with a number or a mark that a description would lack.
_UNSPACED = r"(?!.*[A-Za-z]{3})(?=.*[\d!@#$%^&*]{3})[\w!@#$%^&*]{5,40}"
# Any run of characters turns up in a random value that is long enough.
_SAMPLE = 128
# a**, get(x), ~/a, a.b/c
_MASK_CALL_OR_PATH = r"\*\*|^[\w.]+[(\[]\D*$|^[~./$%@!*&]|\s|^[\w./:@#-]+$"


@lru_cache(maxsize=1024)
def is_real(value: str, allow_plain_words: bool) -> bool:
    """`allow_plain_words` in a URL or a header, where no code or description can stand."""
    value = value[:_SAMPLE]
    if not value.isascii():
        return _is_unspaced(value)
    if (is_drawn(value) and not _has_cue(value)) or (is_generated(value) and " " not in value):
        return not is_placeholder(value)
    if len(value) < 4 or re.match(_CODE, value):
        return False
    if " " in value and re.search(_PHRASE_OF_CODE, value):
        return False
    if len(re.findall(_PLAIN_WORD, value)) > 1 and not is_word_list(value.split()):
        return False  # A message or a description.
    plain = value.isalpha() and not _names_one(value)
    numbered = re.fullmatch(_NUMBERED, value)
    literal = allow_plain_words and len(value) > 5 and (plain or numbered)
    likely = literal or spelling.classify(value) or _is_unclassified(value)
    return bool(likely) and not is_placeholder(value)


def is_surely_real(value: str) -> bool:
    """For a place where a word, or a name such as `cache-v2`, is as likely as a password."""
    if " " in value:
        return False
    spelled = spelling.classify(value)
    if spelled is spelling.Spelling.NAME and not re.search(r"[a-z]\d\d+$", value):
        spelled = None
    return bool(spelled or is_generated(value) or is_drawn(value)) and is_real(value, False)


def is_word_list(words: list[str]) -> bool:
    """Say whether words were drawn from a list, as for a passphrase, and make no sentence."""
    if any(word in GRAMMAR for word in words) or len(set(words)) < 0.75 * len(words):
        return False
    telling = [word for word in words if word in TAGS or re.search(_INFLECTED, word)]
    return len(telling) <= (len(words) - 1) // 3 and all(len(word) > 2 for word in words)


def _is_unspaced(value: str) -> bool:
    """Say whether a value such as 芝麻开门2031 has no word that would make it talk about one."""
    from cm_guard.secrets import tagging

    words = tagging.tags(re.sub("[!-~]", "", value))
    return bool(re.fullmatch(_UNSPACED, value)) and tagging.reads(words, "WORD")


def _has_cue(value: str) -> bool:
    return any(cue in value.lower() for cue in ("pass", "secret", "token", "key", "pwd"))


def _names_one(value: str) -> bool:
    """Say whether a value reads like the name of a variable or a field."""
    if value.isupper() or _has_cue(value):
        return True
    return any(word.lower() in TAGS for word in parts(value) if not word.isupper())


def _is_unclassified(value: str) -> bool:
    """Accept digits alone, a pass phrase, one long word, or a string with brackets and the like."""
    if value.isdigit():
        return len(value) >= 6 and value not in "01234567890"
    if re.fullmatch(_SEVERAL_WORDS, value):
        return not _names_one(value)
    if re.fullmatch(_LONG_WORD, value):
        return not _names_one(value) and not re.search(_DESCRIBING, value)
    if re.search(_MASK_CALL_OR_PATH, value):
        return False
    return len(value) >= 8 and bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))
