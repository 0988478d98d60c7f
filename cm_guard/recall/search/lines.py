"""Ranking the lines of the best chunks, since a line is what a reader wants back."""

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from cm_guard.recall.search import terms
from cm_guard.recall.search.index import TOKENIZER, Chunk, Term

# A line, a part of a long one that ends between words, or a line break.
_FRAGMENT = re.compile(r"[^\n]{1,240}(?:$|(?<=[ ,，。]))|[^\n]{240}|\n", re.MULTILINE)
_TITLE, _NEARBY = 1.1, 0.25
# So many lines are ranked, and for each line that is asked for as many more as a chunk may give.
_MOST_LINES, _MOST_OF_CHUNK = 100, 12


class Hit(NamedTuple):
    handle: str
    title: str
    line: int
    text: str


def best(
    chunks: Sequence[tuple[str, Chunk]], wanted: Sequence[Term], query: str, limit: int
) -> list[Hit]:
    """Return distinct lines, the best first. Of equals, the one from the earlier chunk wins."""
    # Each chunk's most promising line comes before any chunk's second.
    turns = zip_longest(*(_lines(*found, wanted) for found in chunks))
    every = [(n, hit) for turn in turns for n, hit in enumerate(turn) if hit]
    candidates = sorted(every[: _MOST_LINES + _MOST_OF_CHUNK * limit], key=lambda pair: pair[0])
    texts = [chunk.title for _, chunk in chunks] + [hit.text for _, hit in candidates]
    held = _terms_in(texts, wanted)
    in_titles, in_lines = held[: len(chunks)], held[len(chunks) :]
    in_chunks: list[set[Term]] = [set() for _ in chunks]
    for (number, _), own in zip(candidates, in_lines, strict=True):
        in_chunks[number] |= own

    scored = []
    phrase = query.strip(" \"'`").lower()
    for (number, hit), own in zip(candidates, in_lines, strict=True):
        title = in_titles[number]
        # BM25 for a text so short that a word occurs once or not at all.
        score = sum(term.weight for term in own - title) / (0.95 + len(hit.text) / 1600)
        score += sum(term.weight * (_TITLE + _NEARBY * (term in own)) for term in title)
        score += sum(term.weight * _NEARBY for term in in_chunks[number] - own - title)
        if own or title:
            exact = len(wanted) > 1 and phrase in hit.text.lower()
            scored.append((score * (1.3 if exact else 1), hit, bool(own)))
    return _varied(sorted(scored, key=lambda entry: -entry[0]))[:limit]


def _lines(handle: str, chunk: Chunk, wanted: Sequence[Term]) -> list[Hit]:
    """Return the lines that may hold a term, those with the most first, or else the first line."""
    starts = {term.word[:3]: term.weight for term in reversed(wanted)}
    found, line = [], chunk.line
    for fragment in _FRAGMENT.findall(chunk.text):
        line += fragment == "\n"
        if (text := fragment.strip()) and not (text[0] == "#" and chunk.title.endswith(text)):
            lowered = text.lower()
            promise = sum(weight for start, weight in starts.items() if start in lowered)
            found.append((-promise, line, text))
    chosen = [entry for entry in sorted(found)[:_MOST_OF_CHUNK] if entry[0]] or found[:1]
    chosen = chosen or [(0, chunk.line, chunk.text.strip()[:240])]
    return [Hit(handle, chunk.title, line, text) for _, line, text in chosen]


def _terms_in(texts: Sequence[str], wanted: Sequence[Term]) -> list[set[Term]]:
    """Ask SQLite which terms each text holds, so that word forms match as they do in the index."""
    held: list[set[Term]] = [set() for _ in texts]
    db = sqlite3.connect(":memory:")
    db.execute(f"CREATE VIRTUAL TABLE lines USING fts5(text, content='', {TOKENIZER})")
    rows = enumerate(f"{text} {terms.extra_words(text)}" for text in texts)
    db.executemany("INSERT INTO lines (rowid, text) VALUES (?, ?)", rows)
    for term in wanted:
        for (row,) in db.execute("SELECT rowid FROM lines(?)", (term.match,)):
            held[row].add(term)
    db.close()
    return held


def _varied(ranked: Sequence[tuple[float, Hit, bool]]) -> list[Hit]:
    """Drop repeats, and move back the lines that differ from a better one only in numbers."""
    kept: dict[str, tuple[float, Hit]] = {}
    alike: Counter[str] = Counter()
    shown = set()
    for score, hit, has_term in ranked:
        if hit.text not in kept and (has_term or (hit.handle, hit.title) not in shown):
            shape = re.sub(r"[0-9a-f]*[0-9][0-9a-f]*", "", hit.text)
            kept[hit.text] = score * 0.6 ** alike[shape], hit
            alike[shape] += 1
            shown.add((hit.handle, hit.title))
    return [hit for _, hit in sorted(kept.values(), key=lambda entry: -entry[0])]
