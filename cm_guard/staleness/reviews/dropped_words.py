"""Words of a line's prose whose last use left the code."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from cm_guard.base import identifiers
from cm_guard.base.words import words
from cm_guard.git.log import Commit
from cm_guard.notes.markdown import CODE_SPAN
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code, is_test
from cm_guard.staleness.findings import Problem, review
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.line_origin import NoteLine

# Long enough to stand for a behaviour.
_TELLING_WORD = r"(?a)\b(?:[A-Z]{3,}|[A-Za-z][a-z]{4,})\b"
_SAMPLE = 30


def doubts(branch: Branch, new_commits: int) -> Iterator[Problem]:
    lines: dict[str, set[NoteLine]] = defaultdict(set)
    for path, note in branch.notes.items():
        for passage in (passage for passage in note.passages if not passage.fenced):
            for word in re.findall(_TELLING_WORD, CODE_SPAN.sub(" ", passage.text)):
                lines[word.lower()].add((path, passage.line))
    dropped: list[tuple[str, Source, Commit, int]] = []
    for position, (commit, changes) in enumerate(branch.history.newest(new_commits)):
        for old, new in branch.edits(c for c in changes.values() if c.old and is_code(c.path)):
            dropped += ((word, old, commit, position) for word in _dropped(old, new, lines))
    if not dropped:
        return
    blobs = [blob for path, blob in branch.history.files.items() if is_code(path)]
    # A few files have most of the words, and most of the others stood only in a comment.
    rare = _absent(branch, {word for word, *_ in dropped}, blobs[:: len(blobs) // _SAMPLE + 1])
    dropped = [row for row in dropped if row[0] in rare and row[0] in row[1].code.lower()]
    gone = _absent(branch, {word for word, *_ in dropped}, blobs)
    for word, old, commit, position in dropped:
        if word in gone:
            verdict = review(f'"{word}" left the code with {old.path}')
            yield from (Problem(*line, word, verdict, commit, position) for line in lines[word])


def _dropped(old: Source, new: Source, wanted: Container[str]) -> set[str]:
    """Return the wanted words that a file had and now lacks, in any case or identifier."""
    parts = set(identifiers.parts(b" ".join(set(words(old.lines_missing_from(new).data))).decode()))
    # Tests and settings are full of sentences, in which only an acronym stands for a behaviour.
    if is_test(old.path) or old.language.name in ("settings", "markup", "braces"):
        parts = set(filter(str.isupper, parts))
    found = {word for word in map(str.lower, parts) if word in wanted}
    text = new.data.lower() if found else b""
    return {word for word in found if word.encode() not in text}


def _absent(branch: Branch, wanted: set[str], blobs: Iterable[str]) -> set[str]:
    for data in branch.history.objects.contents(blob for blob in blobs if wanted):
        text = (data or b"").lower()
        wanted = {word for word in wanted if word.encode() not in text}
    return wanted
