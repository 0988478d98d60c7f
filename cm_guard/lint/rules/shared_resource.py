"""A file, folder, table or other name that two open handoffs both mean to change."""

import re
from collections import defaultdict
from collections.abc import Iterator

from cm_guard import secrets
from cm_guard.lint.rule import Facts, Flaw, Rule
from cm_guard.notes.document import Document
from cm_guard.notes.markdown import CHECKBOX, CODE_SPAN, STRICT_BULLET

_LONGEST_LINE = 2000
# Words that say what kind of thing a resource is, or that there is none.
_LABELS = (
    r"(?i)\b(?:the|a|db|database|tables?|files?|none|nothing|yet|n/a|tbd)\b|数据库|文件|表|暂?无"
)
_READ_ONLY = r"(?i)read[ -]?only|只读"
# What opens an entry or a table's row: `- [x] `, `**1. ` or `| `.
_OPENING = rf"^\W{{0,8}}(?:(?=\d){STRICT_BULLET}|{CHECKBOX}) |^\s*(?:{STRICT_BULLET}|\|) "
_PATH = r"(?a)(?<![\w.-])[\w.-]+(?:/[\w.-]*)+"


def check(facts: Facts) -> Iterator[Flaw]:
    listed = {path: dict(_listed(document)) for path, document in facts.handoffs.items()}
    # Who lists each resource, and who lists something in each folder.
    holders, inside = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for path, resources in listed.items():
        for resource in resources:
            holders[resource].append(path)
            for folder in _folders(resource):
                inside[folder].append(path)
    for path, resources in listed.items():
        for resource, line in resources.items():
            lists = [inside[resource], holders[resource], *(holders[f] for f in _folders(resource))]
            if rival := next((p for paths in lists for p in paths if p != path), None):
                message = f"{resource} is also claimed by the open handoff {rival}"
                fix = "agree who changes it, or set `status: done` in the finished one"
                yield Flaw(path, line, message, fix)


def _listed(note: Document) -> Iterator[tuple[str, int]]:
    for item in note.items("shared_resources"):
        for n in range(item.start, item.end):
            line = note.lines[n][:_LONGEST_LINE]
            below = note.lines[n + 1] if n + 1 < len(note.lines) else ""
            heads_table = "|" in below and not below.strip("|-: \r\n")
            if not (heads_table or line.startswith("#") or re.search(_READ_ONLY, line)):
                yield from ((name, n + 1) for name in _resources(line) if secrets.MARK not in name)


def _resources(line: str) -> list[str]:
    """Return the names in a line: its code spans, or else its words without labels and remarks."""
    names = CODE_SPAN.findall(line)
    if not names:
        text = re.sub(_OPENING, "", line).replace("*", "")
        head, *rest = re.split(r":\s|：|\s[-–—]\s|[(（|]", text)
        # "orders: new column" names it first, and "Tables: orders, users" last.
        named = re.sub(_LABELS, "", head).strip() or re.sub(_LABELS, "", "".join(rest[:1]))
        paths = [] if "n/a" in head.lower() else re.findall(_PATH, head)
        names = paths or re.split(r"[,，、;；]| and ", named.lower())
    cleaned = (" ".join(name.split()).removeprefix("./").rstrip("/*.。") for name in names)
    return [re.sub(r":\d+(?:-\d+)?$", "", name) for name in cleaned if re.search(r"\w", name)]


def _folders(path: str) -> list[str]:
    return [path[:n] for n, letter in enumerate(path) if letter == "/"]


RULE = Rule("shared-resource", "review", check)
