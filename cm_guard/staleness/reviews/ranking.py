"""The lines on which a commit bears most, by the names and rare words that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cm_guard.notes import markdown
from cm_guard.source.paths import is_code, is_test
from cm_guard.staleness.findings import Problem, review
from cm_guard.staleness.parsed_note import ParsedNote
from cm_guard.staleness.reading import terms
from cm_guard.staleness.reviews.commit_terms import CommitTerms
from cm_guard.staleness.reviews.scope import Scope, listed

# The score from which a line is a review on the day of a commit, and from which that lasts.
_ENOUGH, _LASTING = 2.3, 2.6
# Each further line of a note must score this much more.
_STEP = 0.25
# The factor for a line that also has a number which the commit took out of the code.
_WITH_NUMBER = 1.4
_FEW_FILES = 2
_BEST_TERMS = 7
_BEST_LINES = 4


class _Ranked(NamedTuple):
    score: float
    line: int
    shared: list[str]  # the strongest term first


def doubts(scope: Scope, reach: dict[str, int]) -> Iterator[Problem]:
    """`reach` says for each note how many of the newest commits count."""
    notes = [_Lines(scope.branch.notes[path]) for path, count in reach.items() if count]
    wanted = {term for lines in notes for term in lines.with_term}
    older: list[tuple[set[str], Problem]] = []
    for position in range(max(reach.values(), default=0)):
        commit = CommitTerms(scope, position, wanted)
        for lines in (lines for lines in notes if position < reach[lines.path]):
            for place, ranked in enumerate(lines.ranked(commit)[:_BEST_LINES]):
                gone = commit.gone.intersection(ranked.shared, commit.said)
                is_unseen = position < scope.seen(lines.path, ranked.line)
                if position < scope.new_commits and ranked.score >= lines.enough + place * _STEP:
                    yield lines.problem(scope, position, commit, ranked)
                elif gone and is_unseen and lines.may_last(ranked):
                    older.append((gone, lines.problem(scope, position, commit, ranked)))
    # A doubt outlives the window if a word of the line and the message has all but left the code.
    rare = _rare(scope, {term for gone, _ in older for term in gone})
    yield from (problem for gone, problem in older if not gone.isdisjoint(rare))


def _rare(scope: Scope, wanted: set[str]) -> set[str]:
    """Return the terms that hardly any file has now."""
    files: Counter[str] = Counter()
    blobs = (
        blob for path, blob in scope.history.files.items() if is_code(path) and not is_test(path)
    )
    for data in scope.history.objects.contents(blob for blob in blobs if wanted):
        text = terms.searchable(data or b"")
        files.update(term for term in wanted if terms.is_in(text, term))
        wanted = {term for term in wanted if files[term] <= _FEW_FILES}
    return wanted


class _Lines:
    """A note's lines by their terms."""

    def __init__(self, note: ParsedNote) -> None:
        self._note = note
        self.path = note.note.path
        # Most of a skill's words are about its task, and not about this code.
        self.enough = _ENOUGH + (1 if note.is_procedure else 0)
        self.with_term: dict[str, list[int]] = defaultdict(list)
        for line, own in note.terms.items():
            for term in own:
                self.with_term[term].append(line)

    def ranked(self, commit: CommitTerms) -> list[_Ranked]:
        """Return the lines that score enough, the best first."""
        shared: dict[int, list[tuple[float, str]]] = defaultdict(list)
        for term in self.with_term.keys() & commit.strengths.keys() if commit.by_file else ():
            lines = self.with_term[term]
            weight = commit.strengths[term] / len(lines) ** 0.3
            if terms.is_name(term) or not term.isascii():
                weight *= 1.3
            for line in lines:
                shared[line].append((weight, term))
        found = []
        for line, weights in shared.items():
            best = sorted(weights, reverse=True)[:_BEST_TERMS]
            score = math.fsum(weight for weight, _ in best) * commit.focus
            if score * _WITH_NUMBER < _ENOUGH:
                continue
            entry = markdown.list_entry(self._note.quote(line))
            if not commit.numbers_removed.isdisjoint(terms.numbers(entry.text)):
                score *= _WITH_NUMBER
            if (score := score * self._discount(line)) >= _ENOUGH:
                found.append(_Ranked(score, line, [term for _, term in best]))
        return sorted(found, reverse=True)

    def may_last(self, ranked: _Ranked) -> bool:
        return ranked.score >= _LASTING and not self._note.is_procedure

    def _discount(self, line: int) -> float:
        """A long line shares more by chance. Samples and headings claim little."""
        passage = self._note.passage(line)
        is_minor = (passage.fenced and not passage.tree_path) or passage.text.startswith("#")
        length: float = max(len(self._note.terms[line]) / 6, 1) ** 0.1
        return (0.6 if is_minor else 1) / length

    def problem(self, scope: Scope, position: int, commit: CommitTerms, ranked: _Ranked) -> Problem:
        spelled = terms.spelled(self._note.quote(ranked.line))
        names = list(dict.fromkeys(spelled.get(term, term) for term in ranked.shared))[:3]
        file = commit.file_with(ranked.shared)
        message = f"{file} changed, in a commit about {listed(names)}"
        found = scope.problem(
            (self.path, ranked.line), "", review(message), position, file, commit.state
        )
        return found._replace(strength=ranked.score, by_words=True)
