"""Weighing a value against its cue: the less it looks like a secret, the firmer the cue must be."""

import re
from typing import NamedTuple

from cm_guard.secrets import extent, phrases, placeholders
from cm_guard.secrets.lexicon import COMMIT_TALK, Tag
from cm_guard.secrets.phrases import Link
from cm_guard.secrets.rule import KEY, PASSWORD
from cm_guard.secrets.spelling import Spelling
from cm_guard.secrets.surroundings import Around
from cm_guard.secrets.tagging import has, tags

_NEVER = max(Link) + 1


class _Needed(NamedTuple):
    """The weakest link that makes a value a secret, for each kind of cue."""

    password: int
    login: int
    key: int
    bare_key: int = _NEVER


_NEEDED = {
    Spelling.MARKED: _Needed(Link.MENTIONED, Link.MENTIONED, Link.LOOSE, Link.SAID),
    Spelling.GENERATED: _Needed(Link.LOOSE, Link.SAID, Link.SAID, Link.LABEL),
    Spelling.RANDOM: _Needed(Link.LOOSE, Link.LOOSE, Link.SAID, Link.SAID),
    Spelling.SCRAMBLED: _Needed(Link.LOOSE, Link.LOOSE, Link.SAID),
    Spelling.DRAWN: _Needed(Link.LABEL, Link.SAID, _NEVER),
    Spelling.NUMBERED: _Needed(Link.LOOSE, Link.LOOSE, Link.LABEL),
    Spelling.NAME: _Needed(Link.SAID, Link.SAID, _NEVER),
    Spelling.DIGEST: _Needed(Link.SAID, _NEVER, Link.SAID),
    Spelling.HEX: _Needed(Link.LABEL, _NEVER, Link.LABEL),
}
_SHORTEST_KEY = {Spelling.HEX: 16, Spelling.SCRAMBLED: 12, Spelling.NUMBERED: 8}
# So spelled, a value needs no cue beyond "use" or "with".
_UNMISTAKABLE = r"[A-Z][a-z]{2,}(?:[!@$%*]\d{3,}\W?|\d{3,}[!@#$%*]+)"
# As people number a password, unlike Tier-0, Path2D or secp224r1.
_NUMBER_LAST = r".*[a-z][-_.]?\d\d+_?|[A-Za-z]+[a-z]\d"
# The next argument of a call or a command, or a user's own field.
_NAMES_ANOTHER = r"""(?:(?<!word)(?<!WORD)["'], ?["']| -\w |(?i:user_?name)["']? ?[:=] ?["']?)$"""
# What follows a name that is called or assigned to: X("a"), X(a, b) and X = 1; X(a) and X: "a".
_SURELY_CODE = r"""\((?:[)"'`]|\w+,)|[`*"' ]*=[^>]"""
_LIKELY_CODE = r"""\(|: ['"]"""
_NUMBERED_FOLDER = r"[a-z]+\d"  # admin/page2
_AFTER_USER = r"(?<![\w-])(?:admin|root)`? ?/ ?`?$|@"  # admin / X, or maria@acme.io / X


def kind_of(value: str, spelling: Spelling, around: Around) -> str | None:
    """Return what the words around a value make of it: a password, a key, or nothing."""
    after = tags(around.after)
    kind = _weighed(value, spelling, around, _lead(around), after)
    if not kind and (inherited := _inherited(spelling, around)):
        return _weighed(value, spelling, around, inherited, after)
    return kind


def _weighed(value: str, spelling: Spelling, around: Around, before: str, after: str) -> str | None:
    needed = _needed(value, spelling, before)
    key = phrases.link(Tag.KEY, before, after)
    bare_key = phrases.link(Tag.MAYBE_KEY, before, after)
    password = phrases.link(Tag.PASSWORD, before, after)
    if key >= needed.key or bare_key >= needed.bare_key:
        kind = KEY
    elif password >= needed.password or (
        needed.login != _NEVER and _login(around, before, after) >= needed.login
    ):
        kind = PASSWORD
    else:
        return None
    if spelling in (Spelling.GENERATED, Spelling.DRAWN):
        return None if placeholders.is_placeholder(value) else kind
    if spelling is Spelling.NAME and _is_name(value, around, after):
        return None
    excused = _is_called_or_assigned(spelling, around) or _is_id(value, spelling, around, before)
    cut_short = kind == KEY and around.after.startswith(("...", "…"))
    return None if excused or cut_short or placeholders.is_placeholder(value) else kind


def _needed(value: str, spelling: Spelling, before: str) -> _Needed:
    needed = _NEEDED[spelling]
    if len(value) < _SHORTEST_KEY.get(spelling, 0):
        return needed._replace(key=_NEVER)
    if spelling is Spelling.DIGEST and len(value) == 40:
        return _NEEDED[Spelling.HEX]
    if (
        spelling is Spelling.DIGEST
        and len(value) == 32
        and has(before, "[NOUN WORD] MAYBE_KEY IS+$")
    ):
        return needed._replace(bare_key=Link.LABEL)  # Amap key: X
    if spelling in (Spelling.DIGEST, Spelling.HEX) and len(value) >= 16:
        return needed._replace(login=Link.SAID)  # Log in as maria with X.
    if spelling is Spelling.NAME and not re.fullmatch(_NUMBER_LAST, value):
        return needed._replace(password=Link.LABEL, login=_NEVER)
    if spelling is Spelling.RANDOM and len(value) < 20:
        return needed._replace(bare_key=_NEVER)
    if spelling is Spelling.MARKED and not re.fullmatch(_UNMISTAKABLE, value):
        return needed._replace(password=Link.NEAR, login=Link.NEAR)
    return needed


def _login(around: Around, before: str, after: str) -> Link:
    paired = around.before.endswith(("admin:", "root:"))
    is_labelled = "Pass:" in around.before or "pass:" in around.before
    if is_labelled and has(before, "^IS* MAYBE_PASSWORD IS$"):
        return Link.SAID  # "Pass: X", unlike "PASS: test2"
    short_form = "([,.(/ USER] | USER NOUN) MAYBE_PASSWORD IS*$ | MAYBE_PASSWORD IS$"
    passed = Tag.MAYBE_PASSWORD in before and has(before, short_form)
    return max(phrases.login(before, after), Link.LOOSE if paired or passed else Link.NONE)


def _is_called_or_assigned(spelling: Spelling, around: Around) -> bool:
    if re.match(_SURELY_CODE, around.after):
        return True
    return spelling is not Spelling.MARKED and bool(re.match(_LIKELY_CODE, around.after))


def _is_name(value: str, around: Around, after: str) -> bool:
    """Say whether a value like `harbor-7` describes the next word, or is part of a path or list."""
    if after.startswith((Tag.NOUN, Tag.OTHER, Tag.WITH)):
        return True
    if re.search(_NAMES_ANOTHER, around.before):
        return True
    if not around.before.rstrip(" `").endswith("/"):
        return False
    if around.before.endswith("/") and re.fullmatch(_NUMBERED_FOLDER, value):
        return True
    is_pair = re.search(_AFTER_USER, around.before)
    return not is_pair and not has(tags(around.before) + after, "[LOGIN PASSWORD] | USER IS")


def _is_id(value: str, spelling: Spelling, around: Around, before: str) -> bool:
    if spelling not in (Spelling.DIGEST, Spelling.HEX, Spelling.RANDOM):
        return False
    # "The fingerprint of the key is X."
    of_a_key = has(before, "OTHER (OF [^,.IS]* | /) [PASSWORD KEY MAYBE_KEY] [IS FILLER]*$")
    in_query = re.search(extent.URL_FIELD, around.before[-40:])
    if of_a_key and not in_query:
        return True
    commit_sized = spelling is Spelling.HEX or (spelling is Spelling.DIGEST and len(value) == 40)
    return commit_sized and bool(re.search(COMMIT_TALK, around.before))


def _lead(around: Around) -> str:
    """Return the tags of the words before a value. In a table, its label comes first."""
    own = tags(around.before)
    if not (around.row or around.column) or (own.strip(Tag.FILLER) and not own.endswith("/")):
        return own
    label = tags(around.column).replace(Tag.MAYBE_PASSWORD, Tag.PASSWORD)
    if not has(label, "[PASSWORD KEY OTHER USER LOGIN OF]"):
        cells = map(tags, reversed(around.row.split("|")))
        label = next((c for c in cells if has(c, "[PASSWORD KEY MAYBE_KEY LOGIN USER]")), "")
    return label + Tag.IS + own


def _inherited(spelling: Spelling, around: Around) -> str:
    """Return a parent's tags, where it ends in a cue and the entry's own name says nothing."""
    if not around.parent or spelling in (Spelling.NAME, Spelling.HEX):
        return ""
    if has(tags(around.before)[-3:], "[OTHER USER] FILLER? IS$"):
        return ""
    parent = tags(re.sub("(?<=[Tt]oken)s", "", around.parent))  # Elsewhere, "tokens" are a model's.
    if not has(parent, "[PASSWORD KEY] [FILLER WORD]* IS?$"):
        return ""
    return parent.rstrip(Tag.IS + Tag.FILLER + Tag.WORD)[-1] + Tag.IS
