"""A note's references as the commit hook keeps them, to sift a change without reading the note."""

import pickle
from collections import defaultdict
from collections.abc import Iterable

from cm_guard.base.words import among, path_key
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code, path_words
from cm_guard.staleness import prefilter
from cm_guard.staleness.model import Claim, Reference

# Pickled references under each word of their code, under their path's word, and under the paths of
# their documents. Loading all of them would take longer than sifting does.
Table = dict[bytes, bytes]


def table_of(claims: Iterable[Claim]) -> Table:
    by_key: dict[bytes, list[Reference]] = defaultdict(list)
    for reference in dict.fromkeys(claim.reference for claim in claims):
        if not reference.ONLY_REVIEWS:
            paths = filter(None, [reference.path_word(), *reference.documents()])
            for key in prefilter.words_of(reference).union(map(path_key, paths)):
                by_key[key].append(reference)
    return {key: pickle.dumps(references) for key, references in by_key.items()}


def any_weakened(
    tables: list[Table], deleted: list[str], edits: list[tuple[str, bytes, bytes]]
) -> bool:
    """Return whether deleting these paths, or any of these edits, weakens a reference's match."""
    every_key: set[bytes] = set().union(*tables)
    keys = {path_key(word) for path in deleted for word in path_words(path)}
    versions = []
    for path, before, after in edits:
        if is_code(path) or path_key(path) in every_key:
            old, new = Source(path, before), Source(path, after)
            keys |= among(every_key, old.lines_missing_from(new).data) | {path_key(path)}
            versions.append((old, new))
    packed = {table[key] for table in tables for key in keys & table.keys()}
    references: list[Reference] = [found for data in packed for found in pickle.loads(data)]
    index = prefilter.Index({reference: reference.needs for reference in references})
    read = (pair for pair in versions if index.reads(pair[0].path))
    return bool(prefilter.weakened(index, deleted, read))
