"""What every review asks first: which commits a line's author had not seen."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import islice

from cm_guard.git.log import Commit
from cm_guard.git.objects import Change
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.folders import Folders
from cm_guard.staleness.history.line_origin import unseen, when_written
from cm_guard.staleness.history.snapshot import NoteLine, Written
from cm_guard.staleness.model import Claim, Verdict

_EARLIER = (2, 10, 40)


class Scope:
    """With `new_only`, a line that is older than the new commits counts as written just before."""

    def __init__(self, branch: Branch, new_commits: int, *, new_only: bool) -> None:
        self.branch = branch
        self.history = branch.history
        self.new_commits = new_commits
        self.new_only = new_only
        self._unseen = cache(lambda written: unseen(self.history, written))
        self.message = cache(self._message)

    @cached_property
    def _written(self) -> dict[NoteLine, Written]:
        notes = self.branch.notes
        lines = ((path, n) for path, note in notes.items() for n in note.live_lines)
        return when_written(self.branch, lines, self.new_commits if self.new_only else None)

    def later(self, note: str, line: int) -> list[int]:
        """Return the positions of the commits that a line's author had not seen, newest first."""
        if not (written := self._written.get((note, line))):
            return list(range(self.new_commits))
        found: list[int] = self._unseen(written)
        return [n for n in found if n < self.new_commits] if self.new_only else found

    def standing(self, note: str, line: int) -> list[int]:
        """Return the `later` commits but for those that were taken back."""
        return [position for position in self.later(note, line) if position not in self._reverted]

    def seen(self, note: str, line: int) -> int:
        """Return the position of the code that a line was written about."""
        later = self.later(note, line)
        return later[-1] + 1 if later else 0

    def asks_about(self, claim: Claim) -> bool:
        """Tell whether to report a claim that never held. A context often names what is to come."""
        is_old = self.new_only and self.seen(claim.note, claim.line) >= self.new_commits
        return not is_old and self.branch.notes[claim.note].note.kind != "context"

    def views(self, note: str, line: int) -> list[int]:
        """Return where a list or a count may have been taken: at its line's date, or earlier.

        An edit to a line, or a squash, doesn't mean that anyone counted again.
        """
        seen = self.seen(note, line)
        is_exact = self.new_only or self.branch.notes[note].note.kind == "context"
        earlier = (n for back in _EARLIER if (n := seen + back) <= self.depth)
        return [n for n in (seen, *(() if is_exact else earlier)) if n and self.history.at(n)]

    @cached_property
    def depth(self) -> int:
        """How many commits bear on any line."""
        if self.new_only:
            return self.new_commits
        positions = (s.position for w in self._written.values() for s in w.snapshots)
        return max(positions, default=0) + _EARLIER[-1]

    @cached_property
    def folders(self) -> Folders:
        return Folders(self.history, self.depth)

    @cached_property
    def _reverted(self) -> set[int]:
        """The positions of the commits that were taken back, and of those that took them back."""
        found: set[int] = set()
        undone: set[str] = set()
        for position, commit in enumerate(islice(self.history, self.depth)):
            if commit.id in undone:
                found.add(position)
            elif names := re.findall(r"This reverts commit (\w+)", commit.message):
                undone.update(names)
                found.add(position)
        return found

    def commit(self, position: int) -> Commit:
        commit = self.history.at(position)
        assert commit
        return commit

    def changes(self, position: int) -> dict[str, Change]:
        return self.history.changes_of(self.commit(position))

    def _message(self, position: int) -> str:
        """Return what a commit says. A merge also says what a squash of its commits would."""
        commit = self.commit(position)
        return "\n".join(
            [commit.message, *(f"* {c.subject}" for c in self.history.merged_by(commit))]
        )

    def problem(
        self,
        line: NoteLine,
        text: str,
        verdict: Verdict,
        position: int,
        path: str = "",
        state: str = "",
    ) -> Problem:
        commit = self.commit(position)
        return Problem(*line, text, verdict, commit, position, path, state)

    def uncaused(self, claim: Claim, verdict: Verdict) -> Problem:
        """Return a problem that no commit is to blame for."""
        written = self.seen(claim.note, claim.line)
        return Problem(*claim[:2], claim.text, verdict, self.commit(0), written, is_caused=False)


def listed(names: Iterable[str], most: int = 4) -> str:
    """Return a few names in code spans, and how many more there are."""
    ordered = sorted(names)
    more = f" and {len(ordered) - most} more" if len(ordered) > most else ""
    return ", ".join(f"`{name}`" for name in ordered[:most]) + more
