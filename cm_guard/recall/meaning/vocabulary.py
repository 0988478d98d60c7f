"""The words of the code, each with its vector."""

import io
import zipfile
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cm_guard.base import atomic, identifiers, progress
from cm_guard.recall.meaning.bert import Floats
from cm_guard.recall.meaning.model import Model
from cm_guard.recall.search.index import Chunk, Index

_MOST_WORDS = 20_000
_BATCH = 500


class Vocabulary(NamedTuple):
    words: list[str]
    vectors: Floats


def update(db: Index, model: Model) -> Vocabulary:
    """Give the new words their vectors, and forget the words that have gone."""
    file = db.folder / "words.npz"
    counts = Counter(chain.from_iterable(map(str.split, db.summaries(_words))))
    # A word in the body of only one file is mostly a hash, a typo or test data.
    wanted = [word for word, count in counts.most_common(_MOST_WORDS) if count > 1]
    known = _read(file, model.stamp)
    new = [word for word in wanted if word not in known]
    for start in progress.each("Learning the code's words", range(0, len(new), _BATCH)):
        batch = new[start : start + _BATCH]
        known.update(zip(batch, model.vectors(batch), strict=True))
    words = [word for word in wanted if word in known]
    vectors = np.array([known[word] for word in words], np.float16)
    if new:
        packed = io.BytesIO()
        np.savez(packed, model=model.stamp, words=" ".join(words), vectors=vectors)
        atomic.write(file, packed.getvalue(), mode=0o600, sync=False)
    return Vocabulary(words, vectors.astype(np.float32))


def _words(chunks: Sequence[Chunk]) -> str:
    """Return a file's distinct words. Those of its path and its names stand twice."""
    titles = _distinct(" ".join(chunk.title for chunk in chunks))
    texts = _distinct(" ".join(chunk.text for chunk in chunks))
    return " ".join([*sorted(titles | texts), *sorted(titles)])


def _distinct(text: str) -> set[str]:
    parts = set(identifiers.parts(text))
    return {part.lower() for part in parts if 2 < len(part) <= 20 and part.isalpha()}


def _read(file: Path, model: str) -> dict[str, Floats]:
    try:
        with np.load(file) as kept:
            if kept["model"] == model:
                return dict(zip(str(kept["words"]).split(), kept["vectors"], strict=True))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        pass  # It is only a cache.
    return {}
