"""A branch's errors, carried forward from the last commit at which they were worked out."""

from itertools import chain, islice

from cm_guard.base.content_cache import ContentCache
from cm_guard.base.progress import Steps
from cm_guard.git.history import History
from cm_guard.git.project import Project
from cm_guard.notes.kinds import Note
from cm_guard.staleness import remembered
from cm_guard.staleness.remembered import Judged, Kept

_FARTHEST = 100


def errors(
    project: Project, history: History, notes: list[Note], steps: Steps
) -> dict[str, Judged]:
    """Return what holds of each note, by its path."""
    names = {note.path: remembered.name_of(note) for note in notes}
    age, (earlier, looked_up) = _nearest(project, history, set(names))
    # A commit gives its own date to the lines that it brings.
    committed = {path for _, changes in history.newest(age) for path in changes}
    same = {p for p in names.keys() & earlier.keys() - committed if earlier[p].name == names[p]}
    found = {path: earlier[path] for path in same}
    if age:
        from cm_guard.staleness.touched import notes_touched

        for path in notes_touched(history, age, found, ContentCache(project.common_dir)):
            del found[path]
    if in_doubt := [note for note in notes if note.path not in found]:
        from cm_guard.staleness import rejudging
        from cm_guard.staleness.history.branch import Branch

        branch = Branch(project, history, in_doubt, steps)
        found |= rejudging.brought_up_to_date(
            branch, {n.path: names[n.path] for n in in_doubt}, earlier, same, age
        )
        looked_up = looked_up | branch.looked_up
    if age or in_doubt:
        # The context of another branch may stand on the same commit.
        kept = Kept(found if age else earlier | found, looked_up)
        remembered.store(project, ("errors", history.tip), kept)
    return found


def _nearest(project: Project, history: History, paths: set[str]) -> tuple[int, Kept]:
    """Return the position of the newest commit at which most of these notes were judged."""
    older = (commit.id for commit in islice(history, 1, _FARTHEST))
    for age, commit in enumerate(chain([history.tip], older)):
        kept = remembered.load(project, ("errors", commit))
        if kept and len(paths & kept.result.keys()) * 2 >= len(paths):
            return age, kept
    return 0, remembered.load(project, ("errors", history.tip)) or Kept({}, {})
