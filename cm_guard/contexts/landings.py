"""Whether a context's work is in a branch and stayed there.

A rival is another branch with much the same changes, whose squash may be the one that landed.
"""

from collections.abc import Iterator
from contextlib import suppress

from cm_guard.base import layout
from cm_guard.contexts import lineage, tips
from cm_guard.git import merges, refs, standing, undoing
from cm_guard.git.merges import Comparison
from cm_guard.git.project import Project
from cm_guard.git.runner import GitError
from cm_guard.store import finished
from cm_guard.store.context import Context

# So many of the latest merged contexts are tried as rivals, and so many of the latest branches.
_MOST_RIVALS = 8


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
    if found.landing:
        with suppress(GitError):  # A partial clone lacks most files' past.
            if paths := undoing.taken_back(git, found, lineage.start_of(context), target):
                return Comparison("", paths)
    return found


def _is_a_rivals(
    project: Project, context: Context, tip: str, target: str, ours: Comparison
) -> bool:
    """Return whether the part of a branch that arrived may as well be another branch's work."""
    git = project.git
    if merges.is_by_others(git, ours.landing, tip):
        return True

    def lacking(theirs: str, start: str = "") -> float:
        """Return the share of another branch that is missing: all, unless it explains ours."""
        if merges.is_ancestor(git, tip, theirs):
            return 1  # It carried this work on.
        found = merges.compare(git, theirs, target, roughly=True)
        arrived = found.arrived
        if found.landing == theirs and start and project.commit(start):
            arrived = merges.lines_between(git, start, theirs, ours.paths)
        return found.lacking if found.landing and ours.arrived <= arrived else 1

    known = _others(project, context, set(map(standing.digest, ours.paths)))
    if any(lacking(theirs, lineage.start_of(other)) <= ours.lacking for other, theirs in known):
        return True
    # A branch with no context may be a backup of this one, so it must fit better.
    unmerged = refs.latest_unmerged(git, target, _MOST_RIVALS)
    own = refs.both(context.record().one("branch"))
    return any(lacking(theirs) < ours.lacking for ref, theirs in unmerged.items() if ref not in own)


def _others(project: Project, context: Context, files: set[str]) -> Iterator[tuple[Context, str]]:
    """Yield the other contexts that changed one of these files, each with its last commit."""
    folder, seen = context.folder.parent, {context.folder.name}
    for place in (layout.TIPS, layout.PAST_TIPS):
        for name in tips.noted(project.common_dir, place):
            tip, changed = tips.read(project.common_dir, name, place)
            if name not in seen and tip and changed & files:
                yield Context(folder / name), tip
            seen.add(name)
    merged = [
        (entry.time, name)
        for name, entry in finished.index(folder).items()
        if name not in seen and files.intersection(entry.changed.split())
    ]
    for _, name in sorted(merged)[-_MOST_RIVALS:]:
        other = Context(folder / name)
        if (end := finished.ending(other.record())) and end.tip.isalnum():
            yield other, end.tip
