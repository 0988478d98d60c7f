"""A note's references under their words, to sift a change without reading the note."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from cm_guard.base.words import among, path_key
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code, path_words

if TYPE_CHECKING:
    from cm_guard.staleness.model import Claim, Reference

# Pickled references under each word of their code, under their path's word, and under the paths of
# their documents. Loading all of them would take longer than sifting does.
Table = dict[bytes, bytes]
_Edit = tuple[Source, Source]


def table_of(claims: "Iterable[Claim]") -> Table:
    from cm_guard.staleness import prefilter

    by_key: dict[bytes, list[Reference]] = defaultdict(list)
    for reference in dict.fromkeys(claim.reference for claim in claims):
        if not reference.ONLY_REVIEWS:
            paths = filter(None, [reference.path_word(), *reference.documents()])
            for key in prefilter.words_of(reference).union(map(path_key, paths)):
                by_key[key].append(reference)
    return {key: pickle.dumps(references) for key, references in by_key.items()}


def keys_in(keys: set[bytes], paths: Iterable[str], edits: Iterable[_Edit]) -> set[bytes]:
    """Return the keys that these paths have, or the lines that these edits remove."""
    if not keys:
        return set()
    found = {path_key(word) for path in paths for word in path_words(path)}
    for old, new in edits:
        found.add(path_key(old.path))
        if is_code(old.path):
            found |= among(keys, old.lines_missing_from(new).data)
    return found & keys


def weakened(tables: Mapping[str, Table], deleted: list[str], edits: list[_Edit]) -> set[str]:
    """Return the notes that have a reference whose match these deletions or edits weaken."""
    if not (keys := keys_in(set().union(*tables.values()), deleted, edits)):
        return set()
    from cm_guard.staleness import prefilter

    notes_of: dict[Reference, set[str]] = defaultdict(set)
    for note, table in tables.items():
        for key in keys & table.keys():
            for reference in pickle.loads(table[key]):
                notes_of[reference].add(note)
    index = prefilter.Index({reference: reference.needs for reference in notes_of})
    read = (edit for edit in edits if index.reads(edit[0].path))
    return set().union(*(notes_of[lost] for lost in prefilter.weakened(index, deleted, read)))
