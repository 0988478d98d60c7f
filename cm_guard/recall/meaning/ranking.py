"""Ranking by meaning: each word of a task stands for the code's words that are nearest to it.

So 退款 and "reimburse" both search the index for `refund`. One vector for each file found half as
many right files, because it blurs all that the file does.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from statistics import fmean

import numpy as np

from cm_guard.recall.meaning import vocabulary
from cm_guard.recall.meaning.bert import Floats
from cm_guard.recall.meaning.model import Model
from cm_guard.recall.search import terms
from cm_guard.recall.search.index import Index

_STAND_INS = 20
# A word whose cosine with the task's is lower is no stand-in, however few are nearer.
_LEAST_COSINE = 0.4
# How much the whole task counts in choosing them. It picks the sense of a word that has several.
_CONTEXT = 0.7
# From the size of the code's vocabulary to the least mean cosine of a task's words with their
# nearest, interpolated. The more words there are, the nearer one of them is by chance.
_ON_TOPIC = {50: 0.35, 1000: 0.6, 5000: 0.63}
# How many chunks are taken for each stand-in.
_CHUNKS = 300
# With so many words sought, BM25 favours short chunks too much. So a score is multiplied by the
# chunk's length, padded so that the shortest don't vanish, to this power.
_PADDING, _LENGTH_POWER = 200, 0.3


def scores(db: Index, model: Model, task: str) -> dict[int, float]:
    """Return the ids of chunks with their scores: the sum of each word's best stand-in."""
    known = vocabulary.update(db, model)
    asked = terms.of_task(task)
    if not asked or len(known.words) < 2:
        return {}
    # What all words share would drown what tells them apart.
    middle = known.vectors.mean(axis=0)
    vectors = _unit(model.vectors([task, *asked]) - middle)
    # A row for the whole task and one for each of its words, and a column for each of the code's.
    cosines = vectors @ _unit(known.vectors - middle).T
    if _is_off_topic(dict(zip(asked, cosines[1:].max(axis=1), strict=True)), len(known.words)):
        return {}
    total = _summed(db, _stand_ins(known.words, cosines))
    leading = nlargest(3 * _CHUNKS, total, total.__getitem__)
    lengths = {row: len(db.chunk(row)[1].text) + _PADDING for row in leading}
    return {row: total[row] * length**_LENGTH_POWER for row, length in lengths.items()}


def _is_off_topic(nearest: dict[str, float], words: int) -> bool:
    """Tell from each word's best cosine whether the code lacks words for most of a task."""
    best: dict[str, float] = defaultdict(float)
    for word, cosine in nearest.items():
        # Of the two pairs that a Chinese character is in, one is seldom a word.
        for part in word if terms.is_unspaced(word) else [word]:
            best[part] = max(best[part], cosine)
    least = float(np.interp(words, list(_ON_TOPIC), list(_ON_TOPIC.values())))
    return fmean(best.values()) < least


def _summed(db: Index, stand_ins: Sequence[dict[str, float]]) -> dict[int, float]:
    wanted = {word for weights in stand_ins for word in weights}
    holders = {word: db.best([f'"{word}"'], _CHUNKS) for word in wanted}
    total: dict[int, float] = defaultdict(float)
    for weights in stand_ins:
        best: dict[int, float] = defaultdict(float)
        for word, weight in weights.items():
            for row, score in holders[word].items():
                best[row] = max(best[row], weight * score)
        for row, score in best.items():
            total[row] += score
    return total


def _stand_ins(words: Sequence[str], cosines: Floats) -> list[dict[str, float]]:
    """Return the nearest words to each word of the task, weighted by their lead over the rest."""
    whole, *each = cosines
    found = []
    for own in each:
        closeness = own + _CONTEXT * whole
        *nearest, next_best = np.argsort(-closeness)[: _STAND_INS + 1]
        nearest = [at for at in nearest if own[at] >= _LEAST_COSINE]
        leads = closeness - closeness[next_best]
        found.append({words[at]: float(leads[at]) for at in nearest})
    return found


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
