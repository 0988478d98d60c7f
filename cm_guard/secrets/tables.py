"""Looking for secrets in the store's tables, where one of cm's fields is no cue for the next."""

import re
from functools import lru_cache

from cm_guard import secrets
from cm_guard.base.finding import Finding

# The rows of notes/origins.py, which hold only checksums, commit ids and times.
_ORIGINS = r"(?:[0-9a-f]{8}\t(?:[0-9a-f]{40}|[0-9a-f]{64})?\t\d{1,12}\r?\n)+"
_KINDS = "name|named|joined|clone|since|from|branch|claim|default|detached|apart"
_KINDS += "|parent|start|done|reopened|changed"
_OWN_ROWS = rf"(?m)^(?:{_ORIGINS}|(?:{_KINDS})\t(?P<fields>.*))"

_BY_HAND = "delete it from that file by hand"


def findings(path: str, text: str) -> list[Finding]:
    return secrets.describe(path, text, find(text), _BY_HAND)


def find(text: str) -> list[secrets.Leak]:
    """Check each field of cm's rows by itself, and any other lines as the text that they are."""
    spans, end = [], 0
    for rows in re.finditer(_OWN_ROWS, text):
        spans.append((end, rows.start()))
        start, end = rows.start("fields"), rows.end()
        for field in rows["fields"].split("\t") if rows["fields"] else ():
            spans.append((start, start + len(field)))
            start += len(field) + 1
    spans.append((end, len(text)))
    return [
        leak._replace(start=start + leak.start, end=start + leak.end)
        for start, end in spans
        for leak in _find(text[start:end])
    ]


@lru_cache(maxsize=4096)
def _find(piece: str) -> list[secrets.Leak]:
    """Each version of a record repeats most fields of the one before."""
    return secrets.find(piece) if piece.strip() else []
