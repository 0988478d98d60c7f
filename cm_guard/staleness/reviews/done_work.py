"""An open item that later commits did: its file or name appeared, or a commit is about it."""

import re
from collections.abc import Iterator

from cm_guard.notes import markdown
from cm_guard.source.paths import is_code
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history.snapshot import NoteLine
from cm_guard.staleness.model import Breakage, Verdict
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reviews import made
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.reviews.work_words import LIKELY, PLAUSIBLE, SURE, Evidence, WorkWords

DONE = Breakage("looks-done", "does", "Tick or drop the item, or say what is left of it.")

_VERSION = r"(?<![\d.])(\d+\.\d+\.\d+)(?![\d-]|\.\d)"
_RELEASE = (
    r"(?i)(?:\b(?:release|version|prepare)\w*\b|发布|版本|^(?:\w+: )?)"
    rf"\W*(?:to )?v?{_VERSION}"
)
# "Update ruff version to 1.9.0" and "chore(deps): ..." are about another project's release.
_OF_ANOTHER = (
    r"(?i)\bdep(?:s|endenc\w+)\b|\b(?:update|upgrade|bump|pin|set|use|require)\w* (?:the )?"
    r"(?!(?:the|to|project|package|app|crate|our|release) )\S+ (?:to )?(?:version|release)"
)
_CURRENT = (
    r"(?i)(?:(?:current|latest) (?:release|version)|\bis (?:now )?at\b|^\W*(?:status|version)"
    rf"|当前版本|最新版本).{{0,30}}?{_VERSION}"
)
_PLANNED = rf"(?i)(?:^\W*|\b(?:next|release|ship|cut|tag|publish)\W+|发布 ?)v{_VERSION}"
_CLOSES = r"(?i)(?:\b(?:clos|fix|resolv|implement)(?:e?[sd]|e|ing)?:? |pull request |\()#(\d+)\b"

_UNMERGED = (
    r"(?i)\b(?:open|draft|merge|land|review) (?:PR|pull request) #(\d+)"
    r"|\bPR #(\d+).{0,60}\b(?:open|pending|merge it)\b"
)
_LABEL = r"""(?x) \W* (?:\w+\ )?
    ( (?i:phase|milestone|sprint|task|step|stage)\ \d[\w.]*\b   # Phase 4
    | [A-Z]+(?:-[A-Z]+)*-\d+\b | M\d+\b )                       # PAY-12, M5
"""


def doubts(scope: Scope) -> Iterator[Problem]:
    notes = {path: note for path, note in scope.branch.notes.items() if not note.is_procedure}
    items = {(path, n): item for path in notes for n, item in notes[path].open_items.items()}
    found: dict[tuple[str, int], list[Evidence]] = {line: [] for line in items}
    for line, evidence in (*made.appeared(scope, items), *made.gone(scope, items)):
        found[line].append(evidence)
    words = WorkWords(scope, {term for path, n in items for term in notes[path].terms[n]})
    for line, item in items.items():
        text = re.sub(r"\]\([^)]*\)|https?://\S+", " ", markdown.list_entry(item.text).text)
        if re.match(r"`[^` ]*/[^` ]*`(?:$|[,:]| [-–—])", text):
            continue  # An entry of a list of files shares its words with any commit to it.
        later = scope.standing(*line)
        found[line] += (*_reached(scope, text, later), *words.evidence(text, item.heading, later))
        found[line] += (*_merged_already(scope, line, text), *_by_label(scope, text, later))
    for path, note in notes.items():
        for passage in note.passages:
            found.setdefault((path, passage.line), []).extend(_superseded(scope, path, passage))

    for line, own in found.items():
        if best := max(own, default=None):
            verdict = Verdict(DONE, best.message, "review")
            problem = scope.problem(line, "", verdict, best.position, best.path)
            yield problem._replace(strength=best.strength)


def _reached(scope: Scope, text: str, later: list[int]) -> Iterator[Evidence]:
    """Yield the commits that release the item's version, or merge or close its number."""
    versions, numbers = re.findall(_VERSION, text), set(re.findall(r"#(\d+)\b", text))
    planned = re.findall(_PLANNED, text)
    for position in later if versions or numbers else ():
        version = _released(scope, position)
        if version in versions or (version and any(_follows(version, own) for own in planned)):
            yield Evidence(SURE, position, f"version {version} was released since")
        if numbers and (closed := numbers & set(re.findall(_CLOSES, scope.message(position)))):
            yield Evidence(LIKELY, position, f"#{min(closed)} was merged or closed since")


def _merged_already(scope: Scope, line: NoteLine, text: str) -> Iterator[Evidence]:
    """Yield the merge of a pull request that a line calls open, if the line came in with it."""
    position = scope.seen(*line)
    if (named := re.search(_UNMERGED, text)) and scope.history.at(position):
        number = named[1] or named[2]
        if number in re.findall(_CLOSES, scope.commit(position).subject):
            yield Evidence(SURE, position, f"#{number} was merged")


def _by_label(scope: Scope, text: str, later: list[int]) -> Iterator[Evidence]:
    """Yield the commits whose subject has an item's label, such as "Phase 4" or "PAY-12"."""
    if label := re.match(_LABEL, text):
        in_subject = re.compile(rf"(?i)(?<![\w-]){re.escape(label[1])}(?!\w|[.-]\d)")
        for position in later:
            has_code = any(map(is_code, scope.changes(position)))
            if in_subject.search(scope.commit(position).subject) and has_code:
                yield Evidence(PLAUSIBLE, position, f"a later commit is about {label[1]}")


def _superseded(scope: Scope, note: str, passage: Passage) -> Iterator[Evidence]:
    """Yield the newest release after one that the line calls current."""
    if not passage.fenced and (stated := re.search(_CURRENT, passage.text[:2000])):
        for position in scope.standing(note, passage.line):
            version = _released(scope, position)
            if version and _follows(version, stated[1]):
                yield Evidence(SURE, position, f"version {version} was released since")
                return


def _released(scope: Scope, position: int) -> str:
    subject = scope.commit(position).subject
    release = re.search(_RELEASE, subject)
    return release[1] if release and not re.search(_OF_ANOTHER, subject) else ""


def _follows(version: str, other: str) -> bool:
    """Tell whether a version is later than another, and near enough to be of the same thing."""
    later, earlier = ([int(part[:9]) for part in each.split(".")] for each in (version, other))
    return earlier < later < [earlier[0] + 2]
