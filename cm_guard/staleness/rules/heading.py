"""The heading that a link points at: `[setup](docs/guide.md#first-steps)`."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from cm_guard.notes import markdown
from cm_guard.source.file import Source
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place

REMOVED = Breakage("heading-removed", "removes", "The heading that has that text now.")

_LINK = r"\]\((?:mdc:)?([^()#\s]+\.mdx?)#([^()\s]+)(?: \"[^\"]*\")?\)"


class Heading(Reference):
    BREAKAGES = (REMOVED,)

    files: tuple[str, ...]  # from the note's folder, and from the root

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        for file, anchor in re.findall(_LINK, line.prose):
            places = (posixpath.join(up, unquote(file).lstrip("/")) for up in (line.folder, ""))
            heading = Heading(unquote(anchor).lower(), tuple(map(posixpath.normpath, places)))
            yield Mention(f"{file}#{anchor}", Place.SPAN, heading)

    def documents(self) -> tuple[str, ...]:
        return self.files

    def words(self) -> set[str]:
        return set()

    def match_code(self, source: Source, wanted: Match) -> Match:
        lines = source.text.splitlines()
        headings = (markdown.heading_at(lines, n) for n in range(len(lines)))
        titles = (heading.title for heading in headings if heading)
        # Sites differ in what they make of punctuation, so only the letters are compared.
        is_heading = _letters(self.name) in map(_letters, titles)
        is_anchor = f'"{self.name}"' in source.text or f"{{#{self.name}}}" in source.text
        return Match.DEFINED if is_heading or is_anchor else Match.ABSENT

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        if loss.path not in loss.files:
            return None  # The link's own finding says that.
        return Verdict(REMOVED, f"{loss.path} no longer has the heading `#{self.name}`")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


RULE = Heading
