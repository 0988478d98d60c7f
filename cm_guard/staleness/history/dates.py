"""The snapshots in which a claim must have held, for its loss to count."""

import re
from functools import cache

from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.line_origin import when_named, when_written
from cm_guard.staleness.history.past import Snapshots
from cm_guard.staleness.history.rewording import Rewordings
from cm_guard.staleness.history.snapshot import Snapshot, Written
from cm_guard.staleness.model import Claim
from cm_guard.staleness.parsed_note import line_ids
from cm_guard.staleness.reading.tokens import Place

# Work in progress is often written down before it is committed. It has this many commits to arrive.
GRACE = 50
# A squashed branch may have started this many commits before it landed.
_LOOK_BACK = (2, 3, 6, 12, 20)
_ASKS = r"(?i)\b(?:add|create|write|implement|build|introduce)\b|添加|新增|创建|新建|实现|编写"


class Dates:
    def __init__(self, branch: Branch, new_commits: int, base: str | None) -> None:
        self.branch = branch
        self._rewordings = Rewordings(branch)
        self.base = None
        if base and (commit := branch.history.commit(base)):
            self.base = Snapshot(max(new_commits, branch.history.fork(commit)), base)

    def written(self, note: str, line: int) -> Written:
        return self.branch.written[note, line]

    def snapshots(self, claims: list[Claim]) -> Snapshots:
        """Return each claim's snapshots, from when it entered its note."""
        found = self.of_lines(claims)
        for claim in (claim for claim in claims if claim.place is not Place.GUESS):
            if self.branch.history.pending:
                if claim not in found and any(self._rewordings.before(claim, 0)):
                    found[claim] = (Snapshot(1, self.branch.history.tip),)
                continue
            position = self.written(claim.note, claim.line).position
            first = max(self._rewordings.before(claim, position), default=None)
            if first and first.position:
                found[claim] = tuple(sorted({*found.get(claim, ()), first}))
        for claim, written in when_named(self.branch, claims).items():
            if earlier := self._of_line(
                written, self._has_grace(claim.note, claim.line), is_at_base=False
            ):
                found[claim] = tuple(sorted({*found.get(claim, ()), *earlier}))
        return found

    def of_lines(self, claims: list[Claim]) -> Snapshots:
        """Return the snapshots of each claim's line, as that is worded now."""
        history = self.branch.history
        if history.pending:
            # A line that goes in with the change was written in the knowledge of it.
            fresh = self._present(claims, None) - self._present(claims, history.tip)
            return {claim: (Snapshot(1, history.tip),) for claim in claims if claim not in fresh}
        dated = when_written(self.branch, {(claim.note, claim.line) for claim in claims})
        at_base = self._present(claims, self.base.commit) if self.base else set()
        of_line, has_grace = cache(self._of_line), cache(self._has_grace)
        found = {
            c: of_line(dated[c.note, c.line], has_grace(c.note, c.line), c in at_base)
            for c in claims
        }
        return {claim: own for claim, own in found.items() if own}

    def just_before(self, claims: list[Claim]) -> Snapshots:
        """Return some commits below each line, from which a squashed branch may have come."""

        @cache
        def below(position: int) -> tuple[Snapshot, ...]:
            older = ((position + back, history.at(position + back)) for back in _LOOK_BACK)
            return tuple(Snapshot(n, commit.id) for n, commit in older if commit)

        history, found = self.branch.history, {}
        for claim in claims:
            kind, written = (
                self.branch.notes[claim.note].note.kind,
                self.branch.written.get(claim[:2]),
            )
            if not written or claim.place is not Place.SPAN or kind == "context":
                continue
            # Reading old code for every line of a long history would take too long.
            is_cheap = kind == "handoff" or written.position < GRACE or not claim.reference.words()
            if is_cheap and (own := below(written.position)):
                found[claim] = own
        return found

    def _has_grace(self, path: str, line: int) -> bool:
        """What a to-do asks for may come and go again, and the to-do is then open as before."""
        note = self.branch.notes[path]
        if note.note.kind == "note":
            return False
        return not (line in note.open_items and re.search(_ASKS, note.quote(line)))

    def _of_line(self, written: Written, has_grace: bool, is_at_base: bool) -> tuple[Snapshot, ...]:
        found = set(written.snapshots)
        if has_grace:
            later = range(max(1, written.position - GRACE), written.position)
            found.update(Snapshot(n, c.id) for n in later if (c := self.branch.history.at(n)))
        if self.base and is_at_base:
            found.add(self.base)
        # What holds at the top has not been lost.
        return tuple(sorted(snapshot for snapshot in found if snapshot.position))

    def _present(self, claims: list[Claim], commit: str | None) -> set[Claim]:
        """Return the claims whose lines the notes have at a commit, or else at the top."""
        history, notes = self.branch.history, sorted({claim.note for claim in claims})
        names = (f"{commit}:{note}" if commit else history.files.get(note, "") for note in notes)
        ids = dict(zip(notes, map(line_ids, history.objects.contents(names)), strict=True))
        return {c for c in claims if self.branch.notes[c.note].line_id(c.line) in ids[c.note]}
