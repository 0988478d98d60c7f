"""Noticing the merge of a branch that this clone has only fetched."""

from contextlib import suppress

from cm_guard.base import rows
from cm_guard.contexts import landings, life, lineage, same_work
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import merges, refs, standing
from cm_guard.git.runner import GitError
from cm_guard.store import claims, finished
from cm_guard.store.context import Context

# By a context's folder: its branch's last known commit on `origin`, and the files that it changes.
Watched = dict[str, tuple[str, list[str]]]


def settle(
    workspace: Workspace, folders: set[str], watched: Watched, old: list[str], new: list[str]
) -> Watched:
    """Finish those of these contexts that are merged. `old` and `new` are the default's tips."""
    git, commits = workspace.project.git, refs.commits(workspace.project.git)
    moved: set[str] = set()
    for before, after in zip(old, new, strict=False):
        if watched and before and after and before != after:
            with suppress(GitError):  # The old tip may have been pruned.
                moved.update(merges.paths_between(git, before, after))
    still: Watched = {}
    for folder in sorted(folders):
        context = Context(workspace.folder / folder)
        record = context.record()
        last, paths = watched.get(folder, ("", []))
        tip = commits.get(f"refs/remotes/origin/{record.one('branch')}", last)
        lives_on = record.has(claims.DEFAULT) or life.is_long_lived(record)
        if not tip or lives_on or not context.written:
            continue
        if tip != last:
            paths = _own_paths(workspace, context, tip)
        is_due = paths and (tip != last or not moved.isdisjoint(paths))
        if not (is_due and _finish_if_merged(workspace, context, tip, paths, new)):
            still[folder] = (tip, paths)
    return still


def _own_paths(workspace: Workspace, context: Context, tip: str) -> list[str]:
    """Return what a fetched branch changed, or nothing if it may not be this context's work."""
    project, start = workspace.project, lineage.start_of(context)
    own = same_work.own_commits(project, tip) - same_work.own_commits(project, start)
    if not start or not own or not merges.is_ancestor(project.git, start, tip):
        return []
    # The name may have been used again, so the last save must lie on the way.
    if not merges.is_ancestor(project.git, same_work.last_save(context).commit, tip):
        return []
    made = project.git("rev-list", "--first-parent", f"{start}..{tip}", "--").split()
    return sorted(set(merges.changed_by(project.git, made[: len(own)])))


def _finish_if_merged(
    workspace: Workspace, context: Context, tip: str, paths: list[str], targets: list[str]
) -> bool:
    for target in filter(None, dict.fromkeys(targets)):
        landing = landings.find(workspace.project, context, tip, target, roughly=False).landing
        if landing and not finished.was_reopened_after(context.record(), landing):
            end = finished.Ending(finished.MERGED, rows.moment(), tip, landing)
            life.finish(workspace, context, end, set(map(standing.digest, paths)))
            workspace.remarks.append(f"{context.name} is merged, so its context is finished")
            return True
    return False
