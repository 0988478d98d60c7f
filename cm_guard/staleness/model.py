"""What a rule is, and the values that pass between a rule and the rest of the check.

A rule is a subclass of `Reference`. Each instance is one thing that a note refers to.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from cm_guard.base.frozen import Frozen
from cm_guard.source.file import Source
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place

if TYPE_CHECKING:
    from dataclasses import KW_ONLY


class Match(IntEnum):
    """How well one file bears out a reference. Only the order matters outside a rule.

    The names fit a symbol. Most rules need only the first and the last, and a rule that gives the
    others a meaning of its own names them itself.
    """

    ABSENT = 0
    MENTIONED = 1  # only in a string
    USED = 2
    DEFINED = 3

    __hash__ = int.__hash__  # An enum's own is slow, and every reference's hash takes one.


class Found(NamedTuple):
    """The best match in a whole tree, and a file that gives it."""

    match: Match = Match.ABSENT
    path: str = ""


class Mention(NamedTuple):
    """A reference, with the `text` that findings quote and the `place` where its line has it."""

    text: str
    place: Place
    reference: "Reference"


class Claim(NamedTuple):
    """A mention on one line of one note."""

    note: str
    line: int
    text: str
    place: Place
    reference: "Reference"


class Breakage(NamedTuple):
    """One way to go stale. `id` and `remedy` stand in the manual, and `id` in reports.

    `verb` completes the warning before a commit: "this removes `pay.py`".
    """

    id: str
    verb: str
    remedy: str


class Verdict(NamedTuple):
    """`--fix` may put `rewrite` for the claim's text, or for the value in it that it `replaces`."""

    breakage: Breakage
    message: str
    level: Literal["error", "review"] = "error"
    rewrite: str = ""
    new_path: str = ""  # where a file went
    replaces: str = ""


SOON = 10
POSSIBLY_CHANGED = Breakage("possibly-changed", "changes", "Edit the line, or `cm ack` it.")


class Loss(NamedTuple):
    """What a rule is told of a claim that matched better when it was written than it does now."""

    line: str  # the note's line
    held: Match  # the best match then
    now: Match  # the best match now, in any file
    path: str  # the file in which a commit weakened the match
    before: Source  # that file before the commit,
    after: Source  # after it,
    current: Source  # and now; a missing file is empty
    held_in: set[str]  # every file that gave the match `held`
    files: Container[str]  # every path that there is now
    added: list[str]  # the paths that the commit added
    edits: Callable[[], Iterator[tuple[Source, Source]]]  # the code that it wrote: before, after
    renamed: Callable[[], tuple[str, bool]]  # the deleted file's path now, and whether that is sure
    namesake: Found  # the best match now for `Reference.namesake`


class Reference(Frozen, ABC):
    """A rule writes `BREAKAGES`, `read`, `verdict`, and `match_code` or `match_path`.

    A reference has held if some file gave it the match that it `needs`, or a better one.
    """

    BREAKAGES: ClassVar[tuple[Breakage, ...]]
    # Such a rule's reviews last, under its own ids, and no hook watches its references.
    ONLY_REVIEWS: ClassVar[bool] = False
    # While a match this good is left, the loss of a better one counts only for `SOON` commits.
    FAIR: ClassVar[Match] = Match.DEFINED

    name: str
    _: "KW_ONLY"
    needs: Match = Match.DEFINED

    @classmethod
    @abstractmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterable[Mention]:
        """Yield what a line refers to. `earlier` is what the rules above this one found in it."""

    @abstractmethod
    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        """Say what is wrong with the line, or return None if it is still true."""

    def match_code(self, source: Source, wanted: Match) -> Match:
        """Judge a file's content. To save time, a match below `wanted` may be given as ABSENT."""
        return Match.ABSENT

    def words(self) -> set[str]:
        """Return names of which any line of code that matches has one, in the same case.

        `match_code` is asked only of files with a name's longest word: `orders` for `/api/orders`.
        """
        return {self.name}

    def match_path(self, path: str) -> Match:
        """Judge a file by its path. This is asked only of paths that have the `path_word`."""
        return Match.ABSENT

    def path_word(self) -> str:
        """Return the one of its `path_words` that any matching path has, or "" if none matches."""
        return ""

    def documents(self) -> tuple[str, ...]:
        """Return the paths of files that `match_code` is asked of, although they are no code."""
        return ()

    def only_in_manifests(self, wanted: Match) -> bool:
        """Tell whether no other file need be read. In manifests, `words` match in any case."""
        return False

    def could_be_lost(self, removed: Source, rest: Source, wanted: Match) -> bool:
        """Tell quickly whether removing these lines can have cost a file a match of `wanted`."""
        return True

    def namesake(self, claim: Claim) -> "Reference | None":
        """Return a second reference whose match the verdict needs to know."""
        return None
