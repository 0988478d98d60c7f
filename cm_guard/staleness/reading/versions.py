"""The versions and values that a line states."""

import re

from cm_guard.staleness.model import Reference, distinctive
from cm_guard.staleness.reading.names import Found
from cm_guard.staleness.reading.statements import PACKAGE, may_be_package

_LINKS = r"(?:[ `*\"':：(（|]|\b(?:version|is|at|pinned|to)\b|版本|[为是])*+[@=>≥^~ \"']*v?"
_DIGITS = r"(\d+(?:\.\d+)*+)(?![\w%-])"
_VERSION = re.compile(
    rf"(?<![\w.@/-])((?i:python|go|java|jdk|node)(?=\d)|{PACKAGE}\b|端口){_LINKS}{_DIGITS}",
    re.ASCII,
)
_OWN_VERSION = (
    rf"(?i)(?:(?:\b(?:current|project|package|app|the) |^\W*)version|(?:当前|项目|^\W*)版本号?)"
    rf"{_LINKS}(?=\d+\.){_DIGITS}"
)
_NUMBER = r"(?<![\w.])\d[\d_]*+(?:,\d{3})*+(?:\.\d+)*+"
_VALUE = re.compile(
    r"=([\w./:-]+)"
    r"|(?:\(\))?`?[ *(（]*(?:[=:：|为是]|is|(?:is )?(?:set|defaults?)(?: to| is|:)?"
    r"|默认[为是值]*)[ *]*"
    r"(?:[`\"'“]+([\w./:-]+)[`\"'”]|([Tt]rue|[Ff]alse|[A-Z]{2,}(?=\.?$|[.,;] |[。，]))\b)"
    rf"|`?[^`;；。]{{0,40}}?`?({_NUMBER})",
    re.ASCII,
)
# As in "3 times (`RETRIES`)".
_VALUE_BEFORE = re.compile(rf"\D*({_NUMBER}) ?[^\d\s(（,.;]{{0,8}} ?[(（]`?", re.ASCII)
_SETTINGS = ("port", "timeout", "limit", "retries", "ttl", "threshold", "interval", "workers")
_ALIASES = {"golang": "go", "jdk": "java", "msrv": "rust", "edition": "rust", "端口": "port"}


def stated(line: str, heading: str) -> Found:
    if not re.search(r"\d", line[3:]):
        return
    # A release keeps its number for good.
    own = ("ersion" in line or "版本" in line) and "release" not in heading
    for number in re.findall(_OWN_VERSION, line, re.ASCII) if own else ():
        yield f"version {number}", Reference("version", "version", number)
    for written, number in _VERSION.findall(line):
        name = _ALIASES.get(written.lower(), written.lower())
        if name in _SETTINGS:
            yield f"{written} {number}", Reference("value", name, number)
        elif name != "version" and may_be_package(written):
            yield f"{written} {number}", Reference("version", name, number)
            if "." in number:
                yield written, Reference("dependency", name)


def values(line: str, symbol: str) -> Found:
    """Yield the value that stands close to a name, as in "`RETRIES` is 3"."""
    before, _, after = line.partition(symbol)
    closed = after.lstrip("`").startswith((")", "）"))
    if match := (closed and _VALUE_BEFORE.fullmatch(before)) or _VALUE.match(after):
        value = match[match.lastindex or 0]
        if value[0].isdigit():
            value = value.replace(",", "").replace("_", "")
        # An ordinary word with a word for its value is an argument, and takes many values.
        if distinctive(symbol) or symbol.isupper() or value[0].isdigit():
            yield f"{symbol} = {value}", Reference("value", symbol, value)
