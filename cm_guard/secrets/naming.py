"""What to call the variable that takes a secret's place."""

import re

from cm_guard.secrets.leak import KEY, PASSWORD, Leak
from cm_guard.secrets.lexicon import KIND

_LABEL = r"""\b([A-Za-z]+(?:[_.-][A-Za-z]+\d?){0,6})["'`*\]]{0,3} ?[:=] ?["'`*]{0,3}$"""
_OWNERS = {"数据库": "db", "資料庫": "db", "管理员": "admin", "管理員": "admin", "邮箱": "mail"}


def name(leak: Leak, before: str) -> str:
    """Return a name such as DB_PASSWORD. `before` leads up to the secret and holds no other."""
    line = before[-120:].rpartition("\n")[2]
    label = re.search(_LABEL, line)
    words = re.findall(r"[A-Z]?[a-z]+\d?|[A-Z]+\d?(?![a-z])", label[1]) if label else []
    if len(words) < 2 or KIND.get(words[-1].lower(), "w") not in "PpKk":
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
    known = KIND.get(owner.lower(), "U") == "U" or owner.lower() in ("prod", "staging", "dev")
    return [owner, noun] if owner and known else ["api", "key"] if noun == "key" else [noun]
