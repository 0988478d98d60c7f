"""One line of a note, cut into the pieces that rules read."""

import re
from typing import NamedTuple

from cm_guard.notes.markdown import CODE_SPAN
from cm_guard.staleness.reading import tokens
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reading.tokens import Place, Token

_LONGEST = 5000
_IGNORED = r"\b[a-z]{2,9}://[^\s)`>]*|~~[^~]+~~|\[REDACTED\]"
_LINK_TARGET = r"\]\(<?(?:mdc:)?((?:[^()#>]|\(\w+\))+)[^()]*\)"


class Fragment(NamedTuple):
    """A code span, the prose around the spans, or a line of a fence."""

    text: str
    place: Place
    tokens: list[Token]


class Line:
    """A line without its URLs and struck-out text. `folder` is the note's, from the root."""

    def __init__(self, passage: Passage, folder: str) -> None:
        self.folder = folder
        self.heading = passage.heading
        self.fenced = passage.fenced
        self.tree_path = passage.tree_path
        self.globs = passage.globs
        self.text = "" if self.globs else re.sub(_IGNORED, " ", passage.text[:_LONGEST])
        # A fenced line has none of these three.
        self.spans: list[str] = []
        self.prose = ""
        self.links: list[str] = []
        self.fragments: list[Fragment] = []
        self.commands: list[Fragment] = []  # the fragments that could be command lines

        text = self.text
        if self.tree_path:
            self._add(text.partition(" # ")[2], Place.PROSE)
            # By itself the entry's name would stand for a namesake at the root.
            text = text.replace(self.tree_name, "", 1)
        if self.fenced:
            # A setting that is commented out is still one that can be set.
            text = re.sub(r"^# ?(?=[A-Z_]+=)", "", text)
            self._add(text, Place.FENCE, is_command=passage.shell)
            return
        self.spans = CODE_SPAN.findall(text)
        self.prose = CODE_SPAN.sub(" ` ", text)
        targets = re.findall(_LINK_TARGET, self.prose)
        self.links = [target.partition(' "')[0].strip() for target in targets]
        for span in self.spans:
            self._add(span.strip(), Place.SPAN, is_command=" " in span or span.startswith("--"))
        self._add(re.sub(_LINK_TARGET, " ", self.prose), Place.PROSE)

    @property
    def tree_name(self) -> str:
        """The name that the line itself shows in a drawn tree."""
        return self.tree_path.rstrip("/").rpartition("/")[2]

    def _add(self, text: str, place: Place, *, is_command: bool = False) -> None:
        self.fragments.append(Fragment(text, place, list(tokens.of(text, place))))
        if is_command:
            self.commands.append(self.fragments[-1])
