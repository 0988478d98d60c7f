"""What to call the variable that takes a secret's place."""

import re

from cm_guard.base.identifiers import parts
from cm_guard.secrets import languages
from cm_guard.secrets.lexicon import TAGS, Tag
from cm_guard.secrets.rule import KEY, PASSWORD, Leak

_CUES = (Tag.PASSWORD, Tag.MAYBE_PASSWORD, Tag.KEY, Tag.MAYBE_KEY)
# The name in `"db.password": "`.
_LABEL = r"""\b([A-Za-z]+(?:[_.-][A-Za-z]+\d?){0,6})["'`*\]]{0,3} ?[:=] ?["'`*]{0,3}$"""
# The scheme of a URL, or the word before a cue.
_OWNER = (
    r"\b([a-z]+)(?:\+\w+)?://"
    r"|(?<![\w-])([A-Za-z]{2,15}) *(?i:pass|pw|(?:api )?key|token|secret)"
)
_STAGES = ("prod", "staging", "dev")


def name(leak: Leak, before: str) -> str:
    """Return a name such as DB_PASSWORD. `before` leads up to the secret and holds no other."""
    line = before[-120:].rpartition("\n")[2]
    label = re.search(_LABEL, line)
    # A digit stays with the word before it, as in AWS_S3_KEY.
    words = re.sub(r" (?=\d)", "", " ".join(parts(label[1]))).split() if label else []
    if len(words) < 2 or TAGS.get(words[-1].lower()) not in _CUES:
        words = _described(leak.kind, line)
    return "_".join(words).upper()


def _described(kind: str, line: str) -> list[str]:
    if kind not in (PASSWORD, KEY):
        return re.findall(r"[A-Za-z\d]+", kind.partition(" (")[0].replace("1P", "OneP"))
    for possessive in languages.words("POSSESSIVE"):
        line = line.replace(possessive, " ")
    for word, english in (pair.split("=") for pair in languages.words("NAMES")):
        line = line.replace(word, f" {english} ")
    noun = "password" if kind == PASSWORD else "token" if "token" in line.lower() else "key"
    owners = re.findall(_OWNER, line)
    owner = "".join(owners[-1]) if owners else ""
    if owner and (TAGS.get(owner.lower()) in (None, Tag.USER) or owner.lower() in _STAGES):
        return [owner, noun]
    return ["api", "key"] if noun == "key" else [noun]
