"""Following a claim back through edits to its line, which don't make it a new claim."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count

from cm_guard.base import files
from cm_guard.source.file import mentions
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.snapshot import Snapshot
from cm_guard.staleness.model import Claim


class Rewordings:
    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._history = branch.history
        self._uncommitted = cache(self._read_uncommitted)
        self._unread = enumerate(branch.history.newest(None))
        self._known_edits: dict[str, list[Snapshot]] = defaultdict(list)
        self._edit = cache(self._read_edit)

    def before(self, claim: Claim, position: int) -> Iterator[Snapshot]:
        """Yield the commits that wrote earlier wordings of a line that came in at `position`."""
        pieces = [piece for piece in claim.text.split() if piece != "="]

        def stating(lines: set[str]) -> set[str]:
            lines = {line for line in lines if pieces and pieces[0] in line}
            return {line for line in lines if all(mentions(line, piece) for piece in pieces)}

        removed, added = self._uncommitted(claim.note)
        if self._branch.notes[claim.note].raw_line(claim.line) in added:
            position = -1
        else:
            removed, _ = self._edit(claim.note, position)
        wordings = stating(removed)
        edits = self._edits_below(claim.note, position)
        while wordings and (edit := next(edits, None)):
            removed, added = self._edit(claim.note, edit.position)
            if not wordings.isdisjoint(added) or not self._history.at(edit.position + 1):
                yield edit
                wordings = (wordings - added) | stating(removed)

    def _edits_below(self, note: str, position: int) -> Iterator[Snapshot]:
        """Yield the older commits that changed a note, and last the root commit."""
        known = self._known_edits[note]
        for index in count():
            while index >= len(known):
                if not (step := next(self._unread, None)):
                    return
                at, (commit, changes) = step
                notes = self._branch.notes.keys()
                for path in notes & changes.keys() if commit.parents else notes:
                    self._known_edits[path].append(Snapshot(at, commit.id))
            if known[index].position > position:
                yield known[index]

    def _read_uncommitted(self, note: str) -> tuple[set[str], set[str]]:
        """Return the lines that the note's file lacks and has, beside its committed version."""
        committed = next(self._history.objects.contents([self._history.files.get(note, "")]))
        return _difference(files.lenient(committed), self._branch.notes[note].note.text)

    def _read_edit(self, note: str, position: int) -> tuple[set[str], set[str]]:
        """Return the lines that a commit took out of a note, and those that it put in."""
        commit = self._history.at(position)
        change = commit and self._history.changes_of(commit).get(note)
        if not change:
            return set(), set()
        old, new = map(files.lenient, self._history.objects.contents([change.old, change.new]))
        return _difference(old, new)


def _difference(*texts: str) -> tuple[set[str], set[str]]:
    old, new = ({line.strip() for line in files.without_bom(text).split("\n")} for text in texts)
    return old - new, new - old
