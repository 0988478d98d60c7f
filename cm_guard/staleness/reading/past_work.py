"""Which sections and lines are a log of past work, and so claim nothing."""

import re
from collections.abc import Container, Iterator, Sequence

from cm_guard.notes import headings, markdown
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Kind
from cm_guard.staleness.reading.titles import is_open

_DAY = r"20\d\d-\d\d-\d\d"
# A date that can't be sorted as text: "Aug 15, 2025", "August 2025", "2025/8/15", "2025年8月".
_OTHER_DATE = (
    r"(?i)\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.? (?:\d\d?\w*,? )?20\d\d"
    r"|20\d\d(?:/\d\d?/\d|年)"
)
_LOG_TITLE = (
    r"^[\W\d]*(?:(?:project|recent|version|development|implementation) )?"
    r"(?:change ?log|release notes|timeline)(?:\W*$| ?[(:]| [-–—]| (?:of|for|since|v?\d))"
    r"|\b(?:session|work|progress) log"
    r"|^\W*(?:(?:version|change|revision|release|update|session|commit|project|work|task|issue"
    r"|phase|development|implementation|migration|recent|fix) )?history\W*$"
    r"|\(archived|evolution of|経緯|履歴|演进|演变"
    r"|^\W*(?:removed|deleted|deprecated)(?:\W*$| (?:in|from|since|\w+s)\b)"
    r"|(?:files?|code) (?:removed|deleted)"
    r"|(?:更新|变更|修改|开发|工作)(?:日志|记录|历史)|历史记录|已删除|已移除|已废弃"
)
# What is done is part of a handoff's message, but in a standing note it is history.
_DONE_TITLE = r"""(?x)
    ^[\W\d]* (?:recent(?:ly)?|completed|done|resolved|fixed|previous|latest(?=\ (?:change|update)))
    (?: \W*$ | \ ?[(:] | \ [-–—] | \ (?:in|on|this|so)\b
      | \ (?:\w+\ )? (?:change|update|work|fix|improvement|task|issue|bug|feature|session|item|phase
          |milestone|develop|add|accomplish|achieve|activit|progress|complet|commit|refactor|enhance
          |implement|decision|release|sprint|step|context|focus) )
    | ^(?!.*\b(?:to|not|be|when|until|once|before|partially|partly)\b) .* \bcompleted?\W*$
    | ✅ .* \b(?:complete|completed|completion|done|fixed|resolved|implemented|shipped)\b
    | \b(?:phase|task|sprint|milestone|issues?|bugs?)\b .{0,12} \b(?:completed?|fixed|resolved)\**:
    | \b(?:achievements?|accomplishments?)\b
    | 已完成 | 最近 | (?<!未)完了(?!条件|基準|の定義)
"""
_STATE_TITLE = r"^\W*(?:current )?(?:stat(?:e|us)|done|completed)\b|progress|已完成|状态"
# In "Updated orders keep their status" the word describes, and reports nothing.
_DID = (
    r"(?:Add|Fix|Creat|Implement|Updat|Refactor|Mov|Extract|Migrat|Chang|Introduc|Remov|Delet"
    r"|Renam)ed\b(?!-| [a-z]+ (?:is|are|must|should|(?:keep|use|stay|live|need|get)s?|ha(?:s|ve)) )"
)
_REPORT = rf"[\s>*+\d.-]*(?:`[^`]+`\**(?::| [-–—]) )?{_DID}"
_CHECK_MARK = r"✅(?!\W*(?i:use|always|prefer|do\b|good|correct|使用|正确|推荐))"
_DONE_LINE = (
    rf"[\s>*+|\d.-]*?(?:{markdown.TICKED}|{_CHECK_MARK}|\**\[?(?P<day>{_DAY})"
    rf"|(?!Remov|Delet|Renam){_DID})|\|.*\| *(?i:completed?|done) *[|(]"
)
# Beside these a date says when the state was last written down.
_AS_OF = r"current|status|\bstate\b|progress|as of|\bnext\b|to.?do|当前|现状|进度|現在|待办"
_REFERENCE_TITLE = (
    r"^[\W\d]*(?:\w+ ){0,2}(?:architecture|structure|stack|dependenc\w+|commands|environment"
    r"|configuration|setup|gotchas|conventions|guidelines|reference)\b"
    r"|^\W*current |架构|结构|依赖|命令|配置"
)
# A decision stands until it is changed, however old it is.
_DECISION = r"(?i)decision|decided|决策|决定"
# A progress note or a handoff of more lines has grown by entries. Past the recent ones, only an
# open section, or one for reference, is about the present.
_GROWN, _RECENT = 400, 200
# The level of "no such section is open", which any heading is above.
_NONE = 7


def live_lines(
    document: Document, kind: Kind, fenced: Container[int], *, tracks_work: bool
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield the index of each line that is no part of a log, with the headings above it."""
    skipped = _skipped(document, kind, tracks_work)
    has_grown = tracks_work and kind != "context" and len(document.lines) > _GROWN
    is_standing = kind == "note" or has_grown
    # Of the days of a note that tracks work, `_skipped` has left the latest.
    dates = _OTHER_DATE if tracks_work else f"{_OTHER_DATE}|{_DAY}"
    title, heading, log_level = "", "", _NONE
    above: dict[int, str] = {}
    for n, line in enumerate(document.lines):
        if n in skipped or not line.strip():
            continue
        if n not in fenced and (found := markdown.heading_at(document.lines, n)):
            heading = found.title.lower()
            above = {level: text for level, text in above.items() if level < found.level}
            above[found.level] = heading
            if found.level == 1 and not title:
                title = heading
            if found.level <= log_level:
                is_diary = kind == "note" and _is_dated(heading, title, dates)
                sections = [text for level, text in above.items() if level > 1]
                is_old = has_grown and n > _RECENT and not is_of_the_present(sections)
                is_log = _is_log(heading, title, kind) or is_diary or is_old
                log_level = found.level if is_log else _NONE
        if log_level == _NONE and not (is_standing and _is_done(line.rstrip(), title + heading)):
            yield n, tuple(above.values())


def _skipped(document: Document, kind: Kind, tracks_work: bool) -> set[int]:
    """Return the lines that are a log whatever their own heading says."""
    found = set(document.front)
    if kind == "context":
        summaries = (section for section in document.sections if section.key == "summary")
        found.update(n for section in summaries for n in range(section.start, section.end))
    elif tracks_work:
        found.update(_earlier_days(document))
    if kind == "handoff":
        found.update(_reports(document))
    return found


def _headings(document: Document) -> dict[int, markdown.Heading]:
    found = ((n, markdown.heading(line)) for n, line in enumerate(document.lines))
    return {n: heading for n, heading in found if heading and n not in document.fenced}


def _earlier_days(document: Document) -> Iterator[int]:
    """Yield the lines of a note that is kept as a diary, but for those of its latest day."""
    titled = _headings(document)
    days = {n: day[0] for n in titled if (day := re.search(_DAY, titled[n].title))}
    latest = {titled[n].level: days[n] for n in sorted(days, key=days.__getitem__)}
    old_level = _NONE
    for n in range(len(document.lines)):
        if n in titled and (level := titled[n].level) <= old_level:
            old_level = level if n in days and days[n] < latest[level] else _NONE
        if old_level != _NONE:
            yield n


def _reports(document: Document) -> Iterator[int]:
    """Yield a handoff's lines such as "Added ...", but for those that say where the work stands."""
    titled = _headings(document)
    narrates, state_level = False, _NONE
    for n, line in enumerate(document.lines):
        if n in titled:
            level, title = titled[n].level, titled[n].title.lower()
            if level <= state_level:
                known = headings.key_of(title) not in (None, "summary")
                state_level = level if known or re.search(_STATE_TITLE, title) else _NONE
            narrates = level > 1 and state_level == _NONE
        elif narrates and re.match(_REPORT, line):
            yield n


def tells_of_finished_work(line: str) -> bool:
    """Tell whether a line above a list, or an item with a list in it, would be a log's title."""
    text = line.lower().strip(" \t\r\n*:：")
    is_title = len(text) < 100 and not re.search(_DECISION, text)
    is_dated = re.search(f"{_OTHER_DATE}|{_DAY}", text) and not re.search(_AS_OF, text)
    is_log = is_dated or re.search(_DONE_TITLE, text) or re.search(_LOG_TITLE, text)
    return _is_done(line.rstrip(), "") or bool(is_title and is_log)


def is_of_the_present(sections: Sequence[str]) -> bool:
    """Tell whether the headings below a note's title open work to do, or something to look up."""
    is_known = any(headings.key_of(t) in ("goal", "constraints", "decisions") for t in sections[:1])
    return (
        is_known
        or is_open(sections)
        or any(re.search(_REFERENCE_TITLE, title) for title in sections)
    )


def _is_log(heading: str, title: str, kind: Kind) -> bool:
    if re.search(_LOG_TITLE, heading):
        return True
    # A note's title that tells of something done doesn't speak for all its sections.
    if kind != "note" or heading == title or re.search(_DECISION, heading):
        return False
    return bool(re.search(_DONE_TITLE, heading))


def _is_dated(heading: str, title: str, dates: str) -> bool:
    """A date in the title says when the note was written, and below it that the note is a diary."""
    if heading == title or re.search(_DECISION, title + heading):
        return False
    return bool(re.search(dates, heading)) and not re.search(_AS_OF, heading)


def _is_done(line: str, headings_above: str) -> bool:
    done = re.match(_DONE_LINE, line)
    return bool(done and not (done["day"] and re.search(_DECISION, headings_above + line)))
