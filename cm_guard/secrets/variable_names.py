"""What to call the variable that takes a secret's place."""

import re

from cm_guard.base.identifiers import parts
from cm_guard.secrets.lexicon import TAGS, Tag
from cm_guard.secrets.rule import KEY, PASSWORD, Leak

_CUES = (Tag.PASSWORD, Tag.MAYBE_PASSWORD, Tag.KEY, Tag.MAYBE_KEY)
# The name in `"db.password": "`.
_LABEL = r"""\b([A-Za-z]+(?:[_.-][A-Za-z]+\d?){0,6})["'`*\]]{0,3} ?[:=] ?["'`*]{0,3}$"""
_OWNERS = {"数据库": "db", "資料庫": "db", "管理员": "admin", "管理員": "admin", "邮箱": "mail"}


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
        return re.findall(r"[A-Za-z\d]+", kind.replace("1P", "OneP"))
    for chinese, english in _OWNERS.items():
        line = line.replace(chinese, f" {english} ")
    noun = "password" if kind == PASSWORD else "token" if "token" in line.lower() else "key"
    cue = r"(?i:pass|pw|(?:api )?key|token|secret|密|口令)"
    owners = re.findall(rf"\b([a-z]+)(?:\+\w+)?://|(?<![\w-])([A-Za-z]{{2,15}}) *的? *{cue}", line)
    owner = "".join(owners[-1]) if owners else ""
    known = TAGS.get(owner.lower()) in (None, Tag.USER) or owner.lower() in (
        "prod",
        "staging",
        "dev",
    )
    if owner and known:
        return [owner, noun]
    return ["api", "key"] if noun == "key" else [noun]
