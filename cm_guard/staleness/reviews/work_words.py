"""Telling by their words that a commit did what an open item asks for."""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from cm_guard.source.paths import is_code, is_test
from cm_guard.staleness.reading import terms
from cm_guard.staleness.reviews.commit_terms import CommitTerms
from cm_guard.staleness.reviews.scope import Scope, listed

# How strong other evidence is. That of shared words is at most 1.
SURE, LIKELY, PLAUSIBLE = 2, 1.5, 0.8
# The share of an item's words, weighted by rarity, that one commit must have: in its message and
# paths, or else with its diff. Of the words of the item's title alone it needs more.
_ENOUGH, _ENOUGH_WITH_DIFF, _ENOUGH_OF_TITLE = 0.5, 0.65, 0.7
# How often that many words may be shared by chance.
_RARELY = 0.15
# Work is done soon after it is planned, or else it is found among the newest commits.
_REACH = 150
# Diffs are read for this many commits after an item, and for no more than the second in all.
_SOON, _MOST_DIFFS = 10, 40
# A commit that changes more files has everyone's words.
_MOST_PATHS = 40
_MOST_SUMMARIES = 30
# Only an item that has such a word is done by a fix or a refactoring.
_UPKEEP = (
    r"(?i)fix|bug|issue|error|fail|refactor|test|remov|clean|split|extract|migrat|修|重构|问题|测试"
)
_UPKEEP_COMMIT = r"(?i)\W*(?:(?:hot|bug)?fix|bug|error|refactor|docs|test|style|revert|修复|重构)"
_DOCUMENTS = r"(?i)\bdoc|readme|文档"


class Evidence(NamedTuple):
    strength: float
    position: int
    message: str
    path: str = ""


class _Work(NamedTuple):
    """A commit's words: in its subject, the points of its body, its paths and new files' names."""

    subject: set[str]
    points: list[set[str]]
    paths: set[str]
    added: dict[str, set[str]]
    main_file: str  # "" if it changes no code
    is_upkeep: bool


class WorkWords:
    """`wanted` has the terms of all open items."""

    def __init__(self, scope: Scope, wanted: set[str]) -> None:
        self._scope = scope
        self._wanted = wanted
        self._work = cache(self._read_work)
        self._diffs: dict[int, CommitTerms] = {}

    def evidence(self, text: str, heading: str, later: list[int]) -> Iterator[Evidence]:
        # What stands before a colon or a dash names the work, and the rest describes it.
        title = _words(re.split(r":\s|：| [-–—] |[(（]|\. |(?<=\S)\*\*", text)[0])
        wordings = [
            (_words(text), _ENOUGH),
            *([(title, _ENOUGH_OF_TITLE)] if len(title) > 1 else []),
        ]
        is_document = re.search(_DOCUMENTS, text)
        is_upkeep = is_document or re.search(_UPKEEP, f"{heading} {text}")
        for tried, position in enumerate(reversed(later), 1):
            if tried > _REACH and position > _REACH:
                continue
            work = self._work(position)
            if (work.main_file or is_document) and (is_upkeep or not work.is_upkeep):
                for words, enough in wordings:
                    found = self._matches(text, words, work, position, min(tried, _REACH))
                    yield from (each for each in found if each.strength >= enough)

    def _matches(
        self, text: str, words: set[str], work: _Work, position: int, tried: int
    ) -> Iterator[Evidence]:
        def about(shared: set[str], share: float, path: str = work.main_file) -> Evidence:
            names = {name for term, name in terms.spelled(text).items() if term in shared}
            message = f"this may be done: a later commit is about {listed(names)}"
            return Evidence(share, position, message, path)

        for path, name in work.added.items():
            if name <= words and (name == words or self._is_no_chance(name, tried)):
                yield Evidence(self._share(name, words), position, f"{path} was added since", path)
        # Paths only bear out what the subject has said.
        said = words & work.subject
        shared = said | (words & work.paths)
        if len(said) * 3 > len(shared) and self._is_no_chance(shared, tried):
            yield about(shared, self._share(shared, words))
        for point in work.points:
            if not words.isdisjoint(point) and self._is_no_chance(words & point, tried * 10):
                yield about(words & point, self._share(words & point, words) - 0.15)
        # A diff has many words by chance, so it only bears out what the subject and paths say.
        if tried <= _SOON and len(shared) > 1 and (diff := self._diff(position)):
            written = shared | (words & (diff.places["added line"] | diff.places["body"]))
            share = self._share(written, words) * diff.focus**0.5
            if share >= _ENOUGH_WITH_DIFF and len(shared) * 3 >= len(written):
                yield about(written, share - 0.1, diff.file_with(written) or work.main_file)

    def _share(self, shared: set[str], words: set[str]) -> float:
        weights = {word: -math.log(self._chance(word)) for word in words}
        return math.fsum(weights[word] for word in shared) / math.fsum(weights.values())

    def _is_no_chance(self, shared: set[str], tried: int) -> bool:
        """Among hundreds of commits, one has any two words."""
        # The pairs of characters in Chinese overlap, so each says less than a word.
        chances = (self._chance(word) ** (1 if word.isascii() else 0.6) for word in sorted(shared))
        return tried * math.prod(chances) < _RARELY

    def _chance(self, word: str) -> float:
        """Return how likely any commit is to have a word."""
        return min(0.5, (self._usual[word] + 3) / _REACH)

    @cached_property
    def _usual(self) -> Counter[str]:
        commits = (self._scope.history.at(position) for position in range(_REACH))
        return Counter(term for commit in commits if commit for term in terms.of(commit.subject))

    def _diff(self, position: int) -> CommitTerms | None:
        if position not in self._diffs and len(self._diffs) < _MOST_DIFFS:
            self._diffs[position] = CommitTerms(self._scope, position, self._wanted)
        return self._diffs.get(position)

    def _read_work(self, position: int) -> _Work:
        scope = self._scope
        changes = scope.changes(position)
        subject, *body = scope.message(position).split("\n")
        paths = [path for path in changes if path not in scope.branch.notes]
        code = sorted(filter(is_code, paths), key=is_test)
        new = (path for path in code if not changes[path].old and not is_test(path))
        names = {path: _words(posixpath.basename(path).partition(".")[0]) for path in new}
        points = [line for line in body if line.startswith(("* ", "- "))]
        return _Work(
            subject=_words(subject),
            points=[_words(point) for point in points[:_MOST_SUMMARIES]],
            paths=_words(" ".join(paths)) if len(paths) <= _MOST_PATHS else set(),
            added={path: name for path, name in names.items() if name},
            main_file=code[0] if code else "",
            is_upkeep=bool(re.match(_UPKEEP_COMMIT, subject)),
        )


def _words(text: str) -> set[str]:
    """Return the terms without whole names, whose words would otherwise count twice."""
    found = terms.of(text)
    return {term for term in found if not terms.is_name(term)} or found
