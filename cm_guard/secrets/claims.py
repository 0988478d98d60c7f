"""Weighing a value against its cue: the less it looks like a secret, the firmer the cue must be."""

import re
from typing import NamedTuple

from cm_guard.secrets import phrases, placeholders
from cm_guard.secrets.leak import KEY, PASSWORD
from cm_guard.secrets.phrases import Link
from cm_guard.secrets.shapes import Shape
from cm_guard.secrets.surroundings import Around

_NEVER = max(Link) + 1


class _Needed(NamedTuple):
    """The weakest link that makes a value a secret, for each kind of cue."""

    password: int
    login: int
    key: int
    bare_key: int = _NEVER


_NEEDED = {
    Shape.MARKED: _Needed(Link.MENTIONED, Link.MENTIONED, Link.LOOSE, Link.SAID),
    Shape.RANDOM: _Needed(Link.LOOSE, Link.LOOSE, Link.SAID, Link.SAID),
    Shape.SCRAMBLED: _Needed(Link.LOOSE, Link.LOOSE, Link.SAID),
    Shape.NUMBERED: _Needed(Link.LOOSE, Link.LOOSE, Link.LABEL),
    Shape.NAME: _Needed(Link.SAID, Link.SAID, _NEVER),
    Shape.DIGEST: _Needed(Link.SAID, _NEVER, Link.SAID),
    Shape.HEX: _Needed(Link.LABEL, _NEVER, Link.LABEL),
}
# So spelled, a value needs no cue beyond "use" or "with".
_UNMISTAKABLE = r"[A-Z][a-z]{2,}(?:[!@$%*]\d{3,}\W?|\d{3,}[!@#$%*]+)"
_COMMIT_TALK = r"(?i)commit|\bsha\b|revert|merge|cherry|\bfix|signing ?key|提交|回滚"


def claim(value: str, shape: Shape, around: Around) -> str | None:
    """Return what the words around a value make of it: a password, a key, or nothing."""
    before, after = _lead(around), phrases.kinds(around.after)
    needed = _needed(value, shape, before)
    key, bare_key, password = (phrases.link(cue, before, after) for cue in "KkP")
    if key >= needed.key or bare_key >= needed.bare_key:
        kind = KEY
    elif password >= needed.password or _login(around, before, after) >= needed.login:
        kind = PASSWORD
    else:
        return None
    excused = _is_name(value, shape, around, after) or _is_id(value, shape, around, before)
    cut_short = kind == KEY and around.after.startswith(("...", "…"))
    return None if excused or cut_short or placeholders.is_placeholder(value) else kind


def _needed(value: str, shape: Shape, before: str) -> _Needed:
    needed = _NEEDED[shape]
    if len(value) < {Shape.HEX: 16, Shape.SCRAMBLED: 12, Shape.NUMBERED: 8}.get(shape, 0):
        return needed._replace(key=_NEVER)
    if shape is Shape.DIGEST and len(value) == 40:
        return _NEEDED[Shape.HEX]
    if shape is Shape.DIGEST and len(value) == 32 and re.search("[wz]k=+$", before):  # Amap key: X
        return needed._replace(bare_key=Link.LABEL)
    if shape is Shape.RANDOM and len(value) < 20:
        return needed._replace(bare_key=_NEVER)
    if shape is Shape.MARKED and not re.fullmatch(_UNMISTAKABLE, value):
        return needed._replace(password=Link.NEAR, login=Link.NEAR)
    return needed


def _login(around: Around, before: str, after: str) -> Link:
    paired = around.before.endswith(("admin:", "root:"))
    if before.lstrip("=") == "p=" and "ass:" in around.before:  # "pass: X", unlike "PASS: test2"
        return Link.SAID
    passed = "p" in before and re.search("(?:[,.U(/]|Uw)p=*$|p=$", before)
    return max(phrases.login(before, after), Link.LOOSE if paired or passed else Link.NONE)


def _is_name(value: str, shape: Shape, around: Around, after: str) -> bool:
    """Say whether the value is called, is assigned to, or describes the next word."""
    if shape is Shape.NAME and after.startswith(("w", "O")):
        return True
    if shape is Shape.NAME and re.search(r"\w/$", around.before) and re.fullmatch(r"\D+\d", value):
        return True  # A path, such as admin/page2.
    if shape not in (Shape.MARKED, Shape.NUMBERED) and around.after.startswith("("):
        return True
    return bool(re.match(r"""\((?:[)"'`]|\w+,)|[`*"' ]*=[^>]""", around.after))


def _is_id(value: str, shape: Shape, around: Around, before: str) -> bool:
    if shape not in (Shape.DIGEST, Shape.HEX, Shape.RANDOM):
        return False
    # "The fingerprint of the key is X." After "Basic", what the value encodes decides.
    if re.search("OF[^,.=]*[PKk][=v]*$", before) or around.before.endswith("Basic "):
        return True
    is_uuid = shape is Shape.DIGEST and "-" in value
    if is_uuid and before.endswith("K") and re.search(r"(?<![\w-])[a-z]+ `?$", around.before):
        return True  # "API key X was revoked" names the key.
    commit_sized = shape is Shape.HEX or (shape is Shape.DIGEST and len(value) == 40)
    # "Token rotated: X" reads as a line of a log.
    logged = re.search("[PK][vz]+=$", before) and around.before.rstrip(" `").endswith(":")
    return commit_sized and bool(logged or re.search(_COMMIT_TALK, around.before))


def _lead(around: Around) -> str:
    """Return the kinds of the words before a value. In a table, its label comes first."""
    own = phrases.kinds(around.before)
    if not (around.row or around.column) or (own.strip("v") and not own.endswith("/")):
        return own
    label = phrases.kinds(around.column).replace("p", "P")
    if not re.search("[PKOUAF]", label):
        cells = map(phrases.kinds, reversed(around.row.split("|")))
        label = next((cell for cell in cells if re.search("[PKkAU]", cell)), "")
    return f"{label}={own}"
