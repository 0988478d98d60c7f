"""Which context a clone has given to each of its branches.

Git's configuration holds that as `branch.NAME.cmcontext`. Git moves the entry with a renamed
branch and drops it with a deleted one. It also copies it, and keeps it when another branch takes
the name by force, so each entry says where in the branch's reflog it was made.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import rows
from cm_guard.git import quick, reflog, refs
from cm_guard.git.project import Project
from cm_guard.git.reflog import Event
from cm_guard.store import context as stored
from cm_guard.store.context import Context


class _Entry(NamedTuple):
    name: str  # the tag of the name that the branch had
    time: str  # of the last event in its reflog, or "" in an entry of format 1
    event: str  # a tag of that event
    folder: str

    @classmethod
    def parse(cls, value: str) -> "_Entry":
        if value.count(":") == len(cls._fields) - 1:
            return cls(*value.split(":"))
        branch, _, folder = value.partition(" ")
        return cls(quick.tag(branch), "", "", folder)

    def holds_for(self, branch: str, events: list[Event]) -> bool:
        """Return whether nothing but renames led from this entry's branch to that one."""
        name = self.name
        # A deletion drops the reflog, so one that still has this entry's event was never deleted.
        is_whole = self.event in map(_tag, events)
        for event in self.since(events):
            if event.verb == reflog.RESET or (event.verb == reflog.CREATED and is_whole):
                continue
            if event.verb != reflog.RENAMED or quick.tag(event.source) != name:
                return False
            if not is_whole and str(event.time) == self.time:
                return False  # The entry's event has not expired alone: this is another's reflog.
            name = quick.tag(event.target)
        return name == quick.tag(branch)

    def likelihood(self, events: list[Event]) -> tuple[bool, int]:
        """Rank entries that all hold, as two branches can have like events in one second.

        A later rename to an entry's name overwrote its branch. Else the winner has the longer past.
        """
        later = self.since(events)
        return all(quick.tag(event.target) != self.name for event in later), len(later)

    def since(self, events: list[Event]) -> list[Event]:
        """Return the events after this entry's. In format 1, that is the one that named it."""
        for place, event in reversed(list(enumerate(events))):
            gave_name = event.verb == reflog.CREATED or quick.tag(event.target) == self.name
            if _tag(event) == self.event or (gave_name and not self.time):
                return events[place + 1 :]
        start = int(self.time) if self.time.isdecimal() else 0
        return [event for event in events if event.time >= start]  # The event itself has expired.


def _tag(event: Event) -> str:
    return quick.tag(" ".join(map(str, event)))


class Bindings:
    def __init__(self, project: Project, folder: Path) -> None:
        self.project = project
        self.folder = folder
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        # What a clone that cm is not installed in would be given.
        self.assumed: dict[str, Context] = {}
        self._events: dict[str, list[Event]] = {}
        self._own: dict[str, _Entry | None] = {}
        for key, value in project.config_rows:
            is_ours = key.startswith("branch.") and key.endswith(".cmcontext")
            if is_ours and rows.is_folder_name((entry := _Entry.parse(value)).folder):
                self._entries[key[len("branch.") : -len(".cmcontext")]].append(entry)

    @property
    def branches(self) -> list[str]:
        return list(self._entries)

    @property
    def folders(self) -> dict[str, str]:
        """Each folder that an entry names, with its branch. No reflog is asked if that holds."""
        return {entry.folder: branch for branch, found in self._entries.items() for entry in found}

    def events(self, branch: str) -> list[Event]:
        if branch not in self._events:
            self._events[branch] = reflog.events(self.project, branch)
        return self._events[branch]

    def bound(self, branch: str) -> Context | None:
        if not (entry := self._own_entry(branch)):
            return self.assumed.get(branch)
        context = Context(self.folder / entry.folder)
        if not context.id and not context.exists and (safe := stored.safe_name(branch)) != branch:
            # `cm scan --history --fix` has taken the secret out of a format 1 folder's name.
            context = stored.called(self.folder, safe) or context
        return context.followed()

    def _own_entry(self, branch: str) -> _Entry | None:
        if branch not in self._own:
            self._own[branch] = self._find_own_entry(branch)
        return self._own[branch]

    def _find_own_entry(self, branch: str) -> _Entry | None:
        if not (entries := self._entries.get(branch, [])):
            return None
        if events := self.events(branch):
            holding = (entry for entry in entries if entry.holds_for(branch, events))
            entry = max(holding, key=lambda entry: entry.likelihood(events), default=None)
            later = entry.since(events) if entry and entry.time else []
            return None if any(self._starts_over(branch, event) for event in later) else entry
        if any(entry.event for entry in entries) and reflog.is_whole(self.project, branch):
            return None  # `git update-ref -d` took the event away, and left the entry.
        # With no reflog, an entry is the branch's that it names, or else the first's that has it.
        for entry in sorted(entries, key=lambda entry: entry.name == quick.tag(branch)):
            holders = [name for name, found in self._entries.items() if entry in found]
            if min(holders, key=lambda name: quick.tag(name) != entry.name) == branch:
                return entry
        return None

    def _starts_over(self, branch: str, event: Event) -> bool:
        """Return whether `git switch -C` or the like threw away all of a branch's own commits."""
        default = self.project.default_branch if event.verb == reflog.RESET else None
        if not default or default.endswith(f"/{branch}"):
            return False
        git = self.project.git
        had, has = (refs.own_commits(git, tip, default) for tip in (event.source, event.target))
        return bool(had) and not has

    def renames(self, branch: str) -> list[Event]:
        """Return the renames of a branch since it was bound."""
        entry = self._own_entry(branch)
        later = entry.since(self.events(branch)) if entry else []
        return [event for event in later if event.verb == reflog.RENAMED]

    def was_renamed(self, branch: str) -> bool:
        entry = self._own_entry(branch)
        return bool(entry and (entry.name != quick.tag(branch) or self.renames(branch)))

    def pushed_as(self, branch: str) -> tuple[str, int] | None:
        """Return another name under which `git push -u` has published a branch, and the second."""
        project = self.project
        name = project.config.get(f"branch.{branch}.merge", "").removeprefix("refs/heads/")
        if name in ("", branch) or not (push := reflog.first_push(project, name)):
            return None
        commit, time = push
        events = self.events(branch)
        # A branch that was made from the remote's, or after the push, only adds to that one's work.
        if not events or events[0].time > time or events[0].source.endswith(f"/{name}"):
            return None
        # A copy has its original's upstream and reflog, but did not make that one's push.
        if any(event.verb == reflog.COPIED and event.time >= time for event in events):
            return None
        is_default = (project.default_branch or "").endswith(f"/{name}")
        return (name, time) if commit in reflog.tips(project, branch) and not is_default else None

    def renamed_or_copied(self, last_tag: str | None) -> list[str]:
        """Return the branches that have been renamed or copied since they were bound.

        Only the one with `last_tag` is looked at for an undone rename or a push by another name.
        """
        return [
            name
            for name, entries in self._entries.items()
            if any(entry.name != quick.tag(name) for entry in entries)
            or (quick.tag(name) == last_tag and (self.renames(name) or self.pushed_as(name)))
        ]

    def branch_of(self, context: Context) -> str | None:
        entries = self._entries.items()
        naming = [name for name, found in entries for e in found if e.folder == context.folder.name]
        return next((name for name in naming if self.bound(name) == context), None)

    def bind(self, branch: str, context: Context | None) -> None:
        """Give a branch a context, or none."""
        key = f"branch.{branch}.cmcontext"
        self._own.clear()
        if not context:
            self.project.remember(key, None)
            self._entries.pop(branch, None)
            return
        last = self.events(branch)[-1:]
        time, event = (str(last[0].time), _tag(last[0])) if last else ("0", "")
        entry = _Entry(quick.tag(branch), time, event, context.folder.name)
        self.project.remember(key, ":".join(entry))
        self._entries[branch] = [entry]
