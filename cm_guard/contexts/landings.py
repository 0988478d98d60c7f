"""Whether a context's work is in a branch, stayed there, and wasn't a rival's look-alike."""

import os
from collections.abc import Iterator

from cm_guard.base import layout
from cm_guard.contexts import lineage, tips
from cm_guard.git import merges, standing, undoing
from cm_guard.git.merges import Comparison
from cm_guard.git.project import Project
from cm_guard.store import finished
from cm_guard.store.context import Context

# So many of the latest merged contexts are tried as rivals.
_MOST_MERGED = 8


def find(project: Project, context: Context, tip: str, target: str, *, roughly: bool) -> Comparison:
    git = project.git
    found = merges.compare(git, tip, target, roughly=roughly)
    if not found.landing:
        return found
    undone = undoing.since(git, tip, target)
    gone = undone.alone | undone.with_a_merge
    if found.landing != tip and gone:
        found = merges.compare(git, tip, target, roughly=roughly, without=gone)
    elif tip in gone:
        span = f"{lineage.start_of(context) or tip}..{tip}"
        own = (git.maybe("rev-list", "--no-merges", span, "--") or "").split()
        if tip in undone.with_a_merge or (own and gone.issuperset(own)):
            return Comparison("", merges.changed_by(git, own or [tip]))
    if found.landing and found.lacking and _is_a_rivals(project, context, tip, target, found):
        return Comparison("", found.paths)
    return found


def _is_a_rivals(
    project: Project, context: Context, tip: str, target: str, ours: Comparison
) -> bool:
    """Return whether all that arrived is also the work of another branch, which fits no worse."""
    git = project.git
    for other, theirs in _others(project, context, set(map(standing.digest, ours.paths))):
        if merges.is_ancestor(git, tip, theirs):
            continue  # It carried this work on.
        found = merges.compare(git, theirs, target, roughly=True)
        arrived = found.arrived
        if found.landing == theirs and (start := lineage.start_of(other)) and project.commit(start):
            arrived = merges.lines_between(git, start, theirs, ours.paths)
        if found.landing and ours.arrived <= arrived and found.lacking <= ours.lacking:
            return True
    return False


def _others(project: Project, context: Context, files: set[str]) -> Iterator[tuple[Context, str]]:
    """Yield the other contexts that changed one of these files, each with its last commit."""
    folder = context.folder.parent
    place = project.common_dir / layout.TIPS
    noted = set(os.listdir(place) if place.is_dir() else ()) - {context.folder.name}
    for name in sorted(noted):
        tip, changed = tips.read(project.common_dir, name)
        if tip and changed & files:
            yield Context(folder / name), tip
    merged = [
        (entry.time, name)
        for name, entry in finished.index(folder).items()
        if name not in noted | {context.folder.name} and files.intersection(entry.changed.split())
    ]
    for _, name in sorted(merged)[-_MOST_MERGED:]:
        other = Context(folder / name)
        if (end := finished.ending(other.record())) and end.tip.isalnum():
            yield other, end.tip
