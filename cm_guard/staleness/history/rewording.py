"""Following a claim back through edits to its line, which don't make it a new claim."""

from collections.abc import Iterator
from functools import cache
from itertools import count

from cm_guard.base import files
from cm_guard.git.history import History
from cm_guard.source.file import mentions
from cm_guard.staleness.history.line_origin import Snapshot
from cm_guard.staleness.model import Claim


class Rewordings:
    def __init__(self, history: History) -> None:
        self._history = history
        self._edit = cache(self._read_edit)

    def before(self, claim: Claim, position: int) -> Iterator[Snapshot]:
        """Yield the commits that wrote earlier wordings of a line that came in at `position`."""
        pieces = [piece for piece in claim.text.split() if piece != "="]

        def stating(lines: set[str]) -> set[str]:
            return {line for line in lines if all(mentions(line, piece) for piece in pieces)}

        wordings = stating(self._edit(claim.note, position)[0])
        for older in count(position + 1):
            if not wordings or not (commit := self._history.at(older)):
                return
            removed, added = self._edit(claim.note, older)
            if not commit.parents or not wordings.isdisjoint(added):
                yield Snapshot(older, commit.id)
                wordings = (wordings - added) | stating(removed)

    def _read_edit(self, note: str, position: int) -> tuple[set[str], set[str]]:
        """Return the lines that a commit took out of a note, and those that it put in."""
        commit = self._history.at(position)
        change = commit and next(self._history.changes([commit]))[1].get(note)
        if not change:
            return set(), set()
        texts = map(files.lenient, self._history.objects.contents([change.old, change.new]))
        old, new = ({line.strip() for line in text.split("\n")} for text in texts)
        return old - new, new - old
