"""How firmly the words around a value say that it is a password or a key.

Each word becomes a letter for its kind (see `lexicon`), or else `w`, or `z` if it need not be a
noun: a run of Chinese, or a word in -ed or -ly. The rules are about those letters, so they hold for
any wording.
"""

import re
from enum import IntEnum
from functools import lru_cache

from cm_guard.secrets.lexicon import HARMLESS, KIND, OWNERS, QUALIFIERS, SECRET_KEYS


class Link(IntEnum):
    NONE = 0
    MENTIONED = 1  # somewhere close by
    NEAR = 2  # in the same sentence, and nothing else claims the value
    LOOSE = 3  # and the value is introduced: "the password story ends with X"
    SAID = 4  # the cue is what is spoken of: "the password that we agreed on is X"
    LABEL = 5  # "password: X"


_ENDINGS = ("password", "passwd", "pwd", "secret", "token", "apikey")
_WORD = (
    r"[A-Za-z0-9]+(?:[-_.@+][A-Za-z0-9]+)*|[^\0-\x7f]+|[-=]>|[:=,;()/]|[.!?](?![^\s*])"
    r"|(?<=\s)-(?=\s)|\$\{\w+\}"
)
_SIGN_IN = r"\b(?:[Ll]og|[Ss]ign|[Gg]et)(?:s|g?ed|g?ing)?[ -](?:you )?(?:in|on)(?:to)?\b"


def kinds(text: str) -> str:
    """Return a letter for each word of the text."""
    words = re.findall(_WORD, re.sub(_SIGN_IN, "login", text))
    return "".join(map(_kind, words, ["", *map(_qualifier, words)]))


@lru_cache(maxsize=16384)
def _qualifier(word: str) -> str:
    """Return what in a word can change the kind of the next. In most, that is nothing."""
    if word.isascii():
        return word.lower() if word.lower() in QUALIFIERS else ""
    stem = word.removesuffix("的")
    return next((stem[-size:] for size in (2, 1) if stem[-size:] in QUALIFIERS), "")


def _chinese(run: str) -> str:
    """Chinese has no spaces, so take the longest known word at each place."""
    letters, last, at = "", "", 0
    while at < len(run):
        choices = (run[at : at + size] for size in (3, 2))
        word = next((word for word in choices if word in KIND or word in HARMLESS["K"]), run[at])
        kind = KIND.get(word, "z" * word.isalpha())
        letters += "O" if kind == "K" and last in HARMLESS["K"] else kind
        last, at = word, at + len(word)
    return re.sub("z+", "z", letters)


@lru_cache(maxsize=16384)
def _kind(word: str, last: str) -> str:
    if not word.isascii():
        return _chinese(word)
    if word.isalpha() and word[1:].islower():
        return _head(word.lower(), last)
    if not word[0].isalnum() or word in KIND:
        return KIND.get(word, "w")
    if "@" in word:
        return "U"
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", word)
    if not parts or (len(parts) > 1 and len(re.findall(r"\d+", word)) > 2):
        return "w"
    # In a name such as DB_PASSWORD_PROD, the last part that says anything says what it is.
    while len(parts) > 1 and KIND.get(parts[-1].lower()) == "v":
        parts.pop()
    kind = _head(parts[-1].lower(), parts[-2] if parts[1:] else last)
    if parts[1:] and kind == "k" and word.isupper():
        return "K"  # An environment variable.
    if parts[1:] and kind == "p":
        return "P" if parts[-1].lower() == "pass" else "w"
    if kind in "PKkOUA" or len(parts[0]) == len(word):
        return kind
    # With the cue further in, as in SECRET_KEY_BASE, a name says less, but it still says it.
    inner = {KIND.get(part.lower()) for part in parts} if "_" in word else set()
    return "Pz" if "P" in inner else "Kz" if "K" in inner and word.isupper() else "w"


def _head(noun: str, qualifier: str) -> str:
    """Return the kind of a word, given the one before it."""
    for ending in ("pass", "key", "pw"):
        if noun.endswith(ending) and noun.removesuffix(ending) in OWNERS | SECRET_KEYS:
            noun, qualifier = ending, noun.removesuffix(ending)
    kind = KIND.get(noun) or next((KIND[end] for end in _ENDINGS if noun.endswith(end)), "w")
    lower = qualifier.lower()
    if lower in HARMLESS.get(kind, ()):
        return "w" if kind == "p" else "O"
    if kind == "k" and lower in SECRET_KEYS:
        return "K"
    if kind == "w" and len(noun) > 4 and noun.endswith(("ed", "ly")):
        return "z"
    return "P" if kind == "p" and lower in OWNERS else kind


def link(cue: str, before: str, after: str) -> Link:
    """Return how firmly a word of the kind `cue` claims the value between the two."""
    if cue not in before and cue not in after:
        return Link.NONE
    return max(_from_before(cue, before, after), _from_after(cue, before, after), Link.MENTIONED)


def _from_before(cue: str, before: str, after: str) -> Link:
    _, found, between = before.rpartition(cue)
    if not found:
        return Link.NONE
    if _is(
        between,
        r"(?:v*\([^()]*\))?(?:[=Tv]*[=T]v*)?",  # password (old) was reset to X
        "v*F[^=,.]{1,8}(?<!F)=[=v]*",  # password for the staging host: X
    ):
        return Link.LABEL
    if between == "," and after[:1] in ",.)":  # the password, X, works
        return Link.SAID
    if re.match("z?O", between) or _is_another(before) or len(between) > 16:
        # "The password of the host is reset to X" is still about the password.
        return Link.SAID if _is(between, "v*F[^,.]{1,8}[=T][vz]*") else Link.NONE
    *earlier, clause = re.split("[,.]", between)
    if earlier:
        if _is(clause, "[vz]*[=T][=Tvz]*|v+"):  # no subject of its own: ..., it is now X
            return Link.SAID
        if "." in between:
            return Link.NONE
        if re.search("[wz]=", clause):  # ..., the deploy is X
            return Link.NEAR
    elif _is(between, "w=v*"):  # another noun is the subject: password strength: X
        return Link.NEAR
    elif _is(
        between,
        "[vzF(][^I=]*[=TS][=vz]*",  # password that ops sent is X
        "v[^=]*I[vwz]+=v*",  # secret we agreed with the vendor is X
        r"[vz=T]*\(?",  # 密码还是老的 X
        "=[^I=]*T[vz]*|w[=Tv]*T",  # password was switched over to X
    ):
        return Link.SAID
    return Link.LOOSE if re.search(r"[=TIS(][vz]*$|^=v*w$", between) else Link.NEAR


def _from_after(cue: str, before: str, after: str) -> Link:
    between, found, rest = after.partition(".")[0].partition(cue)
    # A cue that goes on as "password file" or "password: Y" is about something else.
    if not found or _is_another(before) or re.match("z?O|[v)]*=", rest):
        return Link.NONE
    spoken_of = not re.match("w(?![PKk])", rest)
    if spoken_of and _is(between, "[),vz]*[=S(][vwzUAO=KkT]{0,5}|z"):  # X is the root password
        return Link.SAID
    if _is_introduced(before):  # type X when asked for the password
        return Link.SAID if spoken_of and "," not in between else Link.LOOSE
    return Link.NEAR if spoken_of else Link.NONE


def login(before: str, after: str) -> Link:
    """Return how firmly the value is what someone gets in with, where no word calls it so."""
    before, after = before.rpartition(".")[2][-24:], after.partition(".")[0]
    if before.endswith(("w/", "U/")):  # test account: maria / X
        named = re.search("[AUP][^,]{0,8}(?<![FO])[wU]/$|(?<![F/])U/$", before)
        return Link.SAID if named or "A" in after[:5] else Link.MENTIONED
    unclaimed = Link.MENTIONED if _is_introduced(before) else Link.NONE
    if "A" not in before + after and "U" not in before and "P" not in before:
        return unclaimed
    if re.search("[APU][=SI(]+v*[wU][=,]$", before):  # credentials: maria:X
        return Link.SAID if before[-2] == "U" else Link.LOOSE
    # Log in as maria with X. Log in with maria and X.
    if "A" in before + after and re.search("(?:U|Sw)[^,=]{0,4}I[vz]*$|[TI][wU],$", before):
        return Link.SAID if before[-1] != "," else Link.LOOSE
    if _is_another(before):
        return Link.NEAR if re.search("(?<![FO])U=$", before) else Link.NONE
    # Unlock it with X. AUTH=X. AUTH X.
    if re.search("A(?:[^,=]{0,6}I|v*=|zT|.*=[wU],)v*$", before) or before[-1:] + after == "A":
        return Link.LOOSE
    if re.match("[^,=]{0,3}A(?!z?O)", after):  # 用 X 登录
        return Link.LOOSE if _is_introduced(before) else Link.NEAR
    return Link.NEAR if re.search("[AU].{0,5}$", before) else unclaimed


def _is(letters: str, *patterns: str) -> bool:
    return bool(re.fullmatch("|".join(patterns), letters))


def _is_introduced(before: str) -> bool:
    return before.rstrip("v").endswith(("T", "I"))


def _is_another(before: str) -> bool:
    """Say whether the last words make the value an id, a user, a place or the like."""
    return bool(re.search(r"(?:[OU][=v(]*|Oz?[=T]z?|FT?v*|[OU]/)$", before[-8:]))
