"""An open item that later commits did: its file or name appeared, or a commit is about it."""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cm_guard.notes import markdown
from cm_guard.source.paths import is_code, is_test
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import search
from cm_guard.staleness.model import Breakage, Claim, Found, Match, Reference, Verdict
from cm_guard.staleness.reading import terms
from cm_guard.staleness.reading.open_items import open_items
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.rules.path import Path
from cm_guard.staleness.rules.symbol import Symbol

DONE = Breakage("looks-done", "does", "Tick or drop the item, or say what is left of it.")

# The share of an item's words, weighted by rarity, that one commit must have.
_ENOUGH = 0.5
# How often so many words may be shared by chance.
_RARELY = 0.12
# Work is done soon after it is planned, or else it is found among the newest commits.
_REACH = 150
# A commit that changes more files has everyone's words.
_MOST_PATHS = 80
# Only an item that has such a word is done by a fix or a refactoring.
_UPKEEP = (
    r"(?i)fix|bug|issue|error|fail|refactor|test|remov|clean|split|extract|migrat|修|重构|问题|测试"
)
_VERSION = r"(?<![\d.])(\d+\.\d+\.\d+)(?![\d-]|\.\d)"
_RELEASE = (
    rf"(?i)(?:\b(?:release|version|prepare)\w*\b|发布|版本|^(?:\w+: )?)\W*(?:to )?v?{_VERSION}"
)
_CURRENT = (
    r"(?i)(?:(?:current|latest) (?:release|version)|\bis (?:now )?at\b|^\W*(?:status|version)"
    rf"|当前版本|最新版本).{{0,30}}?{_VERSION}"
)


class _Evidence(NamedTuple):
    strength: float
    position: int
    message: str
    path: str = ""


class _Work(NamedTuple):
    """A commit's terms: of each line that sums up some work, of its paths, and of its new files."""

    summaries: list[set[str]]
    paths: set[str]
    added: dict[str, set[str]]
    has_code: bool
    is_upkeep: bool


def doubts(scope: Scope) -> Iterator[Problem]:
    judge = _Judge(scope)
    for path, note in scope.branch.notes.items():
        if note.is_procedure:
            continue
        items = {item.line for item in open_items(note.passages, tracks_work=note.tracks_work)}
        for passage in note.passages:
            is_open = passage.line in items
            if not is_open and not re.search(_CURRENT, passage.text):
                continue
            later = scope.later(path, passage.line)
            found = list(judge.releases(passage, later, is_open=is_open))
            if is_open and later:
                claims = [claim for claim in note.claims if claim.line == passage.line]
                found += (*judge.appeared(claims, later), *judge.spoken_of(passage, later))
            if best := max(found, default=None):
                verdict = Verdict(DONE, best.message, "review")
                line = path, passage.line
                problem = scope.problem(line, "", verdict, best.position, path=best.path)
                yield problem._replace(strength=best.strength)


class _Judge:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.history = scope.history
        self._work = cache(self._read_work)
        self._usual = cache(self._count_terms)
        self._defined = cache(self._find_definitions)

    def releases(self, item: Passage, later: list[int], *, is_open: bool) -> Iterator[_Evidence]:
        """Yield the release of a version that was planned, or of one after the "current" one."""
        if not (stated := re.search(_VERSION if is_open else _CURRENT, item.text)):
            return
        own = _numbers(stated[1])
        for position in later:
            subject = self.scope.commit(position).subject
            if (release := re.search(_RELEASE, subject)) and "deps" not in subject:
                new = _numbers(release[1])
                if new == own if is_open else (own < new and new[0] - own[0] < 2):
                    yield _Evidence(2, position, f"version {release[1]} was released since")
                    return

    def appeared(self, claims: list[Claim], later: list[int]) -> Iterator[_Evidence]:
        """Yield each file or definition that the item names, and that came after it."""
        seen = later[-1] + 1
        for claim in claims:
            reference = claim.reference
            if isinstance(reference, Path) and claim.place is not Place.GUESS:
                paths = [p for p in self.history.files if reference.path_word() in p]
                paths = [p for p in paths if reference.match_path(p) >= reference.needs]
                if paths and not any(self.scope.folders.exists(path, seen) for path in paths):
                    position, path = max((self.scope.folders.came_or_went(p), p) for p in paths)
                    yield _Evidence(2, position, f"`{claim.text}` was added since", path)
            elif isinstance(reference, Symbol) and claim.place is Place.SPAN:
                path = self._defined(claim.note).get(reference, Found()).path
                if path and (position := self._defining(reference, path, seen)) in later:
                    message = f"`{claim.text}` was defined since, in {path}"
                    yield _Evidence(1.5, position, message, path)

    def _find_definitions(self, path: str) -> dict[Reference, Found]:
        note = self.scope.branch.notes[path]
        lines = {item.line for item in open_items(note.passages, tracks_work=note.tracks_work)}
        wanted = (c.reference for c in note.claims if c.line in lines and c.place is Place.SPAN)
        symbols: dict[Reference, Match] = {
            r: Match.DEFINED for r in wanted if isinstance(r, Symbol)
        }
        depth = max((self.scope.seen(path, line) for line in lines), default=0)
        changed = {file for _, changes in self.history.newest(depth) for file in changes}
        return search.best(self.scope.branch, symbols, only=changed)

    def _defining(self, symbol: Symbol, path: str, seen: int) -> int:
        """Return the position of the commit that brought a name, or -1 if that only moved."""
        commits = enumerate(changes for _, changes in self.history.newest(seen))
        for position, changes in reversed([(n, own) for n, own in commits if path in own]):
            for old, new in self.scope.branch.edits([changes[path]]):
                if symbol.name in old.text:
                    return -1
                if symbol.name in new.text:
                    others = (c for c in changes.values() if c.old and is_code(c.path))
                    moved = any(symbol.name in a.text for a, _ in self.scope.branch.edits(others))
                    return -1 if moved else position
        return -1

    def spoken_of(self, item: Passage, later: list[int]) -> Iterator[_Evidence]:
        """Yield the commits that close the item's number, or that have most of its rare words."""
        text = re.sub(r"\]\([^)]*\)|https?://\S+", " ", markdown.list_entry(item.text).text)
        numbers = set(re.findall(r"#(\d+)\b", text))
        # What stands before a colon or a dash names the work, and the rest describes it.
        title = re.split(r":\s|：| [-–—] |[(（]|\. ", text)[0]
        wordings = [words for words in map(_words, {text, title}) if words]
        about_documents = re.search(r"(?i)\bdoc|readme|文档", text)
        about_upkeep = about_documents or re.search(_UPKEEP, f"{item.heading} {text}")
        ordered = later[::-1]
        for tried, position in (
            *enumerate(ordered[:_REACH], 1),
            *((_REACH, p) for p in ordered[_REACH:][-_REACH:]),
        ):
            work = self._work(position)
            if not work.has_code and not about_documents:
                continue
            if numbers and (closed := numbers & _closed(self.scope.message(position))):
                yield _Evidence(1.8, position, f"#{min(closed)} was merged or closed since")
            if work.is_upkeep and not about_upkeep:
                continue
            for words in wordings:
                yield from self._matches(words, work, position, tried)

    def _matches(
        self, words: set[str], work: _Work, position: int, tried: int
    ) -> Iterator[_Evidence]:
        for path, name in work.added.items():
            share = self._share(name, words) if name <= words else 0
            if share >= _ENOUGH and (share == 1 or self._is_no_chance(name, tried)):
                yield _Evidence(share, position, f"{path} was added since", path)
        for number, summary in enumerate(work.summaries):
            if not (said := words & summary):
                continue
            shared = said | (words & work.paths) if number == 0 else said
            share = self._share(shared, words)
            if share >= _ENOUGH and self._is_no_chance(shared, tried if number == 0 else tried * 5):
                yield _Evidence(share, position, "a later commit is about this")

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
        return min(0.5, (self._usual()[word] + 3) / _REACH)

    def _count_terms(self) -> Counter[str]:
        commits = (self.history.at(position) for position in range(_REACH))
        return Counter(term for commit in commits if commit for term in terms.of(commit.subject))

    def _read_work(self, position: int) -> _Work:
        _, changes = next(self.history.changes([self.scope.commit(position)]))
        subject, *body = self.scope.message(position).split("\n")
        summaries = [subject, *(line for line in body if line.startswith(("* ", "- ")))]
        paths = [path for path in changes if path not in self.scope.branch.notes]
        code = [path for path in paths if is_code(path)]
        new = (path for path in code if not changes[path].old and not is_test(path))
        names = {path: _words(posixpath.basename(path).partition(".")[0]) for path in new}
        return _Work(
            summaries=[_words(line) for line in summaries],
            paths=_words(" ".join(paths)) if len(paths) <= _MOST_PATHS else set(),
            added={path: name for path, name in names.items() if name},
            has_code=bool(code),
            is_upkeep=bool(re.match(r"(?i)(?:fix|refactor|docs|test|style|revert)", subject)),
        )


def _words(text: str) -> set[str]:
    found = terms.of(text)
    return {term for term in found if not terms.is_name(term)} or found


def _closed(message: str) -> set[str]:
    closing = r"(?i)(?:\b(?:clos|fix|resolv|ref|implement)\w*:? |pull request |\()#(\d+)\b"
    return set(re.findall(closing, message))


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part[:9]) for part in version.split("."))
