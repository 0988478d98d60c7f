"""The terms of one commit, each with how strongly the commit is about it."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection

from cm_guard.base.words import words
from cm_guard.source.comparison import fingerprint
from cm_guard.source.file import Source
from cm_guard.source.manifests import is_configuration
from cm_guard.source.paths import is_code, is_sample, is_test
from cm_guard.staleness.reading import terms
from cm_guard.staleness.reviews.scope import Scope

# A term's strength is the sum for the places that have it. The figures were fitted to commits
# that changed a line of a note together with the code.
_WEIGHTS = {
    "subject": 1.0,
    "body": 0.3,
    "new or deleted file's name": 0.8,
    "folder": 0.2,
    "removed line": 0.3,
    "added line": 0.15,
    "lost": 0.6,  # The file no longer has it at all.
    "gained": 0.4,
}
_TINY = 22
_MOST_FILES = 60
_LARGEST_FILE = 200_000


class CommitTerms:
    """Only the `wanted` terms are weighed. `state` identifies the change, even after a rebase."""

    def __init__(self, scope: Scope, position: int, wanted: set[str]) -> None:
        self._wanted = wanted
        self.places: dict[str, set[str]] = {place: set() for place in _WEIGHTS}
        self.by_file: dict[str, set[str]] = {}
        self._all: set[str] = set()
        self._changed_names: set[bytes] = set()
        self.numbers_removed: set[str] = set()

        changes = scope.changes(position).values()
        moved = {c.old for c in changes if not c.new} & {c.new for c in changes if not c.old}
        code = [c for c in changes if is_code(c.path) and moved.isdisjoint([c.old, c.new])]
        code = [c for c in code if not is_test(c.path) and not is_sample(c.path)]
        for old, new in scope.branch.edits(sorted(code, key=lambda c: not c.old)[:_MOST_FILES]):
            if max(len(old.data), len(new.data)) < _LARGEST_FILE:
                self._read(old, new)
        subject, _, body = scope.message(position).partition("\n")
        self.places["subject"], self.places["body"] = terms.of(subject), terms.of(body)

        # A large commit shares words with any line, and in a tiny change of logic each word counts.
        self.focus: float = (1 + len(self._all) / 200) ** -0.2
        is_logic = not any(map(is_configuration, self.by_file))
        in_code = max(_TINY / max(len(self._all), 8), 1) if is_logic else 1
        self.said = self.places["subject"] | self.places["body"]
        self.gone = self.places["lost"] - self.places["added line"]
        self.state = fingerprint(b" ".join(sorted(self._changed_names)).decode(errors="replace"))
        self.strengths: Counter[str] = Counter()
        for place, found in self.places.items():
            weight = _WEIGHTS[place] * (1 if place in ("subject", "body") else in_code)
            self.strengths.update(dict.fromkeys(found & wanted, weight))

    def file_with(self, shared: Collection[str]) -> str:
        """Return the changed file that has most of these terms, or "" if no code changed."""
        files = self.by_file
        return max(
            sorted(files), key=lambda path: len(files[path].intersection(shared)), default=""
        )

    def _read(self, old: Source, new: Source) -> None:
        went, came = old.lines_missing_from(new), new.lines_missing_from(old)
        before, after = _names(went), _names(came)
        if before == after:
            return
        self.numbers_removed |= terms.numbers(went.text) - terms.numbers(came.text)
        self._changed_names |= before ^ after
        removed, added = _terms(before), _terms(after)
        self._all |= removed | added
        removed, added = removed & self._wanted, added & self._wanted
        folder, name = posixpath.split(new.path)
        found = {
            "removed line": removed,
            "added line": added,
            "lost": _not_in(new, removed - added),
            "folder": terms.of(posixpath.basename(folder)),
        }
        if not old.data or not new.data:
            found["new or deleted file's name"] = terms.of(name.partition(".")[0])
        if old.data:
            found["gained"] = _not_in(old, added - removed)
        for place, own in found.items():
            self.places[place] |= own
        self.by_file[new.path] = set().union(*found.values())


def _names(source: Source) -> set[bytes]:
    found = set(words(source.data))
    if not source.data.isascii():
        found.update(re.findall(rb"[\x80-\xff]+", source.data))
    return found


def _terms(names: set[bytes]) -> set[str]:
    texts = (name.decode(errors="replace") for name in names)
    return set().union(*(terms.of_name(t) if t.isascii() else terms.of(t) for t in texts))


def _not_in(source: Source, wanted: set[str]) -> set[str]:
    text = terms.searchable(source.data) if wanted else b""
    return {term for term in wanted if not terms.is_in(text, term)}
