"""How grave a line's words are."""

import re
from enum import IntEnum


class Level(IntEnum):
    FATAL = 0
    ERROR = 1
    # A word such as "failed" somewhere in a line that doesn't call itself an error.
    LIKELY = 2
    WARNING = 3
    PLAIN = 4


_FATAL = "fatal|critical|emerg|panic|panicked|segmentation fault|out of memory|killed|aborted"
_ERROR = (
    "errors?|err|exception|fail(?:s|ed|ures?)?|denied|refused|timed out|not found|cannot"
    "|can't|could not|couldn't|unable to|no such|undefined reference|deadlock|not ok"
)
_CHINESE = "错误|錯誤|失败|失敗|异常|異常|超时|拒绝|崩溃|无法|致命"
_HINT = re.compile(
    rf"warn|deprecat|severe|crit|{_FATAL}|{_ERROR}|{_CHINESE}|警告|●|✖|\" [45]\d\d |\n[efw][ \d/]"
    r"|\.go:\d+:\d+: |\n\w+\.[\w.]+: |(?:\n ?|: )[a-z]{1,5}\d{3,4}:? "
)
# A word inside a path or a name, as in `src/error.py` and `test_fails`, reports nothing.
_WORD = re.compile(
    rf"(?<![\w/\\.:-])(?:({_FATAL})|{_ERROR}|(warn(?:ings?)?|deprecated))(?![\w/\\-]|\.\w)"
    rf"|(?<=:)(?:error|fatal)\b|{_CHINESE}|(警告)",
    re.ASCII | re.IGNORECASE,
)
# What follows a word that labels its line, as in `error: x` and `error TS2322`.
_AFTER_LABEL = (":", "：", "[", "!", " TS", " at")
_NONE = re.compile(
    r"(?i)\b(?:0|no|zero|without) (?:errors?|fail\w+|warnings?)\b"
    r"|\b(?:err|fail|warn|exception)\w*\"?(?:=|: ?)(?:0|null|<?nil|none|false|\"\"|\[\])(?![\w.])"
)
_QUOTED_SOURCE = re.compile(r"[\s>+-]*(?:\d+ \| |\d+ [+-]  |raise |except |throw )")
_NAMED = re.compile(
    r"""(?P<mild>
        [a-z]Warning: | "\ 4\d\d\  |
        ^[A-Z]+\d+\ \((?:warning|info|style)\) |      # A rule that says how mild it is
        (?:^\ ?|:\d:\ |:\d\d:\ ) [CIRW]\d{3,4}:?\     # A rule of convention, or a warning's
    )
    | (?:^\ ?|:\d:\ |:\d\d:\ ) [A-Z]{1,5}\d{3,4}:?\   # Any other rule of a linter
    | ^(?:\w+\.)+[A-Z][a-z]\w+(?<!Warning):\          # shop.Order.DoesNotExist:
    | [a-zA-Z\d](?:Error|Exception)(?::|\ \[|$)
    | ^\S+\.go:\d+:\d+:\                              # Go's compiler
    | ^E\ {2,}\S                                      # pytest
    | "\ 5\d\d\                                       # An HTTP status""",
    re.VERBOSE,
)
# The level that a logger or a test runner states, as in `INFO`, `level=warn` and glog's `E0102`.
_LEVELS = "TRACE|DEBUG|INFO|NOTICE|PASS|PASSED|WARN|WARNING|ERROR|SEVERE|FATAL|CRIT|CRITICAL"
_STATED = re.compile(
    rf"\b({_LEVELS})\b|(?i:(?:level=|level\": ?\"|\[)({_LEVELS})\b)|^([EFW])(?:\d{{4}} |"
    r"/[^:]{1,60}: )",
    re.ASCII,
)
_BY_INITIAL = {"F": Level.FATAL, "C": Level.FATAL, "E": Level.ERROR, "S": Level.ERROR}


def may_be_in(text: str) -> bool:
    """A first look, cheap enough to give to every line."""
    return bool(_HINT.search(f"\n{text.lower()}"))


def judged(text: str) -> tuple[Level, str]:
    """Return a line's level, and its text from near where it says so."""
    level, column = (may_be_in(text) and _judge(text)) or (Level.PLAIN, 0)
    # In a long line, what comes before the trouble must not push it out of sight.
    return level, "…" + text[column - 20 :] if column > 300 else text.strip()


def _judge(text: str) -> tuple[Level, int] | None:
    """Return how grave a line is, and where it says so."""
    if _QUOTED_SOURCE.match(text):
        return None
    signs = []
    indent = len(text) - len(text.lstrip())
    for word in _WORD.finditer(_NONE.sub(lambda none: " " * len(none[0]), text)):
        if word[2] or word[3]:
            signs.append((Level.WARNING, word.start()))
            break  # What a warning goes on to say doesn't make it an error.
        label = word.start() == indent or text.startswith(_AFTER_LABEL, word.end())
        level = Level.FATAL if word[1] else Level.ERROR
        signs.append((level if label else Level.LIKELY, word.start()))
    if named := _NAMED.search(text):
        if named["mild"]:  # Nor does what a mild rule goes on to say.
            signs = [(own, at) for own, at in signs if at < named.start()]
        signs.append((Level.WARNING if named["mild"] else Level.ERROR, named.start()))
    # A stated level is believed, unless it follows a complaint: `error: expected PASS`, `3 FAILED`.
    firm = (at for own, at in signs if own <= Level.ERROR or text.startswith("FAIL", at))
    stated = _STATED.search(text, 0, 120)
    if stated and stated.start() <= min(firm, default=120):
        initial = stated[stated.lastindex or 0][0].upper()
        if initial in "FCESW":
            return _BY_INITIAL.get(initial, Level.WARNING), stated.start()
        # A pass reports nothing, and what is logged as INFO or below is at most a warning.
        signs = [] if initial == "P" else [(Level.WARNING, at) for _, at in sorted(signs)[:1]]
    return None if text.lstrip().startswith(("✓", "✔", "ok ")) else min(signs, default=None)
