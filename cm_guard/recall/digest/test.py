"""Test runs: the totals, each failing test, and why it failed."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from cm_guard.recall.digest import log, page, places, runners
from cm_guard.recall.digest.page import Entry, Layout, Line, Row, Section
from cm_guard.recall.digest.trouble import Level

# Go prints what a test logs in the same way as why it fails, which tends to come last.
_GO = re.compile(r"\S+_test\.go:\d+: ")
_REASON = re.compile(rf"(?:E {{2,}}(?=\S)|(?={_GO.pattern}|Expected:? |expect\(\w.*\)\.))(.*)")
# Verdicts, rules, passes, stack frames, quoted source and Maven's advice.
_NOISE = re.compile(
    r"[=_-]{3}|\S+:\d+: (?:in )?\w+$|failures:|FAIL$|failureType|name: |code: |error: \|"
    r"|\d+\||\d+: |at |.*\(node:|def |# Subtest|.* \.\.\. (?:ok|FAIL|ERROR)$"
    r"|panic\(|[⎯→×✕✓✔]|std(?:out|err) \| |ok \d|PASS |\S+::.* PASSED|.*[.sxFE] +\[ *\d+%\]$"
    r"|\[ERROR\](?:$| (?:Tests run:|Failures:|Errors:|See |To see |Re-run |For more |\[Help|-> ))"
)
_LOGGED = re.compile("ERROR|FATAL|CRITICAL|Fatal|INTERNALERROR|Warning:")


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    lines = page.stripped([*out, *err])
    totals = runners.totals(lines)
    failing, turns = runners.failures(lines)
    known = {line.number for line in totals} | turns.keys()
    found = [entry for entry in _entries(lines, out) if entry.number not in known]
    reasons, logged = _reasons(failing, turns, found)
    found = [entry for entry in found if entry.number not in logged]
    if not reasons:
        # Without tracebacks, the line that names a test is all that says why it failed.
        told = ((n, text.partition(" - ")[2]) for n, text in lines if n in turns)
        found += [Entry(Level.ERROR, number, text) for number, text in told if text]
    top = Section("Totals", [Row(f"L{number}", text.strip("= ")) for number, text in totals])
    end = page.last_lines("Last lines", lines, 0 if totals else 5)

    def layout(tests: list[Row], others: Layout) -> Layout:
        named = Section("Failing tests", tests, True, len(failing))
        return [top, named, *others, end]

    explained = [
        Row(f"{name} L{why.number} {why.place}", why.text)
        if (why := reasons.get(name))
        else Row(name)
        for name in failing
    ]
    said = {reason.text for reason in reasons.values()}
    said |= {text.split(": ", 1)[-1] for text in said}
    every = log.sections(found)
    return [
        layout(explained, log.sections([entry for entry in found if entry.text not in said])),
        layout(_by_file(failing), every),
        layout(_by_file(_without_cases(failing)), every),
    ]


def _entries(lines: Sequence[Line], out: Sequence[Line]) -> list[Entry]:
    """Return what the tests printed, but not the source that a report quotes."""
    found: dict[int, Entry] = {}
    previous, above = "", 0
    for number, text in lines:
        reason = _REASON.match(text)
        # Of the lines that explain one assertion, the first will do.
        if text.startswith(("Expected", "Received")) and above in found:
            found[number] = Entry(Level.ERROR, number, f"{found.pop(above).text}; {text}")
        elif reason and (not previous.startswith("E ") or "Error:" in text):
            found[number] = Entry(Level.ERROR, number, reason[1])
        elif previous == "error: |-":
            found[number] = Entry(Level.ERROR, number, text)
        previous, above = text, number
    # pytest marks every error with an E, and quotes whole functions.
    marked = any(text.startswith("E  ") for _, text in lines)
    texts, on_stdout = dict(lines), dict(out)
    for entry in places.entries(lines):
        text = texts[entry.number]
        if marked and entry.number in on_stdout and not _LOGGED.search(text):
            if on_stdout[entry.number].startswith(("    ", ">")):
                continue
            entry = entry._replace(level=Level.PLAIN)
        if not (_NOISE.match(text) or _REASON.match(text)):
            found.setdefault(entry.number, entry)
    return [found[number] for number in sorted(found)]


def _reasons(
    failing: list[str], turns: dict[int, str], found: list[Entry]
) -> tuple[dict[str, Entry], set[int]]:
    """Give each failing test the first error after a line turns to it, before one turns away.

    Also return the numbers of the lines that a go test logged without failing.
    """
    numbers, wanted = sorted(turns), set(failing)
    reasons: dict[str, Entry] = {}
    logged = set()
    for entry in found:
        at = bisect_left(numbers, entry.number) - 1
        name = turns[numbers[at]] if at >= 0 else ""
        from_go = _GO.match(entry.text)
        if name in wanted and entry.level < Level.WARNING:
            if name not in reasons or from_go:
                reasons[name] = entry
        elif name and from_go:
            logged.add(entry.number)
    return reasons, logged


def _by_file(names: Sequence[str]) -> list[Row]:
    """Leave out the file where it is the one of the row above."""
    rows, last = [], None
    for name in names:
        file, mark, rest = name.partition("::")
        rows.append(Row(mark + rest if mark and file == last else name))
        last = file
    return rows


def _without_cases(names: Sequence[str]) -> list[str]:
    cases: dict[str, list[str]] = {}
    for name in names:
        cases.setdefault(re.sub(r"\[.*\]$|((?:^|::)Test\w*)/.*", r"\1", name), []).append(name)
    return [own[0] if len(own) == 1 else f"{name} ×{len(own)}" for name, own in cases.items()]
