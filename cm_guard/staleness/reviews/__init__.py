"""Lines that are in doubt although no reference of theirs broke.

Each file that is imported here yields one kind. The others serve those.
"""

from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.model import POSSIBLY_CHANGED
from cm_guard.staleness.reviews import (
    changed_code,
    counts,
    dead_links,
    details,
    done_work,
    line_numbers,
    lists,
    mismatches,
    ranking,
)
from cm_guard.staleness.reviews.scope import Scope

BREAKAGES = (
    done_work.DONE,
    counts.CHANGED,
    lists.CHANGED,
    details.CHANGED,
    dead_links.DEAD,
    mismatches.MISMATCH,
    POSSIBLY_CHANGED,
)

# For how many commits the stronger cases of changed behaviour stay, whatever the window.
_IN_PROGRESS, _STANDING = 100, 30
_MOST_READ = 300


def problems(branch: Branch, new_commits: int, *, new_only: bool = False) -> list[Problem]:
    scope = Scope(branch, new_commits, new_only=new_only)
    found = [
        p
        for kind in (done_work, counts, lists, details, dead_links, mismatches)
        for p in kind.doubts(scope)
    ]
    if new_commits:
        found += line_numbers.moved(branch, new_commits)
    return found + _possibly_changed(scope)


def _possibly_changed(scope: Scope) -> list[Problem]:
    """Return the newest doubt of each kind about each line."""
    reach = {}
    for path, note in scope.branch.notes.items():
        unseen = max((scope.seen(path, line) for line in note.live_lines), default=0)
        lasting = _STANDING if note.note.kind == "note" else _IN_PROGRESS
        reach[path] = min(unseen, max(scope.new_commits, lasting), _MOST_READ)
    found: dict[tuple[str, int, str], Problem] = {}
    for doubt in (*changed_code.doubts(scope, reach), *ranking.doubts(scope, reach)):
        if doubt.position in scope.later(doubt.note, doubt.line) and not _is_its_work(scope, doubt):
            found.setdefault((doubt.note, doubt.line, doubt.text), doubt)
    return list(found.values())


def _is_its_work(scope: Scope, doubt: Problem) -> bool:
    """A context's commits are about its goal, and the next one about what was just decided."""
    note = scope.branch.notes[doubt.note]
    if note.note.kind != "context":
        return False
    goals = (section for section in note.document.sections if section.key == "goal")
    is_next = doubt.position == scope.seen(doubt.note, doubt.line) - 1
    return (doubt.by_words and is_next) or any(s.start < doubt.line <= s.end for s in goals)
