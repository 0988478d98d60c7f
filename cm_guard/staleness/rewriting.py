"""Putting sure answers into a line, and leaving its other words alone."""

import re
from collections.abc import Iterable

from cm_guard import secrets
from cm_guard.staleness.model import Verdict
from cm_guard.staleness.reading.tokens import distinctive

# A path, a name or a citation, and a value, which may follow a dot or the `v` of a version.
_WHOLE = r"(?<![\w./\\-]){}(?![\w/\\-]|\.\w)"
_VALUE = r"(?:(?<![\w/-])(?<!\d[.,])|(?<=\bv)){}(?![\w/-]|[.,]\d|\.\w+/)"
# A value that can't be replaced, such as the number in "30s", may still be the one that is meant.
_ANY_VALUE = r"(?<!\d)(?<!\d[.,]){}(?![.,]?\d)"
_RESTATED = r"[`*]* ?\w{0,8} ?[(（][~≈= ]*\d"

# Where a text starts and ends, and what takes its place.
_Edit = tuple[int, int, str]


def rewritten(line: str, answers: Iterable[tuple[str, Verdict]]) -> str:
    """Return the line with each claim's text corrected, or "" if the place of one is in doubt."""
    edits: set[_Edit] = set()
    for text, verdict in answers:
        if verdict.replaces:
            own = _of_value(line, verdict.replaces, verdict.rewrite)
        else:
            own = _of_name(line, text, verdict.rewrite)
        if not own:
            return ""
        edits.update(own)
    result, done = "", 0
    # Of a citation and its path, the longer one is written.
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1], edit[2])):
        if start >= done:
            result, done = result + line[done:start] + new, end
    result += line[done:]
    # A new value must not bring in a secret.
    return result if secrets.redact(result) == result else ""


def _of_name(line: str, old: str, new: str) -> list[_Edit]:
    # A line that has both names says how they relate, and so does one that names the old folder.
    if re.search(_WHOLE.format(re.escape(new)), line, re.ASCII):
        return []
    if "/" in new.strip("/") and "/" not in old.strip("/") and re.search(r"\w/[`\s]", line):
        return []
    found = list(re.finditer(_WHOLE.format(re.escape(old)), line, re.ASCII))
    if old.isalpha() and not distinctive(old):
        # An ordinary word is the name only where it is written as code, and only once.
        if "`" in line:
            found = [match for match in found if _is_code(line, match)]
        if len(found) > 1:
            return []
    if "/" in old and "/" not in new and re.search(rf"(?:^|`){re.escape(old)} \S", line):
        new = f"./{new}"  # A shell finds a program in the current folder only so.
    return [(*match.span(), new) for match in found]


def _is_code(line: str, match: re.Match[str]) -> bool:
    return len(re.findall("`+", line[: match.start()])) % 2 == 1


def _of_value(line: str, old: str, new: str) -> list[_Edit]:
    """A value that stands twice may be two things. A number keeps its thousands' separator."""
    shape = "[,_]?".join(old) if old.isdecimal() else re.escape(old)
    found = list(re.finditer(_VALUE.format(shape), line, re.ASCII))
    is_alone = not old[0].isdecimal() or len(re.findall(_ANY_VALUE.format(shape), line)) == 1
    # In "5000 (5 seconds)" the value stands again, in another unit.
    if len(found) != 1 or not is_alone or re.match(_RESTATED, line[found[0].end() :]):
        return []
    if old.isdecimal() and new.isdecimal() and (separator := re.search("[,_]", found[0][0])):
        new = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", separator[0], new)
    return [(*found[0].span(), new)]
