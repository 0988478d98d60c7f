"""Ruling references out by their words, before any code is parsed.

A rule names the words that a matching line or path must have. Every step that reads files asks an
`Index` of those words, and the commit hook keeps the references under them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from stringzilla import contains  # type: ignore[import-not-found]

from cm_guard.base.words import words
from cm_guard.source.file import Source
from cm_guard.source.manifests import is_manifest
from cm_guard.source.paths import is_code, path_words
from cm_guard.staleness.model import Match, Reference

# Up to here, looking for each word is quicker than splitting a file into words.
_FEW_WORDS = 40


class Index:
    """References by their words, each with the weakest match that is still `wanted`."""

    def __init__(self, wanted: Mapping[Reference, Match]) -> None:
        self.wanted = dict(wanted)
        self._in_paths: dict[str, list[Reference]] = defaultdict(list)
        self._in_code: dict[bytes, list[Reference]] = defaultdict(list)
        self._in_manifests: dict[bytes, list[Reference]] = defaultdict(list)
        self._in_documents: dict[str, list[Reference]] = defaultdict(list)
        for reference, match in wanted.items():
            for path in reference.documents():
                self._in_documents[path].append(reference)
            if path_word := reference.path_word():
                self._in_paths[path_word].append(reference)
            for word in words_of(reference):
                self._in_manifests[word].append(reference)
                if not reference.only_in_manifests(match):
                    self._in_code[word].append(reference)
        # `words` splits only ASCII, so these are looked for one by one.
        self._not_ascii = [word for word in self._in_manifests if not word.isascii()]

    def drop(self, reference: Reference) -> None:
        del self.wanted[reference]
        for table in (self._in_code, self._in_manifests):
            for word in words_of(reference) & table.keys():
                table[word] = [other for other in table[word] if other is not reference]
                if not table[word]:
                    del table[word]

    def in_path(self, path: str) -> list[Reference]:
        keys = self._in_paths.keys() & path_words(path)
        return [found for key in keys for found in self._in_paths[key] if found in self.wanted]

    def reads(self, path: str) -> bool:
        """Tell whether a file's content can match any of the references."""
        if path in self._in_documents:
            return True
        return bool(self._in_code or (self._in_manifests and is_manifest(path))) and is_code(path)

    def may_be_in(self, source: Source) -> bool:
        """Rule a file out by a quick look, where the words are few enough for that."""
        is_few = len(self._in_manifests) <= _FEW_WORDS
        return not is_few or bool(self.in_text(source.path, source.data))

    def in_text(self, path: str, data: bytes) -> set[Reference]:
        if path in self._in_documents:
            return self.wanted.keys() & self._in_documents[path]
        table = self._in_code
        if is_manifest(path):
            # Package names have no case, and some other declared names do.
            table, data = self._in_manifests, data + b" " + data.lower()
        few = len(table) <= _FEW_WORDS
        present = {word for word in (table if few else self._not_ascii) if contains(data, word)}
        if not few:
            present |= table.keys() & words(data)
        return {reference for word in present for reference in table.get(word, ())}


def weakened(
    index: Index, deleted: Iterable[str], edits: Iterable[tuple[Source, Source]]
) -> dict[Reference, Match]:
    """Return the references whose match a change weakened, each with the best that it had."""
    had: dict[Reference, Match] = {}
    for path in deleted:
        for reference in index.in_path(path):
            if (match := reference.match_path(path)) >= had.get(reference, reference.needs):
                had[reference] = match
    for old, new in edits:
        if not index.may_be_in(old):
            continue
        removed = old.lines_missing_from(new)
        for reference in index.in_text(old.path, removed.data):
            if had.get(reference) == Match.DEFINED:
                continue
            wanted = Match(had[reference] + 1) if reference in had else reference.needs
            if reference.could_be_lost(removed, new, wanted):
                before = reference.match_code(old, wanted)
                if before >= wanted and reference.match_code(new, before) < before:
                    had[reference] = before
    return had


def words_of(reference: Reference) -> set[bytes]:
    return {_longest_word(name) or name.encode() for name in reference.words() if name}


@cache
def _longest_word(text: str) -> bytes:
    return max(words(text.encode()), key=len, default=b"")
