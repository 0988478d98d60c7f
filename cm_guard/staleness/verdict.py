"""Whether a reference that lost its footing makes its line untrue, and how to say so."""

import re
from typing import Literal, NamedTuple

from cm_guard.source.paths import is_code, is_test
from cm_guard.staleness.model import FIRM, NONE, USED, Claim, distinctive

Level = Literal["error", "review"]

_LANGUAGES = ("typescript", "python", "kotlin")
_SAYS_WHERE = re.compile(r"(?i)\b(?:defined|declared|lives?|located|implemented)\b|定义|位于")
_DESTINATION = re.compile(r"(?i)^\W*(?:store|put|place|save|write)\b")
_SCRATCH = re.compile(r"(?i)\b(?:temporary|te?mp|scratch|trash|throw-?away|one-off)\b|临时")
_NAMING = re.compile(
    r"(?i)(?:(?:pascal|camel|snake|kebab).?case|naming|file ?names?)\b.*(?:e\.g|like|[(:])"
)
_FORBIDS = re.compile(r"(?i)\b(?:never|avoid|don'?t|not|no|bad|wrong)\b|❌|禁止|不要|避免")


class Loss(NamedTuple):
    """What a commit took from `path`, and what is left.

    `held` and `now` are the best standings then and now. `carried` says that the commit itself
    kept the name in use, and `ignored` that git now ignores the file. `was` is the kind of the
    lost definition, or "string", and `successor` its new name, path or value.
    """

    path: str
    held: int
    now: int
    carried: bool
    ignored: bool
    was: str
    successor: str


class Verdict(NamedTuple):
    rule: str
    level: Level
    message: str


def verdict(claim: Claim, line: str, loss: Loss) -> Verdict | None:
    level = _level(claim, line, loss)
    if not level:
        return None
    if loss.ignored:
        return Verdict("path-ignored", "review", f"{loss.path} is no longer tracked")
    kind, text, successor = claim.reference.kind, f"`{claim.text}`", f"`{loss.successor}`"
    if kind == "path" and loss.successor:
        rule, message = "path-renamed", f"{text} was renamed to {successor}"
    elif kind == "path":
        rule, message = "path-removed", f"{text} was removed"
    elif kind in ("value", "version"):
        # The name stays beside the new value, so that redaction can tell a password by it.
        now = claim.text.removesuffix(claim.reference.detail) + loss.successor
        rule, message = f"{kind}-changed", f"{text} became `{now}` in {loss.path}"
    elif kind == "location":
        rule, message = "symbol-moved", f"{text} moved from {loss.path} to {loss.successor}"
    elif loss.successor:
        rule, message = "symbol-renamed", f"{text} was renamed to {successor} in {loss.path}"
    else:
        noun: str = kind if kind in ("symbol", "dependency") else "command"
        if kind == "symbol" and claim.text.isupper() and loss.held < FIRM:
            noun = "variable"
        rule, message = f"{noun}-removed", f"{text} was removed from {loss.path}"
    return Verdict(rule, level, message)


def _level(claim: Claim, line: str, loss: Loss) -> Level | None:
    kind, name = claim.reference.kind, claim.reference.name
    if kind == "symbol":
        return _defined(claim, line, loss) if loss.held == FIRM else _mentioned(claim, line, loss)
    if kind == "path":
        # A bare name is still right after a move.
        moved = loss.now and loss.carried and (loss.held < FIRM or "/" not in name.rstrip("/"))
        if moved or (claim.setting == "guess" and not _meant_as_folder(loss)):
            return None
        is_folder = f"/{name.rstrip('/')}/" in f"/{loss.path}"
        # A place for things to be put is still that place when it is empty.
        waits = _SCRATCH.search(line) or (_DESTINATION.search(line) and not is_code(loss.path))
        to_be_made = is_folder and not loss.successor and waits
        return "review" if to_be_made or _NAMING.search(line.partition(claim.text)[0]) else "error"
    if kind == "location":
        if not loss.successor:
            return None
        return "error" if loss.now < USED or _SAYS_WHERE.search(line) else "review"
    if kind in ("value", "version"):
        return "error" if loss.successor else None
    if kind == "dependency":
        # A project stays written in a language when its compiler comes from somewhere else.
        return "review" if loss.now or name in _LANGUAGES else "error"
    return "review" if loss.carried else "error"


def _meant_as_folder(loss: Loss) -> bool:
    """A bare word stood for a folder if that held the project's code and the word left with it."""
    return is_code(loss.path) and not is_test(loss.path) and not loss.now


def _defined(claim: Claim, line: str, loss: Loss) -> Level | None:
    reference = claim.reference
    # Examples make up their own fields and variables, as tests do. A listing of a type doesn't.
    listed = re.match(rf"{re.escape(reference.name)}\??: ", line)
    made_up = (loss.was == "field" and not listed) or (
        loss.was == "variable" and is_test(loss.path)
    )
    if claim.setting == "fence" and made_up:
        return None
    ordinary = not distinctive(reference.name) and claim.text == reference.name
    minor = (loss.was == "field" and not claim.text.isupper()) or is_test(loss.path)
    if ordinary and claim.setting == "prose" and minor:
        return None
    if loss.now == NONE:
        return "error"
    if reference.detail:
        if loss.now == USED:
            return None
        return "review" if loss.carried and reference.detail[0].isupper() else "error"
    if loss.carried or loss.was in ("", "string", "field"):
        return None
    if ordinary and claim.setting != "span":
        return None
    # A row of ordinary words lists options or keys, whatever functions shared their names.
    listing = len(re.findall(r"`[a-z]+`", line)) > 2
    if ordinary and (loss.was not in ("type", "function") or listing or is_test(loss.path)):
        return "review"
    # What is left are callers that the commit didn't reach, unless another type has the method too.
    return "review" if loss.now == USED and loss.was == "method" else "error"


def _mentioned(claim: Claim, line: str, loss: Loss) -> Level | None:
    """Judge a name that the project used but didn't define: a variable, a key, a library's API."""
    if loss.now:
        return None
    # A word inside a longer string, such as a URL or a message, shows little.
    firm = loss.held == USED or loss.was == "string" or claim.text.isupper()
    forbidden = _ruled_out(claim, line) if claim.text.isupper() else _FORBIDS.search(line)
    return "error" if firm and not forbidden else "review"


def _ruled_out(claim: Claim, line: str) -> bool:
    before = line.partition(claim.text)[0]
    ban = r"(?i)(?:\b(?:never|avoid|no|don'?t|not)|禁止|不要) ?(?:use|set|使用|设置)?\W*$"
    return bool(re.search(ban, before[-60:]))
