"""A line that disagrees with the code as it is now, although no later commit changed that."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from cm_guard.source import manifests
from cm_guard.source.paths import is_code
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import search
from cm_guard.staleness.model import Breakage, Claim, Match, Verdict
from cm_guard.staleness.parsed_note import ParsedNote
from cm_guard.staleness.reading import purpose, tokens
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.reviews import dead_links
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.rules.path import Path
from cm_guard.staleness.rules.symbol import Symbol
from cm_guard.staleness.rules.value import OTHER_VALUE
from cm_guard.staleness.rules.version import Version

MISMATCH = Breakage("mismatch", "contradicts", "What the code has.")

# Such a line tells of another time, of what is to come, or of an example.
_NOT_NOW = r"""(?ix)
    \b(?: upgrad | migrat | bump | since | before | until | older | previous | legacy | future
        | plan | propos | option | example | e\.g | generat | creat | templat
        | (?:from|was|were|new|if|add|like|such\ as|not|never|will|would|could)\b )
    | → | -> | 升级 | 迁移 | 计划 | 可选 | 例如 | 示例 | 新建 | 创建
"""
_RANGE = r"(?i)[\dx]\+|\d/\d|>=|≥|\bor (?:later|newer|higher|above)|minimum|at least|以上"
_MADE_UP = (
    r"(?i)(?<![a-z])(?:my|your|foo|bar|new|some|x+|(?:file)?name|example|feature|module)"
    r"(?![a-z])|[*\[]"
)
# What stands before the name that an entry of a list, a table or a tree is about.
_ENTRY_MARKS = r"[\s│|├└─+-]\W*(?<!\*)|(?:\*|\d+\.) \W*`"
# In a list of which this share is there, the rest is meant to be there too.
_THERE, _FEWEST = 0.6, 3
_MOST_BEHIND = 6


def doubts(scope: Scope) -> Iterator[Problem]:
    notes = (note for note in scope.branch.notes.values() if not note.is_procedure)
    claims = [claim for note in notes for claim in _stated_as_fact(note)]
    asked = {claim.note for claim in claims if scope.asks_about(claim)}
    claims = [claim for claim in claims if claim.note in asked]
    for claim, message in (
        *_versions(scope, claims),
        *_files(scope, claims),
        *_names(scope, claims),
    ):
        if scope.asks_about(claim):
            yield scope.uncaused(claim, Verdict(MISMATCH, message, "review"))


def _stated_as_fact(note: ParsedNote) -> Iterator[Claim]:
    if purpose.is_plan(note.note) or purpose.is_record(note.note, note.document):
        return
    passages = (p for p in note.passages if p.line not in note.open_items)
    lines = {p.line for p in passages if not re.search(_NOT_NOW, f"{p.heading} {p.lead} {p.text}")}
    yield from (c for c in note.claims if c.line in lines and c.place is not Place.GUESS)


def _versions(scope: Scope, claims: list[Claim]) -> Iterator[tuple[Claim, str]]:
    """Yield each version that is older than any that the manifests give."""
    stated = {
        claim: claim.reference
        for claim in claims
        # "UUID v4" and "HTTP 2" name standards, whatever packages are called so.
        if isinstance(claim.reference, Version) and not claim.text.isupper()
        if not re.search(_RANGE, scope.branch.notes[claim.note].quote(claim.line))
    }
    found = search.best(scope.branch, dict.fromkeys(stated.values(), OTHER_VALUE))
    for claim, version in stated.items():
        if version in found and found[version].match == OTHER_VALUE:
            path = found[version].path
            now = min(manifests.versions(scope.branch.current(path), version.name), key=_numbers)
            # A version that is far behind is another package's, as in "Lucide React 0.5".
            stated_numbers, numbers = _numbers(version.number), _numbers(now)
            if stated_numbers < numbers and numbers[0] - stated_numbers[0] <= _MOST_BEHIND:
                yield claim, f"`{claim.text}`: {path} has {now}"


def _numbers(version: str) -> list[int]:
    return [int(part[:9]) for part in re.findall(r"\d+", version)]


def _files(scope: Scope, claims: list[Claim]) -> Iterator[tuple[Claim, str]]:
    """Yield each source file that its folder lacks, or that is listed among others that exist."""
    files = [c for c in claims if type(c.reference) is Path and tokens.is_file(c.text)]
    files = [c for c in files if c.text[0] != "." and not re.search(_MADE_UP, c.reference.name)]
    missing = set(dead_links.missing(scope, files))
    paths = scope.history.files if missing else {}
    folders, names = set(map(posixpath.dirname, paths)), set(map(posixpath.basename, paths))
    odd = set(_odd_entries(scope, files, missing))
    for claim in (claim for claim in files if claim in missing):
        folder, name = posixpath.split(claim.reference.name)
        is_source = is_code(name) and not manifests.is_configuration(name)
        is_placed = claim.place is Place.SPAN and folder and folder in folders
        if is_source and (is_placed or (claim in odd and name not in names)):
            yield claim, f"`{claim.text}` is not in the project"


def _names(scope: Scope, claims: list[Claim]) -> Iterator[tuple[Claim, str]]:
    """Yield each name that the code nowhere has, and that is listed among names that it has."""
    names = [c for c in claims if type(c.reference) is Symbol and c.place is Place.SPAN]
    names = [c for c in names if c.text == c.reference.name and tokens.distinctive(c.text)]
    names = [claim for own in _lists(scope, names) for claim in own]
    wanted = dict.fromkeys((claim.reference for claim in names), Match.MENTIONED)
    found = search.best(scope.branch, wanted, enough=wanted)
    for claim in _odd_entries(scope, names, {c for c in names if c.reference not in found}):
        yield claim, f"`{claim.text}` is not in the code, unlike the names beside it"


def _odd_entries(scope: Scope, claims: list[Claim], missing: set[Claim]) -> Iterator[Claim]:
    for own in _lists(scope, claims):
        if len(set(own) - missing) >= max(_FEWEST, _THERE * len(own)):
            yield from (claim for claim in own if claim in missing)


def _lists(scope: Scope, claims: list[Claim]) -> list[list[Claim]]:
    """Return the claims that open an entry, by section, where a section has several."""
    found: dict[tuple[str, tuple[str, ...]], list[Claim]] = defaultdict(list)
    for claim in claims:
        passage = scope.branch.notes[claim.note].passage(claim.line)
        before = tokens.around(passage.text, claim.text)[0]
        if claim.place is not Place.PROSE and re.fullmatch(_ENTRY_MARKS, before):
            found[claim.note, passage.headings].append(claim)
    return [own for own in found.values() if len(own) > _FEWEST]
