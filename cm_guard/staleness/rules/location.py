"""Where a symbol lives, as a line says by naming it together with a path."""

import re
from collections.abc import Iterator

from cm_guard.source.file import Source
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.rules.path import Path
from cm_guard.staleness.rules.symbol import Symbol

MOVED = Breakage("symbol-moved", "moves", "The path in the message.")

_SAYS_WHERE = r"(?i)\b(?:defined|declared|lives?|located|implemented)\b|定义|位于"
_MOST_PATHS = 20


class Location(Reference):
    BREAKAGES = (MOVED,)

    paths: tuple[Path, ...]

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        stated = (m.reference for m in earlier if m.place is not Place.GUESS)
        names = dict.fromkeys(path.name for path in stated if isinstance(path, Path))
        paths = tuple(Path(name, line.folder) for name in names)[:_MOST_PATHS]
        for text, place, symbol in earlier:
            if paths and isinstance(symbol, Symbol):
                yield Mention(text, place, Location(symbol.name, paths))

    def match_code(self, source: Source, wanted: Match) -> Match:
        if self._is_about(source):
            return Symbol(self.name).match_code(source, wanted)
        return Match.ABSENT

    def could_be_lost(self, removed: Source, rest: Source, wanted: Match) -> bool:
        return self._is_about(removed) and removed.seems_to_define(self.name)

    def _is_about(self, source: Source) -> bool:
        return any(path.match_path(source.path) for path in self.paths)

    def namesake(self, claim: Claim) -> Reference:
        return Symbol(self.name)

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        # Other rules speak of a symbol or a file that is gone altogether.
        if loss.namesake.match < Match.DEFINED or loss.path not in loss.files:
            return None
        message = f"`{claim.text}` moved from {loss.path} to {loss.namesake.path}"
        may_mean_a_use = loss.now >= Match.USED and not re.search(_SAYS_WHERE, loss.line)
        return Verdict(MOVED, message, "review" if may_mean_a_use else "error")


RULE = Location
