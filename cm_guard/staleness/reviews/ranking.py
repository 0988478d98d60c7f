"""The lines on which a commit bears most, by the names and rare words that they share."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cm_guard.notes import markdown
from cm_guard.source.paths import is_code, is_test
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.model import POSSIBLY_CHANGED, Breakage, Verdict
from cm_guard.staleness.parsed_note import ParsedNote
from cm_guard.staleness.reading import terms
from cm_guard.staleness.reviews.commit_terms import CommitTerms
from cm_guard.staleness.reviews.scope import Scope, listed

RETIRED = Breakage("looks-removed", "removes", "What the code does now.")

# The score from which a line is a review on the day of a commit, and from which that lasts.
_ENOUGH, _LASTING = 2.3, 2.6
# Each further line of a note must score this much more.
_STEP = 0.25
# The factor for a line that also has a number which the commit took out of the code.
_WITH_NUMBER = 1.4
_FEW_FILES = 2
_BEST_TERMS = 7
_BEST_LINES = 4
# A line about something that was removed has this share of the words for it.
_SHARE = 0.7
# The most commits that are read for saying that they remove something.
_MOST_RETIRING = 15
_NO_BEHAVIOUR = r"(?i)(?:ci|docs?|tests?|style|build)\b|\w+\((?:ci|config|deps|docs|tests?)\)"
# The group is what goes.
_RETIRES = r"""(?ix)
    (?: \b(?:remov(?:e[sd]?|ing)|drop(?:s|ped)?|delet(?:e[sd]?|ing)|retires?|replac(?:e[sd]?|ing)
          |(?:migrate|switch)\ from|no\ longer)\b | 移除|去除|删除|去掉|废弃|废除 )
    ((?:(?!\ (?:with|to|from|in|and|for|when|after|on)\ )[^,;，；(\n])+)
"""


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
                is_news = (
                    position < scope.new_commits and ranked.score >= lines.enough + place * _STEP
                )
                gone = commit.gone.intersection(ranked.shared, commit.said)
                if is_news:
                    yield lines.problem(scope, position, commit, ranked, POSSIBLY_CHANGED)
                elif (
                    gone
                    and lines.may_last(ranked)
                    and position < scope.seen(lines.path, ranked.line)
                ):
                    older.append(
                        (gone, lines.problem(scope, position, commit, ranked, POSSIBLY_CHANGED))
                    )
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


def retired(scope: Scope) -> Iterator[Problem]:
    """Yield the lines about something that a commit says it removes, and takes out of a file."""
    said = {
        n: gone for n in range(scope.depth) if scope.history.at(n) and (gone := _gone(scope, n))
    }
    if not said:
        return
    notes = [_Lines(note) for note in scope.branch.notes.values() if not note.is_procedure]
    wanted = {term for lines in notes for term in lines.with_term}

    def likelihood(position: int) -> float:
        return max((lines.overlap(scope, position, said[position]) for lines in notes), default=0)

    likeliest = sorted(((likelihood(n), -n) for n in said), reverse=True)[:_MOST_RETIRING]
    for position in sorted(-n for overlap, n in likeliest if overlap):
        commit = CommitTerms(scope, position, wanted)
        gone = said[position] & commit.gone
        for lines in notes if gone else ():
            about = lines.having_most_of(said[position])
            for ranked in lines.ranked(commit):
                is_later = position in scope.later(lines.path, ranked.line)
                if is_later and ranked.line in about and not gone.isdisjoint(ranked.shared):
                    yield lines.problem(scope, position, commit, ranked, RETIRED)


def _gone(scope: Scope, position: int) -> set[str]:
    """Return the terms of what a commit says it removes. One ordinary word says too little."""
    subject = scope.commit(position).subject
    if re.match(_NO_BEHAVIOUR, subject):
        return set()
    phrase = " ".join(re.findall(_RETIRES, subject))
    found = terms.of(phrase) - terms.of("unused dead deprecated legacy obsolete redundant")
    return found if len(found) > 1 or re.search(r"\b[A-Z]{3,}\b", phrase) else set()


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

    def having_most_of(self, wanted: set[str]) -> dict[int, float]:
        """Return the lines that have a good share of these terms, with that share."""
        lines = {line for term in wanted for line in self.with_term.get(term, ())}
        shares = {line: len(self._note.terms[line] & wanted) / len(wanted) for line in lines}
        # Some pairs of characters straddle two Chinese words.
        enough = _SHARE if "".join(wanted).isascii() else _SHARE / 2
        return {line: share for line, share in shares.items() if share >= enough}

    def overlap(self, scope: Scope, position: int, wanted: set[str]) -> float:
        shares = self.having_most_of(wanted).items()
        return max((s for n, s in shares if position < scope.seen(self.path, n)), default=0)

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

    def problem(
        self, scope: Scope, position: int, commit: CommitTerms, ranked: _Ranked, breakage: Breakage
    ) -> Problem:
        spelled = terms.spelled(self._note.quote(ranked.line))
        names = list(dict.fromkeys(spelled.get(term, term) for term in ranked.shared))[:3]
        file = commit.file_with(ranked.shared)
        message = f"{file} changed, in a commit about {listed(names)}"
        if breakage == RETIRED:
            message = f"a commit about {listed(names)} removed something from {file}"
        verdict = Verdict(breakage, message, "review")
        found = scope.problem((self.path, ranked.line), "", verdict, position, file, commit.state)
        return found._replace(strength=ranked.score, by_words=True)
