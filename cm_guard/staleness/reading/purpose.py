"""What a whole note is for, by its path and its first lines."""

import posixpath
import re
from collections.abc import Callable, Iterable

from cm_guard.notes import ownership
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note

_DAY = r"(20\d\d)[-_]?([01]\d)[-_]?([0-3]\d)[^/]*$"
_DATED_FILE = rf"(?i){_DAY}|(?:^|/)(?:change_?log|history|journal)\.md$"
# Among an agent's memories, each of these tells of one piece of work that is over.
_REPORT_FILE = r"""(?ix)
    (?: decisions?[-_]?log
      | (?<![a-z]) (?:archive|completed?|completion|resolution|retrospective|postmortem|report)
        (?![a-z])
    ) [^/]*$
"""
# The top-level `memory/` is cm's own, and a taught rule there is named by its words.
_MEMORIES = r"(?i)^(?!memory/).*memor(?:y|ies)[^/]*/"
_PLAN_FILE = (
    r"(?i)(?<![a-z])(?:plan|proposal|refactor(?:ing)?|implementation|(?:phase|sprint|task)[-_]?\d+)"
    r"(?![a-z])[^/]*$"
)
# A dated note is an old page of a diary once its folder has this many later ones.
_LATER_PAGES = 5
_PROCEDURE_FILE = (
    r"(?:^|/)\.\w+/(?:skills|commands?|agents?|prompts|workflows|chatmodes)/|(?:^|/)SKILL\.md$"
    r"|(?:^|/)(?:commands|agents)/(?:.*/)?[a-z][^/]*$|template[^/]*$"
)
# By the last word of its name, or else as one of the files that agents' memories have for that.
_WORK_FILE = r"""(?x)
    (?i: (?:^|/) (?:[^/]*[-_.])? (?:progress|tasks?|todos?|plan|roadmap) \.\w+$
       | (?:^|/) (?:(?:active|current|project)[-_]?)? (?:context|state|status) \.\w+$
       | memor(?:y|ies)[^/]*/ .* (?:progress|task|todo|status|plan|roadmap) [^/]*$ )
    | 交接[^/]*$
"""
_ARCHIVED_FILE = r"""(?ix)
    (?:^|/) (?:journals?|legacy|old|deprecated|obsolete) / (?!(?:AGENTS|CLAUDE|GEMINI)\.md) [^/]*$
    | (?:^|/) (?:hand-?off|progress|notes|claude|agents) [-_.] (?:archive|history|log|old) [^/]*$
    # Among the sources, such a folder is a feature.
    | ^ (?:(?!(?:src|lib|apps?|pkg|internal|packages|crates)/)[^/]+/)*
      [._]?(?:archive[ds]?|history)/
"""
# A report of one day says so in its first lines. "Last updated" is the mark of a living note.
_REPORT_DATE = r"(?im)^\W*(?:date|日期)\W+20\d\d"


def is_log(note: Note, document: Document) -> bool:
    """Tell whether a note is finished or archived. Only a standing note's date makes it a log."""
    if ownership.is_closed(document):
        return True
    standing = note.kind == "note" and not note.path.startswith("memory/")
    dated = standing and re.search(_DATED_FILE, note.path)
    is_report = standing and re.search(_MEMORIES, note.path) and re.search(_REPORT_FILE, note.path)
    return note.kind != "context" and bool(
        dated or is_report or re.search(_ARCHIVED_FILE, note.path)
    )


def is_superseded(note: Note, files: Callable[[], Iterable[str]]) -> bool:
    if not (day := re.search(_DAY, note.path)):
        return False
    folder = posixpath.dirname(note.path)
    days = (re.search(_DAY, path) for path in files() if posixpath.dirname(path) == folder)
    return sum(other.groups() > day.groups() for other in days if other) >= _LATER_PAGES


def is_plan(note: Note) -> bool:
    """A plan names the code before and after its work, and one of the two never holds."""
    return note.kind == "note" and bool(
        re.search(_MEMORIES, note.path) and re.search(_PLAN_FILE, note.path)
    )


def is_procedure(note: Note) -> bool:
    """Tell whether a note is a skill, a command or a template, used again and again."""
    return note.kind != "context" and bool(re.search(_PROCEDURE_FILE, note.path))


def tracks_work(note: Note) -> bool:
    """Tell whether a note says where some work stands, and not how things are done."""
    return note.kind != "note" or bool(re.search(_WORK_FILE, note.path))


def is_record(note: Note, document: Document) -> bool:
    """Tell whether a note's lines speak as of their day, although they may still be relied on."""
    is_report = not tracks_work(note) and re.search(_REPORT_DATE, "".join(document.lines[:8]))
    return note.kind == "note" and bool(is_report or re.search(_DATED_FILE, note.path))
