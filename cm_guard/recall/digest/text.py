"""Source code, documents, diffs and history. They may speak of errors, but report none."""

import re
from collections import Counter
from collections.abc import Sequence

from cm_guard.recall.digest import log, page, shapes, trouble
from cm_guard.recall.digest.page import Entry, Layout, Line, Row, Section

_DEFINITION = re.compile(
    r"(?:(?:export|default|pub\S*|public|private|protected|static|async) )*"
    r"(?:def|class|func|function|fn|fun|impl|interface|struct|enum|trait|type) [\w(]"
)
_STATEMENT = re.compile(
    r"\s*(?:\d+[:\t-]\s*)?(?:(?:import|from|package|use|const|let|var|val|return|if|elif|for|while|pub|public"
    r"|private|def|class|func|function|fn)\b[ (]|(?:try|else|finally):|[})\]]+[;,]?$|\} \w|//"
    r"|/?\*+(?: |/|$)|#(?: |include|define)|[\w.]+ [:+]?= |[\w.]+\(.*[,;({]$)"
)
_HEADING = re.compile(r"#{2,3} \S")
_COMMIT = re.compile(r"commit ([0-9a-f]{7})[0-9a-f]*\b")
_HISTORY = re.compile(r"commit |(?:Author|Date|Merge): |    ")
# Indented or numbered lines, Markdown, and a line of history after its commit.
_QUOTED = re.compile(r"[\s|>`\"')}]|[-*+] |#+ |\*\*|\d+(?:\. |[:-](?!\d))|\^?[0-9a-f]{7,40} ")
_HUNK = re.compile(r"@@+ -\d")


def is_diff(lines: Sequence[Line]) -> bool:
    return len(_changes(lines)[1]) < len(lines) / 2


def recognise(lines: Sequence[Line]) -> bool:
    """Return whether the lines are source code, a document or git's log."""
    sample = [text[:200] for _, text in lines[:: len(lines) // 500 + 1]] or [""]

    def share(pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.match(text)) for text in sample) / len(sample)

    if _COMMIT.match(sample[0]):
        return share(_HISTORY) > 0.95
    is_titled = bool(re.match(r"(?:# |---$|<|\[?!\[)", sample[0]))
    # A plan or a report can be full of statements too, but doesn't open with one.
    opens_code = _STATEMENT.match(sample[0]) or sample[0].startswith(("#!", '"""'))
    return bool(opens_code and share(_STATEMENT) > 0.1) or (is_titled and share(_HEADING) > 0.02)


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    files, rest = _changes(out)
    # Another command may have printed here too, and its errors start their lines.
    own = (_QUOTED, _STATEMENT, _DEFINITION)
    foreign = [line for line in rest if not any(pattern.match(line.text) for pattern in own)]
    mildest = trouble.Level.WARNING if files else trouble.Level.ERROR
    loud = [line for line in foreign if trouble.judged(line.text)[0] <= mildest]
    # What repeats itself so much is a program's report after all.
    kinds = shapes.rows(Entry(trouble.Level.PLAIN, *line) for line in rest)
    sections = [
        Section("Changed files", files, True, len(files)),
        Section("Outline", _outline(rest)),
        Section("Lines by shape", kinds if 5 * len(kinds) < len(rest) else []),
        Section("First lines", page.rows(out[: 0 if files else 3])),
        page.last_lines("Last lines", rest, 0 if files and rest[-1:] != out[-1:] else 2),
    ]
    return [log.beside(sorted([*loud, *err]), sections)]


def _changes(lines: Sequence[Line]) -> tuple[list[Row], list[Line]]:
    """Return each file of a diff with its counts, and the lines outside the hunks."""
    files: dict[str, tuple[int, Counter[str]]] = {}
    rest: list[Line] = []
    counts: Counter[str] = Counter()
    in_hunk = named = False
    for at, line in enumerate(lines):
        above, text = lines[at - 1].text, line.text
        if text.startswith("diff --git "):
            name = text.rpartition(" b/")[2].removeprefix("diff --git ")
            counts, in_hunk = files.setdefault(name, (line.number, Counter()))[1], False
            named = True
        elif text.startswith("+++ ") and above.startswith("--- ") and not named:
            counts["-"] -= in_hunk  # The line above was no removal after all.
            name = text[4:].partition("\t")[0]
            counts, in_hunk = files.setdefault(name, (line.number, Counter()))[1], False
        elif in_hunk := bool(_HUNK.match(text)) or (in_hunk and text[0] in " +-\\"):
            counts[text[0]] += 1
        else:
            rest.append(line)
    return [Row(f"{name} L{n} +{c['+']} -{c['-']}") for name, (n, c) in files.items()], rest


def _outline(lines: Sequence[Line]) -> list[Row]:
    """Return the commits, or else the definitions, or else the headings."""
    commits = []
    for at, (number, text) in enumerate(lines):
        if commit := _COMMIT.match(text):
            message = (line.text for line in lines[at : at + 12] if line.text.startswith("    "))
            commits.append(Row(f"L{number} {commit[1]}", next(message, "")))
    definitions = [line for line in lines if _DEFINITION.match(line.text)]
    headings = [line for line in lines if _HEADING.match(line.text)]
    return commits or page.rows(max(definitions, headings, key=len))
