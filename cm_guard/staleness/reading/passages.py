"""The lines of a note that speak of the code as it is. Logs of past work are left out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cm_guard.notes import headings
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Kind

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|[^\x00-\x7f])")
_LOG_TITLE = re.compile(
    r"change ?log|release notes|\b(?:session|work|progress) log"
    r"|^\W*(?:(?:version|change|revision|release|update|session|commit|project|work|task|issue"
    r"|phase|development|implementation|migration|recent|fix) )?history\W*$"
    r"|^\W*(?:removed|deleted|deprecated)\b|(?:files?|code) (?:removed|deleted)"
    r"|(?:更新|变更|修改|开发|工作)(?:日志|记录|历史)|历史记录|已删除|已移除|已废弃"
)
# What is done is part of a handoff's message, but in a standing note it is history.
_DONE_TITLE = re.compile(
    r"^\W*(?:recent(?:ly)?|completed|done|resolved|fixed|previous)\b|\bcompleted?\W*$"
    r"|已完成|最近"
)
# In "Updated orders keep their status" the word describes, and reports nothing.
_DID = (
    r"(?:Add|Fix|Creat|Implement|Updat|Refactor|Mov|Extract|Migrat|Chang|Introduc|Remov|Delet"
    r"|Renam)ed\b(?!-| [a-z]+ (?:is|are|must|should|(?:keep|use|stay|live|need|get)s?|ha(?:s|ve)) )"
)
_REPORT = rf"[\s>*+\d.-]*(?:`[^`]+`\**(?::| [-–—]) )?{_DID}"
_STATE_TITLE = r"^\W*(?:current )?(?:stat(?:e|us)|done|completed)\b|progress|已完成|状态"
_DONE_LINE = re.compile(
    r"[\s>*+|\d.-]*?(?:\[[xX]\]|✅(?!\W*(?i:use|always|prefer|do\b|good|correct|使用|正确|推荐))"
    rf"|\**\[?20\d\d-\d\d-\d\d|(?!Remov|Delet|Renam){_DID})"
)
# A decision stands until it is changed, however old it is.
_DECISION = re.compile(r"(?i)decision|decided|决策|决定")
_DAY = r"20\d\d-\d\d-\d\d"
_DATED = r"(?i)20\d\d[-_]?[01]\d[-_]?[0-3]\d[^/]*$|(?:^|/)(?:change_?log|history|journal)\.md$"
_SHELVED = r"(?i)(?:^|/)(?:archive[ds]?|journals?)/(?!(?:AGENTS|CLAUDE|GEMINI)\.md)[^/]*$"
_TREE = re.compile(r"([\s│|]*)(?:[├└]─*|[|+\\]-{2,}|`-{2,} )\s*([^\s#|:+-][^\s#]*)")
_SHELLS = ("", "sh", "bash", "shell", "zsh", "fish", "console", "powershell", "cmd", "text")
_PROSE_FENCE = re.compile(r"\s*[`~]+(?:markdown|md)\s*$")


class Passage(NamedTuple):
    """`shell` marks a fenced line that may be a command. `entry` is its path in a drawn tree."""

    line: int
    text: str
    fenced: bool
    shell: bool
    heading: str
    entry: str


def is_journal(path: str, kind: Kind) -> bool:
    """Tell by its path that a whole note is a record of the past. A handoff may carry a date."""
    dated = kind == "note" and not path.startswith("memory/") and re.search(_DATED, path)
    return kind != "context" and bool(dated or re.search(_SHELVED, path))


def is_done(document: Document) -> bool:
    return document.field("status").lower() == "done"


def passages(text: str, kind: Kind, *, reports: bool = False) -> Iterator[Passage]:
    """`reports` keeps a handoff's lines that report past work, wherever they stand."""
    document = Document(text)
    if is_done(document):
        return
    skipped = set(document.front)
    if kind == "context":
        logs = (section for section in document.sections if section.key == "summary")
        skipped.update(n for section in logs for n in range(section.start, section.end))
    fenced = _code_lines(document)
    skipped.update(_earlier_entries(document) if kind == "handoff" else ())
    skipped.update(_reports(document) if kind == "handoff" and not reports else ())
    title, heading, log_level = "", "", 7
    tree: list[tuple[int, str]] = []
    for n, whole in enumerate(document.lines):
        line = whole.rstrip()
        if not line or n in skipped:
            continue
        if n not in fenced and (marks := _HEADING.match(line)):
            heading, level = line.lstrip("# ").lower(), len(marks[1])
            title = title or heading * (level == 1)
            if level <= log_level:
                log_level = level if _is_log(heading, title, kind) else 7
        if log_level == 7 and not (kind == "note" and _tells_of_done_work(line, title + heading)):
            yield Passage(
                n + 1, line, n in fenced, fenced.get(n, False), heading, _tree_entry(line, tree)
            )


def _earlier_entries(document: Document) -> Iterator[int]:
    """Yield the lines of a handoff that is kept as a diary, but for those of its latest day."""
    marks = ((n, _HEADING.match(line)) for n, line in enumerate(document.lines))
    levels = {n: len(mark[1]) for n, mark in marks if mark and n not in document.fenced}
    days = {n: day[0] for n in levels if (day := re.search(_DAY, document.lines[n]))}
    latest = {levels[n]: day for n, day in sorted(days.items(), key=lambda entry: entry[1])}
    inside = 7
    for n in range(len(document.lines)) if days else ():
        if levels.get(n, 8) <= inside:
            inside = levels[n] if n in days and days[n] < latest[levels[n]] else 7
        if inside < 7:
            yield n


def _reports(document: Document) -> Iterator[int]:
    """Yield a handoff's lines such as "Added ...", but for those that say where the work stands."""
    narrates, state_level = False, 7
    for n, line in enumerate(document.lines):
        if n not in document.fenced and (marks := _HEADING.match(line)):
            level, heading = len(marks[1]), line.lstrip("# ").lower()
            if level <= state_level:
                known = headings.key_of(heading) not in (None, "summary")
                state_level = level if known or re.search(_STATE_TITLE, heading) else 7
            narrates = level > 1 and state_level == 7
        elif narrates and "ed" in line and re.match(_REPORT, line):
            yield n


def _is_log(heading: str, title: str, kind: Kind) -> bool:
    # A date in the title says when the note was written, and below it that the note is a diary.
    dated = heading != title and re.search(_DAY, heading) and not _DECISION.search(title)
    done = kind == "note" and (dated or _DONE_TITLE.search(heading))
    return bool((done and not _DECISION.search(heading)) or _LOG_TITLE.search(heading))


def _tells_of_done_work(line: str, heading: str) -> bool:
    done = _DONE_LINE.match(line)
    return bool(done and not (done[0][-1].isdigit() and _DECISION.search(heading + line)))


def _code_lines(document: Document) -> dict[int, bool]:
    """Return the fenced lines, and whether each may be shell. A fence around it all is none."""
    filled = [n for n, line in enumerate(document.lines) if line.strip()]
    if filled and _PROSE_FENCE.match(document.lines[filled[0]]):
        document = Document(
            "\n" * (filled[0] + 1) + document.span(range(filled[0] + 1, filled[-1]))
        )
    shell = {f: document.lines[f.start].strip("`~-*+ \r\n") in _SHELLS for f in document.fences}
    return {n: is_shell for fence, is_shell in shell.items() for n in fence}


def _tree_entry(line: str, above: list[tuple[int, str]]) -> str:
    branch = _TREE.match(line)
    if not branch:
        if line.strip(" │|"):
            above.clear()
        return ""
    depth, name = len(branch[1]), branch[2].replace("\\", "/").strip("`*")
    while above and above[-1][0] >= depth:
        above.pop()
    entry = "".join(f"{folder.rstrip('/')}/" for _, folder in above) + name
    above.append((depth, name))
    return entry
