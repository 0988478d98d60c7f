"""Text that is copied from the code: a route, `/api/orders`, or a tag, `node:20.1`."""

import re
from collections.abc import Iterator

from cm_guard.source.file import Source
from cm_guard.source.paths import is_sample, is_test
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.rules.path import ON_DISK

CHANGED = Breakage("quote-changed", "changes", "The route or tag as the code has it now.")

_QUOTED = r"""(?ax)
    (?<![^\s`|]) (?:/[\w:{}-]+){2,9} (?![^\s`|?])           # /api/orders/:id
    | (?<![\w/-]) [a-z][\w/-]+ [:@] (?!\d+\.\d+\.\d+\.\d) v?\d+\.\d [\w.-]* \b  # golang:1.25-alpine
"""


class Quote(Reference):
    BREAKAGES = (CHANGED,)
    ONLY_REVIEWS = True

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        for text in re.findall(_QUOTED, line.text):
            if not re.match(ON_DISK, text):
                yield Mention(text, Place.FENCE if line.fenced else Place.SPAN, Quote(text))

    def path_word(self) -> str:
        return self.name.rpartition("/")[2] if self.name.startswith("/") else ""

    def match_path(self, path: str) -> Match:
        """Some frameworks serve a route from the file or folder of its name."""
        has_it = re.search(rf"{re.escape(self.name)}[/.]", f"/{path}") and not is_test(path)
        return Match.DEFINED if has_it else Match.ABSENT

    def match_code(self, source: Source, wanted: Match) -> Match:
        if not source.has(self.name) or is_test(source.path) or is_sample(source.path):
            return Match.ABSENT
        is_whole = re.search(rf"{re.escape(self.name)}(?![\w-])", source.code)
        return Match.DEFINED if is_whole else Match.ABSENT

    def could_be_lost(self, removed: Source, rest: Source, wanted: Match) -> bool:
        return removed.has(self.name)

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        # A route that is now put together from a prefix and an end is still served.
        if re.search(rf"/{re.escape(self.name.rpartition('/')[2])}[\"'`]", loss.current.text):
            return None
        return Verdict(CHANGED, f"`{claim.text}` is no longer in {loss.path}", "review")


RULE = Quote
