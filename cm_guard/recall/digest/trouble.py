"""The lines that report trouble, and which of them say the same thing."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from cm_guard.recall.digest.page import Line, Row, Section


class Level(IntEnum):
    FATAL = 0
    ERROR = 1
    # A word such as "failed" somewhere in a line that doesn't call itself an error.
    LIKELY = 2
    WARNING = 3


class Trouble(NamedTuple):
    level: Level
    number: int
    text: str


_FATAL = "fatal|critical|emerg|panic|panicked|segmentation fault|out of memory|killed|aborted"
_ERROR = (
    "errors?|err|exception|fail(?:s|ed|ures?)?|denied|refused|timed out|not found|cannot"
    "|can't|could not|couldn't|unable to|no such|undefined reference|deadlock|not ok"
)
_CHINESE = "错误|錯誤|失败|失敗|异常|異常|超时|拒绝|崩溃|无法|致命"
_HINT = re.compile(
    rf"warn|deprecat|severe|crit|{_FATAL}|{_ERROR}|{_CHINESE}|警告|●|✖|\" [45]\d\d |\n[efw][ \d/]"
    r"|\.go:\d+:\d+: |\n\w+\.[\w.]+: |\n[a-z]{1,5}\d{3,4} |: [a-z]{1,5}\d{3,4} "
)
# A word inside a path or a name, as in `src/error.py` and `test_fails`, reports nothing.
_WORD = re.compile(
    rf"(?<![\w/\\.:-])(?:({_FATAL})|{_ERROR}|(warn(?:ings?)?|deprecated))(?![\w/\\-]|\.\w)"
    rf"|(?<=:)(?:error|fatal)\b|{_CHINESE}|(警告)",
    re.ASCII | re.IGNORECASE,
)
_NONE = re.compile(
    r"(?i)\b(?:0|no|zero|without) (?:errors?|fail\w+|warnings?)\b"
    r"|\b(?:err|fail|warn|exception)\w*\"?(?:=|: ?)(?:0|null|<?nil|none|false|\"\"|\[\])(?![\w.])"
)
_QUOTED_SOURCE = re.compile(r"[\s>+-]*(?:\d+ \| |\d+ [+-]  |raise |except |throw )")
# An exception, a linter's rule, Go's compiler or an HTTP status. The group marks a mere warning.
_NAMED = re.compile(
    r"^(?:\w+\.)+[A-Z][a-z]\w+(?<!Warning): |(?:^|:\d: |:\d\d: )[A-Z]{1,5}\d{3,4} |"
    r"^\S+\.go:\d+:\d+: |"
    r"[a-zA-Z\d](?:Error|Exception)(?::| \[|$)|^E {2,}\S|\" 5\d\d |([a-z]Warning:|\" 4\d\d )"
)
_LEVELS = "TRACE|DEBUG|INFO|NOTICE|PASS|PASSED|WARN|WARNING|ERROR|SEVERE|FATAL|CRIT|CRITICAL"
_STATED = re.compile(
    rf"\b({_LEVELS})\b|(?i:(?:level=|level\": ?\"|\[)({_LEVELS})\b)|^([EFW])(?:\d{{4}} |"
    r"/[^:]{1,60}: )",
    re.ASCII,
)
_BY_INITIAL = dict.fromkeys("ES", Level.ERROR) | dict.fromkeys("FC", Level.FATAL)
_TIME = re.compile(
    r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d/\w{3}/\d{4}:|\w{3} [ \d]\d )?\d\d:\d\d:\d\d[.,\d]*"
    r"(?:Z| ?[+-]\d\d:?\d\d)?\]?"
)
# A number tells errors apart where it is a code, as in `E0308`, `status 503` and `errno=2`.
_NUMBER = re.compile(
    r"(\b[A-Z]{1,4}-?\d{3,5}\b|\" \d{3} |(?i:status|code|http|errno|exit)\W{1,3}\d{1,5}\b)"
    r"|\b[a-f]*\d[\da-f-]*|\d+"
)
_VALUE = re.compile(
    r"'[^']*'|`[^`]*`|‘[^’]*’|\"[^\"\s]*\"(?!:)|(?<==)[^\s\"]+|(?<!\S)[^\s/@]*+[/@]\S+"
    r"|\b[A-Za-z_]*+\d[\da-zA-Z_]*"
)
_PLACE = re.compile(r"\s*(?:--> |at )(\S.*)")


def may_be_in(text: str) -> bool:
    """A first look, cheap enough to give to every line."""
    return bool(_HINT.search(f"\n{text.lower()}"))


def find(lines: Sequence[Line]) -> list[Trouble]:
    found = []
    for at, (number, text) in enumerate(lines):
        if may_be_in(text) and (judged := _judge(text)):
            level, column = judged
            # In a long line, what comes before the trouble must not push it out of sight.
            far = column > 60 and len(text) > 240
            text = untimed("…" + text[column - 20 : column + 220] if far else text)
            after = lines[at + 1].text[:200] if at + 1 < len(lines) else ""
            if place := _PLACE.match(after):
                text += f" (at {place[1]})"
            elif text.endswith(":"):
                text += f" {after.strip()}"
            found.append(Trouble(level, number, text))
    return found


def _judge(text: str) -> tuple[Level, int] | None:
    """Return how grave a line is, and where it says so. A level that it states is believed."""
    if _QUOTED_SOURCE.match(text):
        return None
    stated = _STATED.search(text, 0, 120)
    initial = stated[stated.lastindex or 0][0].upper() if stated else ""
    if stated and initial in "ESFCW":
        return _BY_INITIAL.get(initial, Level.WARNING), stated.start()
    if initial == "P" or text.lstrip().startswith(("✓", "✔", "ok ")):
        return None
    signs = []
    for word in _WORD.finditer(_NONE.sub(lambda none: " " * len(none[0]), text)):
        if word[2] or word[3]:
            signs.append((Level.WARNING, word.start()))
            break  # What a warning goes on to say doesn't make it an error.
        label = not word.start() or text.startswith((":", "：", "[", "!", " TS", " at"), word.end())
        level = Level.FATAL if word[1] else Level.ERROR
        signs.append((level if label else Level.LIKELY, word.start()))
    if named := _NAMED.search(text):
        signs.append((Level.WARNING if named[1] else Level.ERROR, named.start()))
    if not signs:
        return None
    level, column = min(signs)
    return Level.WARNING if stated else level, column


def untimed(text: str) -> str:
    return _TIME.sub("", text[:600], count=1).strip()


def shape(text: str, *, coarse: bool = False) -> str:
    """Return what repeats of a line share: all but numbers, or if `coarse` all but any value."""
    return _VALUE.sub("", text) if coarse else _NUMBER.sub(lambda number: number[1] or "", text)


def grouped(lines: Iterable[tuple[int, str]], *, coarse: bool) -> list[Row]:
    """Return the first line of each shape, with how often the shape occurs."""
    groups: dict[str, list[tuple[int, str]]] = {}
    for number, text in lines:
        groups.setdefault(shape(text, coarse=coarse), []).append((number, text))
    rows = []
    for (number, text), *repeats in groups.values():
        times = f" ×{len(repeats) + 1}" if repeats else ""
        alike = " like" if any(other != text for _, other in repeats) else ""
        rows.append(Row(f"L{number}{times}{alike}", text))
    return rows


def sections(found: Sequence[Trouble]) -> list[list[Section]]:
    """Return the errors and the warnings: told apart finely, and if that is much, coarsely too."""
    errors = [(t.number, t.text) for t in sorted(found) if t.level < Level.WARNING]
    warnings = [(t.number, t.text) for t in found if t.level == Level.WARNING]
    mild = grouped(warnings, coarse=len(warnings) > 50)
    options = []
    for coarse in (False, True):
        rows = grouped(errors, coarse=coarse)
        grave = Section("Distinct errors", rows, True, len(rows))
        options.append([grave, Section("Distinct warnings", mild, False, len(mild))])
        if len(rows) < 8:
            break
    return options
