"""Test runs: the totals, each failing test, and why it failed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from cm_guard.recall.digest import log, page, places, runners, shapes
from cm_guard.recall.digest.page import Entry, Layout, Line, Row, Section
from cm_guard.recall.digest.trouble import Level

# Go prints what a test logs in the same way as why it fails, which tends to come last.
_GO = re.compile(r"\S+_test\.go:\d+: ")
_REASON = re.compile(rf"(?:E {{2,}}(?=\S)|(?={_GO.pattern}|Expected:? |expect\(\w.*\)\.))(.*)")
# Verdicts, rules, passes, quoted source and Maven's advice.
_NOISE = re.compile(
    r"[=_-]{3}|failures:|FAIL$|failureType|name: |code: |error: \|"
    r"|\d+\||\d+: |.*\(node:|def |# Subtest|.* \.\.\. (?:ok|FAIL|ERROR)$"
    r"|During handling of the above|The above exception was"
    r"|panic\(|[⎯→×✕✓✔]|std(?:out|err) \| |ok \d|PASS |\S+::.* PASSED|.*[.sxFE] +\[ *\d+%\]$"
    r"|\[ERROR\](?:$| (?:Tests run:|Failures:|Errors:|See |To see |Re-run |For more |\[Help|-> ))"
)
# A stack's frame, and one that isn't the project's.
_FRAME = re.compile(
    r"""\S+:\d+: (?: \ in\ \S+ | \ [\w.]+ )? $      # pytest
    | \S+\.go:\d+ (?: \ \+0x\w+ )? $                # go
    | File\ " | at\  | ❯\                           # Python, JavaScript and Java, vitest""",
    re.VERBOSE,
)
_FOREIGN = re.compile(
    r"/lib/python|-packages/|node_modules/|node:|/src/(?:runtime|testing)/|/pkg/mod/"
    r"|at (?:org\.junit|java\.|jdk\.)"
)
_LOGGED = re.compile("ERROR|FATAL|CRITICAL|Fatal|INTERNALERROR|Warning:")


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    lines = page.stripped([*out, *err])
    totals = runners.totals(lines)
    # `turns` has the number of each line at which the output turns to a test, with its name.
    failing, turns = runners.failures(lines)
    known = {line.number for line in totals} | turns.keys()
    found = [entry for entry in _entries(lines, out, err) if entry.number not in known]
    reasons, logged = _reasons(failing, turns, found)
    reasons = _placed(reasons, turns, lines)
    said = {reason.text for reason in reasons.values()}
    said |= {text.split(": ", 1)[-1] for text in said}
    found = [entry for entry in found if entry.number not in logged and entry.text not in said]
    if not reasons:
        # Without tracebacks, the line that names a test is all that says why it failed.
        told = ((n, text.partition(" - ")[2]) for n, text in lines if n in turns)
        found += [Entry(Level.ERROR, number, text) for number, text in told if text]
    top = Section("Totals", [Row(f"L{number}", text.strip("= ")) for number, text in totals])
    rest = [*log.sections(found), page.last_lines("Last lines", lines, 0 if totals else 5)]

    def named(tests: list[Row]) -> Section:
        return Section("Failing tests", tests, True, len(failing))

    explained = [
        Row(f"{name} L{why.number} {why.place}", why.text)
        if (why := reasons.get(name))
        else Row(name)
        for name in failing
    ]
    # Where not every test has room for its error, each kind of error is shown with one test.
    kinds = shapes.rows(why._replace(place=f"{name} {why.place}") for name, why in reasons.items())
    first = Section("Their errors, by kind", [row for row in kinds if row.lines], vital=True)
    further = Section("More of those kinds", [row for row in kinds if not row.lines])
    bare = [Row(name, f"L{reasons[name].number}" if name in reasons else "") for name in failing]
    return [
        [top, named(explained), *rest],
        [top, named(_by_file(bare)), first, further, *rest],
        [top, named(_by_file(_without_cases(bare))), first, further, *rest],
    ]


def _entries(lines: Sequence[Line], out: Sequence[Line], err: Sequence[Line]) -> list[Entry]:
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
    texts, on_stdout, printed = dict(lines), dict(out), dict([*out, *err])
    for entry in places.entries(lines):
        text = texts[entry.number]
        is_below_frame = texts.get(entry.number - 1, "").startswith('File "')
        if _FRAME.match(text) or (is_below_frame and printed[entry.number].startswith("    ")):
            continue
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

    Also return the numbers of the lines that say what a go test logged without failing.
    """
    numbers, wanted = sorted(turns), set(failing)
    reasons: dict[str, Entry] = {}
    harmless = set()
    for entry in found:
        at = bisect_left(numbers, entry.number) - 1
        name = turns[numbers[at]] if at >= 0 else ""
        from_go = _GO.match(entry.text)
        if name in wanted and entry.level < Level.WARNING:
            if name not in reasons or from_go:
                reasons[name] = entry
        elif name and from_go:
            harmless.add(entry.text[from_go.end() :])
    logged = (e for e in found if (go := _GO.match(e.text)) and e.text[go.end() :] in harmless)
    return reasons, {entry.number for entry in logged}


def _placed(
    reasons: dict[str, Entry], turns: dict[int, str], lines: Sequence[Line]
) -> dict[str, Entry]:
    """Give each reason that names no place the nearest of the project's frames in its report."""
    numbers = sorted(turns)
    frames: dict[int, list[Line]] = defaultdict(list)
    for number, text in lines:
        if _FRAME.match(text) and not _FOREIGN.search(text) and (place := places.find(text)):
            frames[bisect_left(numbers, number)].append(Line(number, place.replace('"', "")))

    def placed(why: Entry) -> Entry:
        own = frames[bisect_left(numbers, why.number)]
        if not own or places.find(f"{why.place} {why.text}"):
            return why
        return why._replace(place=min(own, key=lambda frame: abs(frame.number - why.number)).text)

    return {name: placed(why) for name, why in reasons.items()}


def _by_file(tests: Sequence[Row]) -> list[Row]:
    """Leave out the file where it is the one of the row above."""
    rows, last = [], None
    for test in tests:
        file, mark, rest = test.name.partition("::")
        rows.append(Row(mark + rest, test.text) if mark and file == last else test)
        last = file
    return rows


def _without_cases(tests: Sequence[Row]) -> list[Row]:
    cases: dict[str, list[Row]] = defaultdict(list)
    for test in tests:
        cases[re.sub(r"\[.*\]$|((?:^|::)Test\w*)/.*", r"\1", test.name)].append(test)
    return [
        Row(f"{name} ×{len(own)}", own[0].text) if len(own) > 1 else own[0]
        for name, own in cases.items()
    ]
