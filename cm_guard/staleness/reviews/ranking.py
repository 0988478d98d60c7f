"""The lines on which a commit bears most, by the names and rare words that they share."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from cm_guard.base.words import words
from cm_guard.source.comparison import fingerprint
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code, is_test
from cm_guard.staleness.findings import Problem, review
from cm_guard.staleness.parsed_note import ParsedNote
from cm_guard.staleness.reading import terms
from cm_guard.staleness.reviews.scope import Scope, listed

# How strongly a commit has a term, by where it has it.
W = dict(subject=1.0, body=0.4, path=0.5, newpath=0.8, lost=1.0, gained=0.4, removed=0.4, added=0.2, name=1.3, enough=2.0, top=4)
# A line is scored by this many of its terms.
_BEST_TERMS = 4
# The commits whose messages show which words are usual in the project.
_BACKGROUND = 60
_MOST_FILES = 60


def doubts(scope: Scope, reach: dict[str, int]) -> Iterator[Problem]:
    """`reach` says for each note how many of the newest commits count."""
    notes = {path: _Lines(scope.branch.notes[path]) for path, count in reach.items() if count}
    said = cache(lambda n: terms.of(commit.subject) if (commit := scope.history.at(n)) else set())
    for position in range(max(reach.values(), default=0)):
        if not (change := _Change(scope, position)).in_code:
            continue
        usual = Counter(t for n in range(position + 1, position + _BACKGROUND) for t in said(n))
        for path, lines in notes.items():
            if position >= reach[path]:
                continue
            for score, line, shared in lines.ranked(change, usual):
                spelled = terms.spelled(scope.branch.notes[path].quote(line))
                names = {spelled.get(term, term) for term in shared}
                file = change.file_with(shared)
                problem = scope.problem(
                    (path, line),
                    "",
                    review(f"{file} changed, in a commit about {listed(names)}"),
                    position,
                    path=file,
                    state=change.state,
                )
                yield problem._replace(strength=score)


class _Change:
    """The terms of one commit, each with how strongly the commit is about it."""

    def __init__(self, scope: Scope, position: int) -> None:
        _, changes = next(scope.history.changes([scope.commit(position)]))
        code = [c for c in changes.values() if is_code(c.path) and not is_test(c.path)]
        self.in_code: dict[str, float] = {}
        self._by_file: dict[str, dict[str, float]] = {}
        self._lines: list[str] = []
        for old, new in scope.branch.edits(sorted(code, key=lambda c: not c.old)[:_MOST_FILES]):
            self._by_file[new.path] = found = self._read(old, new)
            for term, strength in found.items():
                self.in_code[term] = max(strength, self.in_code.get(term, 0))
        self.state = fingerprint("".join(sorted(self._lines)))
        subject, _, body = scope.message(position).partition("\n")
        self.in_message = dict.fromkeys(terms.of(body), W["body"])
        self.in_message |= dict.fromkeys(terms.of(subject), W["subject"])

    def _read(self, old: Source, new: Source) -> dict[str, float]:
        removed, added = old.lines_missing_from(new), new.lines_missing_from(old)
        before, after = _names(removed), _names(added)
        if before == after and fingerprint(removed.code) == fingerprint(added.code):
            return {}
        self._lines += (removed.text + "\n" + added.text).split()
        # Later entries are the stronger ones, and overwrite.
        found = dict.fromkeys(_terms(after - before), W["added"])
        found |= dict.fromkeys(_terms(before), W["removed"])
        found |= dict.fromkeys(terms.of(new.path.rpartition("/")[2]), W["path"] if old.data and new.data else W["newpath"])
        lost = _terms(before) - _terms(after)
        if lost:
            lost -= _terms(_names(new))
        found |= dict.fromkeys(lost, W["lost"])
        return found

    def strength(self, term: str) -> float:
        return self.in_code.get(term, 0) + self.in_message.get(term, 0)

    def file_with(self, shared: list[str]) -> str:
        files = self._by_file
        return max(files, key=lambda path: sum(files[path].get(term, 0) for term in shared))


def _names(source: Source) -> set[str]:
    found = {word.decode() for word in set(words(source.data))}
    if not source.data.isascii():
        found.update(re.findall(r"[^\x00-\x7f]+", source.text))
    return found


def _terms(names: set[str]) -> set[str]:
    found: set[str] = set()
    for name in names:
        found |= terms.of_name(name) if name.isascii() else terms.of(name)
    return found


class _Lines:
    """A note's lines by their terms."""

    def __init__(self, note: ParsedNote) -> None:
        self._with: dict[str, list[int]] = defaultdict(list)
        self._sizes: dict[int, int] = {}
        for passage in note.passages:
            own = terms.of(passage.text[:2000])
            self._sizes[passage.line] = len(own)
            for term in own:
                self._with[term].append(passage.line)

    def ranked(self, change: _Change, usual: Counter[str]) -> list[tuple[float, int, list[str]]]:
        """Return the best lines, each with its score and the terms that gave it."""
        shared: dict[int, list[tuple[float, str]]] = defaultdict(list)
        for term in self._with.keys() & (change.in_code.keys() | change.in_message.keys()):
            lines = self._with[term]
            weight = change.strength(term) / (len(lines) ** W.get("a", .3) * (1 + usual[term]) ** W.get("b", .3))
            if terms.is_name(term):
                weight *= W["name"]
            for line in lines:
                shared[line].append((weight, term))
        found = []
        for line, weights in shared.items():
            best = sorted(weights, reverse=True)[:_BEST_TERMS]
            score = sum(weight for weight, _ in best) / (max(self._sizes[line], 6) / 6) ** W.get("c", .15) / (1 + len(change.in_code) / 200) ** W.get("d", .1)
            if score >= W["enough"] and any(term in change.in_code for _, term in best):
                found.append((score, line, [term for _, term in best]))
        return sorted(found, reverse=True)[: int(W["top"])]
