"""How test runners name a failing test, start its report and state their totals."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence

from cm_guard.recall.digest.page import Line, stripped

# The name is the one group that takes part.
_FAILING = (
    r"(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR) (\S+\.py(?:::[^[ ]+(?:\[.*?\])?)?)(?: - .*)?$",
    r"(\S+\.py::.+?) (?:FAILED|ERROR)\b",  # pytest, like the one above
    r"(?:FAIL|ERROR): \w+ \(([\w.]+)\)",  # unittest
    r"test (.+) \.\.\. FAILED$",  # cargo
    r"--- FAIL: (\S+)",  # go
    r"● (?!Console$)(.+)",  # jest
    r"FAIL +(\S+ > .+|\S+(?= \[ ))",  # vitest
    r"not ok \d+(?: -)? (?!.*# (?:TODO|SKIP))(.+)",  # TAP
    r"✖ (.+) \([\d.]+m?s\)$",  # node
    r"\[ERROR\] (?!Tests run:)(.+?)(?: --)? +Time elapsed.*<<< ",  # maven
    r"(\S+ > .+) FAILED$",  # gradle
    r"rspec (\S+ # .+)",
    r"Failed (\S.*) \[[^]]*s\]$",  # dotnet
    r"\[  FAILED  \] (\S+\.\S+)",  # googletest
    r"\d+\) (\S.*[^:])$",  # phpunit, playwright
)
_REPORT = (
    r"_+ (?:ERROR (?:at \w+ of|collecting) )?([^\s_].*?) _+$",  # pytest
    r"---- (.+) stdout ----$",  # cargo
    r"=== (?:RUN|CONT|NAME) +(\S+)",  # go
)
_TOTALS = (
    r"=+ .* in [\d.]+s.*=$|\d+ (?:failed|passed|errors?)\b.* in [\d.]+s|Ran \d+ tests? in"
    r"|(?:OK|FAILED) \(|test result: |(?:Tests|Test Suites|Test Files):? +\d|(?:FAIL|ok) *\t"
    r"|[#ℹ] (?:pass|fail) \d|\d+ (?:passing|failing)\b|\[\w+\] Tests run: .*\d$|\d+ examples?, "
    r"|(?:Failed|Passed)! +- |\d+ tests completed|\[  PASSED  \] \d"
)


def recognise(lines: Sequence[Line]) -> bool:
    start = "\n".join(line.text[:100] for line in lines[:20])
    opens = re.search(r"(?m)^(?:=== RUN |TAP version|=+ test session starts)", start)
    return bool(opens or totals(stripped(lines[-200:])))


def totals(lines: Sequence[Line]) -> list[Line]:
    """Return the lines that sum up a run, those that tell of failures first."""
    is_total = re.compile(_TOTALS).match
    found = [line for line in lines if is_total(line.text)]
    return sorted(
        found, key=lambda line: not re.search(r"FAIL|[1-9]\d* fail|fail [1-9]", line.text)
    )


def failures(lines: Sequence[Line]) -> tuple[list[str], dict[int, str]]:
    """Return the failing tests, and the name on each line that turns to a test."""
    qualified = _qualifier(lines)
    turns = _mocha(lines) or {n: qualified(n, name) for n, name in _named(lines, _FAILING)}
    failing = list(dict.fromkeys(turns.values()))
    by_title: dict[str, list[str]] = {}
    for name in failing:
        by_title.setdefault(name.partition(".py::")[2].replace("::", ".") or name, []).append(name)
    for number, title in _named(lines, _REPORT):
        # Tests of one name in several files are reported in the order in which they ran.
        names = by_title.get(title, [qualified(number, title)])
        turns[number] = names.pop(0) if len(names) > 1 else names[0]
    # Told to print no summary, pytest names a failure only above its report.
    return failing or [title for _, title in _named(lines, _REPORT[:1])], turns


def _qualifier(lines: Sequence[Line]) -> Callable[[int, str], str]:
    """Return how to tell apart what go names alike in each package, and jest in each file."""
    packages = _named(lines, [r"(?:FAIL|ok) *\t(\S+)"])
    files = _named(lines, [r"FAIL +(\S+)"])

    def qualified(number: int, name: str) -> str:
        if (below := bisect(packages, (number,))) < len(packages):
            return f"{packages[below][1]}::{name}"
        above = bisect(files, (number,))
        return files[above - 1][1] if above and name == "Test suite failed to run" else name

    return qualified


def _mocha(lines: Sequence[Line]) -> dict[int, str]:
    """Return the titles of the reports below mocha's totals. Each runs down to a colon."""
    turns, summed = {}, False
    for at, (_, text) in enumerate(lines):
        summed = summed or bool(re.fullmatch(r"\d+ failing", text))
        if summed and re.match(r"\d+\) ", text):
            below = "\n".join(line.text for line in lines[at : at + 10])
            parts = below.partition(" ")[2].partition(":\n")[0].split("\n")
            for line in lines[at : at + len(parts)]:
                turns[line.number] = " › ".join(parts)
    return turns


def _named(lines: Sequence[Line], patterns: Sequence[str]) -> list[tuple[int, str]]:
    match = re.compile("|".join(patterns)).match
    return [(n, found[found.lastindex or 0]) for n, text in lines if (found := match(text))]
