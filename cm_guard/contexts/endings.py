"""Whether the work of a context is over: its branch in this clone was merged, or deleted."""

import time
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, NamedTuple

from cm_guard.base import layout, rows
from cm_guard.base.errors import Busy, CmError
from cm_guard.base.finding import Refused
from cm_guard.contexts import landings, life, lineage, same_work, tips
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import merges, reflog, refs, standing
from cm_guard.git.runner import GitError
from cm_guard.store import claims, finished
from cm_guard.store.context import Context
from cm_guard.store.finished import CLOSED, DELETED, MERGED, ONGOING, Ending

# For so many seconds after its last commit, a deleted branch may still turn out to be merged.
_LATE_MERGE = 60 * 86400
_PASSES_ON = "is merged, so its context is finished; later work on its files is shown its decisions"


class _Verdict(NamedTuple):
    """What was last found. It holds until the branch moves, or a target changes its files."""

    commits: list[str]  # the branch's here and on the remote, and its last own one
    parent: str  # the folder of the context whose branch is a target, beside the default one
    targets: list[str]
    changed: set[str]
    is_merged: bool = False
    was_gone: bool = False  # The branch was neither here nor on the remote.


class _Found(NamedTuple):
    tip: str
    changed: set[str]
    landing: str = ""
    into: str = ""
    is_partial: bool = False


class Judge:
    def __init__(self, workspace: Workspace, verdicts: dict[str, Any]) -> None:
        self.workspace = workspace
        self.project = workspace.project
        self.verdicts = dict(verdicts)
        self._branches = workspace.bindings.folders
        self._default = same_work.default_branch(self.project)
        self._changed_between = cache(self._diff)

    @cached_property
    def _refs(self) -> dict[str, str]:
        return refs.commits(self.project.git)

    def _commits_of(self, branch: str | None) -> list[str]:
        names = refs.both(branch) if branch else ()
        return list(dict.fromkeys(self._refs[name] for name in names if name in self._refs))

    def _targets(self, parent: str) -> dict[str, str]:
        """Return the commits that a branch may be merged into, each with its `into`."""
        of_parent = dict.fromkeys(self._commits_of(self._branches.get(parent)), parent)
        of_default = dict.fromkeys(self._commits_of(self._default), "")
        return of_default | {tip: parent for tip in of_parent if tip not in of_default}

    def reopen_if_alive(self, context: Context) -> None:
        """Reopen the checked-out branch's context if the branch is back, or has new work."""
        end, head = finished.ending(context.record()), self.project.head
        if not end or not head or not self.project.branch:
            return
        if end.why in (MERGED, ONGOING) and head != end.tip:
            if merges.is_ancestor(self.project.git, head, end.tip):
                return
            targets = self._targets(end.into)
            found = [merges.compare(self.project.git, head, t, roughly=False) for t in targets]
            if found and all(f.paths and not f.landing for f in found):
                life.reopen(self.workspace, context)
        elif end.why == DELETED:
            life.reopen(self.workspace, context)

    def reconsider(self, folder: str) -> None:
        """Look again at merged work, after a reset or a revert that touched its merge."""
        context = Context(self.workspace.folder / folder)
        end = finished.ending(context.record())
        if not end or not end.tip.isalnum():
            return
        targets = self._targets(end.into)
        found = [landings.find(self.project, context, end.tip, t, roughly=True) for t in targets]
        landing = next((f.landing for f in found if f.landing), "")
        if landing and landing != end.landing:  # A rebase has rewritten the merge.
            changed = finished.changed(context.record())
            life.finish(self.workspace, context, end._replace(landing=landing), changed)
        elif found and found[0].paths and not landing:  # Without paths, its history is unknown.
            self.verdicts.pop(folder, None)
            tips.note(self.project.common_dir, folder, end.tip, found[0].paths)
            life.withdraw(self.workspace, context, end, has_branch=folder in self._branches)

    def settle(self, folder: str) -> None:
        """Finish a context if its time has come. One that can't be saved holds up no other."""
        if self._is_as_before(folder):
            return
        try:
            self._settle(folder)
        except Busy:
            raise
        except (CmError, Refused):
            self.verdicts.pop(folder, None)

    def _position(self, folder: str) -> list[str]:
        own, _ = tips.read(self.project.common_dir, folder)
        return [*self._commits_of(self._branches.get(folder)), own]

    def _is_as_before(self, folder: str) -> bool:
        if folder not in self.verdicts:
            return False
        last = _Verdict(*self.verdicts[folder])
        if last.commits != self._position(folder):
            return False
        targets = list(self._targets(last.parent))
        if last.is_merged or last.targets == targets:
            return True
        try:
            moves = [(old, new) for new in targets for old in last.targets[:1]]
            if not moves or not last.changed:
                return False
            if any(last.changed & self._changed_between(*move) for move in moves):
                return False
        except GitError:
            return False
        self.verdicts[folder] = tuple(last._replace(targets=targets))
        return True

    def _diff(self, old: str, new: str) -> set[str]:
        return set(map(standing.digest, merges.paths_between(self.project.git, old, new)))

    def _settle(self, folder: str) -> None:
        workspace = self.workspace
        context = Context(workspace.folder / folder).followed()
        record, branch = context.record(), workspace.bindings.branch_of(context)
        name = branch or record.one("branch")
        is_default = record.has(claims.DEFAULT) or name == self._default
        if not context.written or not name or is_default or context == workspace.default.context:
            if folder not in self._branches:
                tips.retire(self.project.common_dir, folder)
                self._forget(folder)
            return
        if branch and f"refs/heads/{branch}" not in self._refs:
            branch = None
        is_unbound = f"refs/heads/{name}" in self._refs and name not in workspace.bindings.branches
        if not branch and is_unbound and not workspace.bindings.events(name):
            return  # It may be the same branch, with its configuration lost.
        parent = lineage.parent_of(context)
        parent_folder = parent.folder.name if parent else ""
        targets = self._targets(parent_folder)
        found = self._look(context, folder, branch, name, targets)
        if not branch and not found.landing and (tip := finished.merged_tip(record)):
            found = self._earlier_part(context, tip, targets, found)
        last = _Verdict(*self.verdicts[folder]) if folder in self.verdicts else None
        was_gone = last is not None and last.was_gone
        is_news = not branch and not was_gone
        if found.landing:
            self._note_merge(context, found, branch, is_news=is_news)
        elif is_news:
            self._note_deletion(context, found.tip)
        is_merged = bool(found.landing) and not found.into
        verdict = _Verdict(
            commits=self._position(folder),
            parent=parent_folder,
            targets=list(targets),
            changed=found.changed,
            is_merged=is_merged,
            was_gone=not self._commits_of(self._branches.get(folder)),
        )
        self.verdicts[folder] = tuple(verdict)
        if not branch and (is_merged or not found.tip or self._is_old(folder)):
            self._forget(folder)

    def _is_gone(self, branch: str | None) -> bool:
        """Return whether a branch was deleted, here or on `origin`."""
        was_pushed = f"branch.{branch}.merge" in self.project.config
        return not branch or (was_pushed and f"refs/remotes/origin/{branch}" not in self._refs)

    def _earlier_part(
        self, context: Context, tip: str, targets: dict[str, str], whole: _Found
    ) -> _Found:
        """Return the merged part of a deleted branch whose later commits were abandoned."""
        for target, into in targets.items():
            if landing := landings.find(self.project, context, tip, target, roughly=True).landing:
                return _Found(tip, whole.changed, landing, into, is_partial=True)
        return whole

    def _look(
        self, context: Context, folder: str, branch: str | None, name: str, targets: dict[str, str]
    ) -> _Found:
        """Return what has become of a branch's own commits. With none, it is not merged."""
        git = self.project.git
        own, changed = tips.read(self.project.common_dir, folder)
        made = reflog.made_on(self.project, branch) if branch else []
        if not own and not made:
            return _Found("", set())
        own = own or made[-1]
        tip = self._refs[f"refs/heads/{branch}"] if branch else own
        remote = self._refs.get(f"refs/remotes/origin/{name}")
        if remote and remote != tip and merges.is_ancestor(git, tip, remote):
            tip = remote  # Someone has added to it.
        roughly = self._is_gone(branch)
        for target, into in targets.items():
            found = landings.find(self.project, context, tip, target, roughly=roughly)
            if not found.paths and own != tip:
                # The branch has caught up with the target, or was reset to it.
                found = landings.find(self.project, context, own, target, roughly=roughly)
            digests = set(map(standing.digest, found.paths))
            if found.landing:
                digests = digests or changed.union(
                    map(standing.digest, merges.changed_by(git, made))
                )
                return _Found(tip, digests, found.landing, into)
            changed |= digests
        if branch and not tips.read(self.project.common_dir, folder)[0]:
            tips.note(self.project.common_dir, folder, own, [])
        return _Found(tip, changed)

    def _note_merge(
        self, context: Context, found: _Found, branch: str | None, *, is_news: bool
    ) -> None:
        record = context.record()
        end = finished.ending(record)
        if finished.was_reopened_after(record, found.landing) and not is_news:
            return
        is_ongoing = end is not None and end.why == ONGOING
        lives_on = (is_ongoing or life.is_long_lived(record)) and not self._is_gone(branch)
        # Work that was merged into its parent may later reach the default branch.
        is_recorded = end and end.landing and (found.into or not end.into)
        if is_recorded and (lives_on or not is_ongoing):
            return
        if found.is_partial:
            why = DELETED
        elif end and end.why == CLOSED:
            why = CLOSED
        else:
            why = ONGOING if lives_on else MERGED
        ending = Ending(why, rows.moment(), found.tip, found.landing, found.into)
        life.finish(self.workspace, context, ending, found.changed)
        if why != ONGOING and not finished.over(record):
            self.workspace.remarks.append(f"{context.name} {_PASSES_ON}")

    def _note_deletion(self, context: Context, tip: str) -> None:
        record = context.record()
        # Someone who only looked at another clone's branch doesn't end it by tidying up.
        is_at_remote = f"refs/remotes/origin/{record.one('branch')}" in self._refs
        if finished.over(record) or (is_at_remote and record.one("clone") != self.project.clone_id):
            return
        life.finish(self.workspace, context, Ending(DELETED, rows.moment(), tip), set())
        self.workspace.remarks.append(f"{context.name} was deleted, so its context is finished")

    def _is_old(self, folder: str) -> bool:
        file = self.project.common_dir / layout.TIPS / folder
        return not file.exists() or time.time() - file.stat().st_mtime > _LATE_MERGE

    def _forget(self, folder: str) -> None:
        self.verdicts.pop(folder, None)
        with suppress(FileNotFoundError):
            (self.project.common_dir / layout.TIPS / folder).unlink()
