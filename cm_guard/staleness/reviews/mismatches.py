"""A line that disagrees with the code as it is now, although no later commit changed that."""

import re
from collections import defaultdict
from collections.abc import Iterator

from cm_guard.source import manifests
from cm_guard.source.paths import is_code
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import search
from cm_guard.staleness.model import Breakage, Claim, Verdict
from cm_guard.staleness.reading import tokens
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.reviews import dead_links
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.rules.link import Link
from cm_guard.staleness.rules.path import Path
from cm_guard.staleness.rules.value import OTHER_VALUE
from cm_guard.staleness.rules.version import Version

MISMATCH = Breakage("mismatch", "contradicts", "What the code has.")

# Such a line tells of another time, or of what is to come.
_NOT_NOW = (
    r"(?i)\b(?:upgrad|migrat|bump|since|before|until|from|older|previous|legacy|was|were|future"
    r"|planned|optional|new|if|e\.g|example|generated)|→|->|升级|迁移|计划|可选|例如"
)
_RANGE = r"(?i)[\dx]\+|\d/\d|>=|≥|\bor (?:later|newer|higher|above)|minimum|at least|以上"
_ENTRY_MARKS = r"[\s│|├└─+-]\W*(?<!\*)|\* \W*`"
# In a list of files of which this share are there, the others are meant to be there too.
_THERE, _FEWEST = 0.7, 3


def doubts(scope: Scope) -> Iterator[Problem]:
    notes = scope.branch.notes
    claims = [
        claim
        for claim in scope.branch.claims
        if isinstance(claim.reference, Version | Path) and claim.place is not Place.GUESS
        if not notes[claim.note].is_procedure and claim.line not in notes[claim.note].open_items
        if not re.search(_NOT_NOW, notes[claim.note].quote(claim.line))
    ]
    for claim, message in (*_versions(scope, claims), *_listed_files(scope, claims)):
        yield scope.uncaused(claim, Verdict(MISMATCH, message, "review"))


def _versions(scope: Scope, claims: list[Claim]) -> Iterator[tuple[Claim, str]]:
    """Yield each version that is older than any that the manifests give."""
    stated = {
        claim: claim.reference
        for claim in claims
        if isinstance(claim.reference, Version) and scope.asks_about(claim)
        # "UUID v4" and "HTTP 2" name standards, whatever packages are called so.
        if not claim.text.isupper()
        if not re.search(_RANGE, scope.branch.notes[claim.note].quote(claim.line))
    }
    found = search.best(scope.branch, dict.fromkeys(stated.values(), OTHER_VALUE))
    for claim, version in stated.items():
        if version in found and found[version].match == OTHER_VALUE:
            path = found[version].path
            now = min(manifests.versions(scope.branch.current(path), version.name), key=_numbers)
            if _numbers(version.number) < _numbers(now):
                yield claim, f"`{claim.text}`: {path} has {now}"


def _numbers(version: str) -> list[int]:
    return [int(part[:9]) for part in re.findall(r"\d+", version)]


def _listed_files(scope: Scope, claims: list[Claim]) -> Iterator[tuple[Claim, str]]:
    """Yield each source file that is missing from a list or a tree of files that are there."""
    lists: dict[tuple[str, tuple[str, ...]], list[Claim]] = defaultdict(list)
    for claim in claims:
        passage = scope.branch.notes[claim.note].passage(claim.line)
        before = passage.text.partition(claim.text)[0]
        is_entry = re.fullmatch(_ENTRY_MARKS, before) and claim.place is not Place.PROSE
        is_file = tokens.is_file(claim.text) and not isinstance(claim.reference, Link | Version)
        if is_entry and is_file and "*" not in claim.text:
            lists[claim.note, passage.headings].append(claim)
    asked = [own for own in lists.values() if any(map(scope.asks_about, own))]
    missing = set(dead_links.missing(scope, [claim for own in asked for claim in own]))
    names = {path.rpartition("/")[2] for path in scope.history.files} if missing else set()
    for own in asked:
        there = len(set(own) - missing)
        for claim in own if there >= max(_FEWEST, _THERE * len(own)) else ():
            is_source = is_code(claim.text) and not manifests.is_configuration(claim.text)
            is_elsewhere = claim.text in names or claim.text.startswith(".")
            if claim in missing and is_source and not is_elsewhere and scope.asks_about(claim):
                yield claim, f"`{claim.text}` is not in the project, unlike the files beside it"
