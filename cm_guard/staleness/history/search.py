"""Looking for many references in many files, reading each file once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import Any

from cm_guard.base import parallel
from cm_guard.base.words import words
from cm_guard.git.history import reader
from cm_guard.git.objects import Objects
from cm_guard.source import manifests
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code
from cm_guard.staleness import match
from cm_guard.staleness.model import FIRM, USED, Reference

Version = tuple[str, str]
"""A path and the id of its content."""

# Up to here, looking for each word is quicker than splitting a file into words.
_FEW = 12


class Index:
    """References by the words that a file must have to bear on them."""

    def __init__(self, references: Iterable[Reference]) -> None:
        self.by_path: dict[str, list[Reference]] = defaultdict(list)
        self.by_word: dict[bytes, list[Reference]] = defaultdict(list)
        self.declared: dict[bytes, list[Reference]] = defaultdict(list)
        for reference in references:
            if key := match.path_key(reference):
                self.by_path[key].append(reference)
            table = self.declared if reference.kind in match.DECLARED else self.by_word
            for word in match.spellings(reference):
                table[word.encode()].append(reference)

    def named(self, path: str) -> list[Reference]:
        keys = self.by_path.keys() & match.path_keys(path)
        return [reference for key in keys for reference in self.by_path[key]]

    def reads(self, path: str) -> bool:
        return bool(self.by_word or (self.declared and manifests.is_manifest(path))) and is_code(
            path
        )

    def mentioned(self, path: str, data: bytes) -> set[Reference]:
        found = _look_up(self.by_word, data)
        if self.declared and manifests.is_manifest(path):
            # Package names have no case, and some other declared names do.
            found |= _look_up(self.declared, data + b" " + data.lower())
        return found

    def drop(self, reference: Reference) -> None:
        for word in map(str.encode, match.spellings(reference)):
            for table in (self.by_word, self.declared):
                if reference in table.get(word, ()):
                    table[word].remove(reference)
                    if not table[word]:
                        del table[word]


def _look_up(table: dict[bytes, list[Reference]], data: bytes) -> set[Reference]:
    few = len(table) <= _FEW
    present = [word for word in table if word in data] if few else table.keys() & words(data)
    return {reference for word in present for reference in table[word]}


def search(
    objects: Objects, versions: Sequence[Version], above: dict[Reference, int]
) -> Iterator[tuple[int, Reference, int]]:
    """Yield the number of a version, a reference and its standing, where that is `above` the bar.

    The caller may raise a bar meanwhile. Reading stops when every bar is at the top.
    """
    index = Index(above)
    for reference, bar in above.items():
        # Only a dependency's imports lie outside the manifests.
        if reference.kind == "dependency" and bar < USED:
            for word in match.spellings(reference):
                index.by_word[word.encode()].append(reference)

    def report(n: int, reference: Reference, level: int) -> Iterator[tuple[int, Reference, int]]:
        if level > above[reference]:
            yield n, reference, level
            if above[reference] >= FIRM:
                index.drop(reference)

    for n, (path, _) in enumerate(versions if index.by_path else ()):
        for reference in index.named(path):
            if above[reference] < FIRM:
                yield from report(n, reference, match.of_path(reference, path))
    numbers, ahead = tee(n for n, (path, _) in enumerate(versions) if index.reads(path))
    for n, data in zip(numbers, objects.contents(versions[n][1] for n in ahead), strict=True):
        source = Source(versions[n][0], data or b"")
        for reference in index.mentioned(source.path, source.data):
            yield from report(n, reference, match.of_text(reference, source, above[reference]))


def best(
    objects: Objects, versions: Sequence[Version], above: dict[Reference, int]
) -> dict[Reference, tuple[int, str]]:
    """Return the best standing that beats each reference's bar, and a file that gives it."""
    bars, found = dict(above), {}
    for n, reference, level in search(objects, versions, bars):
        bars[reference] = level
        found[reference] = level, versions[n][0]
    return found


def divided(objects: Objects, work: Any, parts: Any, reads: int) -> list[Any]:
    if reads < 500:
        return [work(objects, parts)]

    def apart(share: Any) -> Any:
        with reader(objects.git) as own:
            return work(own, share)

    return list(parallel.each(apart, [parts[::2], parts[1::2]], lambda _: 10**6))
