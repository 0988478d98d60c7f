"""How firmly the words around a value say that it is a password or a key.

`before` and `after` are the tags of those words. `tagging` explains the patterns.
"""

import re
from enum import IntEnum
from functools import lru_cache

from cm_guard.secrets.lexicon import Tag
from cm_guard.secrets.tagging import has, reads


class Link(IntEnum):
    NONE = 0
    MENTIONED = 1  # somewhere close by
    NEAR = 2  # in the same sentence, and nothing else is said to be the value
    LOOSE = 3  # and the value is introduced: "the password story ends with X"
    SAID = 4  # the cue is what is spoken of: "the password that we agreed on is X"
    LABEL = 5  # "password: X"


# What may stand between a cue and its value.
_LABELS = (
    r"(FILLER* \( [^()]* \))? ([IS TO FILLER]* [IS TO] FILLER*)?",  # password (old) was reset to X
    "FILLER* OF [^IS,.]{1,8} (?<!OF) IS [IS FILLER]*",  # password for the staging host: X
)
_SAYS = (
    "[FILLER WORD OF (] [^WITH IS]* [IS TO AS] [IS FILLER WORD]*",  # password that ops sent is X
    r"[FILLER WORD IS TO]* \(?",  # 密码还是老的 X
    "IS [^WITH IS]* TO [FILLER WORD]* | NOUN [IS TO FILLER]* TO",  # password was switched over to X
)
# X is the root password.
_SAYS_AFTER = (
    "[),FILLER WORD]* [IS AS (] [FILLER NOUN WORD USER LOGIN OTHER IS KEY MAYBE_KEY TO]{0,5}"
)
# The last words make the value an id, a user, a place or the like.
_ANOTHER = "([OTHER USER] ([IS FILLER (]* | /) | OTHER WORD? [IS TO] WORD? | OF TO? FILLER*)$"


@lru_cache(maxsize=8192)
def link(cue: str, before: str, after: str) -> Link:
    """Return how firmly a word with the tag `cue` speaks of the value."""
    if cue not in before and cue not in after:
        return Link.NONE
    return max(_from_before(cue, before, after), _from_after(cue, before, after), Link.MENTIONED)


def _from_before(cue: str, before: str, after: str) -> Link:
    _, found, between = before.rpartition(cue)
    if not found:
        return Link.NONE
    if reads(between, *_LABELS):
        return Link.LABEL
    if reads(between, "FILLER* OF") and after.startswith(Tag.TO):  # password from X to Y
        return Link.LOOSE
    if between == "," and after[:1] in ",.)":  # the password, X, works
        return Link.SAID
    if has(between, "^WORD? OTHER") or has(before[-8:], _ANOTHER) or len(between) > 16:
        # "The password of the host is reset to X" is still about the password.
        still = reads(between, "(FILLER* | IS WORD) OF [^,.]{1,8} [IS TO] [FILLER WORD]*")
        return Link.SAID if still else Link.NONE
    *earlier, clause = re.split("[,.]", between)
    if earlier:
        # With no subject of its own: ..., it is now X
        if reads(clause, "[FILLER WORD]* [IS TO] [IS TO FILLER WORD]*", "FILLER+"):
            return Link.SAID
        if "." in between:
            return Link.NONE
    elif reads(between, "NOUN IS FILLER*"):  # another noun is the subject: password strength: X
        return Link.NEAR
    elif reads(between, *_SAYS):
        return Link.SAID
    loose = has(between, "[IS TO WITH AS (] [FILLER WORD]*$", "^IS FILLER* NOUN$")
    return Link.LOOSE if loose else Link.NEAR


def _from_after(cue: str, before: str, after: str) -> Link:
    between, found, rest = after.partition(".")[0].partition(cue)
    # A cue that goes on as "password file" or "password: Y" is about something else.
    if not found or has(before[-8:], _ANOTHER) or has(rest, "^WORD? OTHER", "^[FILLER )]* IS"):
        return Link.NONE
    spoken_of = not has(rest, "^NOUN (?![PASSWORD KEY MAYBE_KEY])")
    if spoken_of and reads(between, _SAYS_AFTER, "WORD"):
        return Link.SAID
    if _is_introduced(before):  # type X when asked for the password
        return Link.SAID if spoken_of and "," not in between else Link.LOOSE
    return Link.NEAR if spoken_of else Link.NONE


@lru_cache(maxsize=8192)
def login(before: str, after: str) -> Link:
    """Return how firmly the value is what someone gets in with, where no word calls it so."""
    before, after = before.rpartition(".")[2][-24:], after.partition(".")[0]
    if before.endswith((f"{Tag.NOUN}/", f"{Tag.USER}/")):  # test account: maria / X
        account = "[LOGIN USER PASSWORD] [^,]{0,8} (?<![OF OTHER]) [NOUN USER] /$"
        named = has(before, account, "(?<![OF /]) USER /$")
        return Link.SAID if named or Tag.LOGIN in after[:5] else Link.MENTIONED
    otherwise = Link.MENTIONED if _is_introduced(before) else Link.NONE
    logs_in = Tag.LOGIN in before + after
    if not logs_in and Tag.USER not in before and Tag.PASSWORD not in before:
        return otherwise
    # credentials: maria:X
    if has(before, "[LOGIN PASSWORD USER] [IS AS WITH (]+ FILLER* [NOUN USER] [IS,]$"):
        return Link.SAID if before[-2] == Tag.USER else Link.LOOSE
    as_user = "(USER | AS NOUN) [^,IS]{0,4} WITH [FILLER WORD]*$"  # Log in as maria with X.
    if logs_in and has(before, as_user, "[TO WITH] [NOUN USER],$"):  # Log in with maria and X.
        return Link.SAID if before[-1] != "," else Link.LOOSE
    if has(before[-8:], _ANOTHER):
        return Link.NEAR if has(before, "(?<![OF OTHER]) USER IS$") else Link.NONE
    # Unlock it with X. AUTH=X. AUTH X.
    unlocks = "LOGIN ([^,IS]{0,6} WITH | FILLER* IS | WORD TO | .* IS [NOUN USER],) FILLER*$"
    if has(before, unlocks) or before[-1:] + after == Tag.LOGIN:
        return Link.LOOSE
    if has(after, "^[^,IS]{0,3} LOGIN (?!WORD? OTHER)"):  # 用 X 登录
        return Link.LOOSE if _is_introduced(before) else Link.NEAR
    return Link.NEAR if has(before, "[LOGIN USER] .{0,5}$") else otherwise


def _is_introduced(before: str) -> bool:
    return before.rstrip(Tag.FILLER).endswith((Tag.TO, Tag.WITH))
