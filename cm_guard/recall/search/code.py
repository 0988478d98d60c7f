"""The definitions that a task is most likely about."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.recall import meaning
from cm_guard.recall.search import code_chunks, code_index, graph, terms
from cm_guard.recall.search.code_chunks import name_of
from cm_guard.recall.search.index import Chunk, Index
from cm_guard.source.paths import is_test

_CANDIDATES, _FILES, _SEEDS = 300, 40, 20
_SHOWN_LINES = 12
# What a task's own words weigh beside its meaning, unless it names a symbol.
_WORDS = 0.3
# The share of the best file's score that another needs, and how it grows with each rank.
_LEAST_SHARE, _STEP = 0.35, 0.045
# What a file's score is multiplied by: at most for nearness, for a definition that the task names,
# for each further definition that matches, and for being a test.
_NEAR, _NAMED, _FURTHER, _TESTS = 1.5, 1.5, 0.4, 0.7
# Meaning favours tests even more, since they say in plain words what their source does.
_TESTS_BY_MEANING = 0.5
_TEST_MARK = re.compile(r"^test[_-]|[._-](?:test|spec)s?$|Tests?$")


class Snippet(NamedTuple):
    path: str
    line: int
    name: str
    text: str


class _Scored(NamedTuple):
    score: float
    chunk: Chunk


def relevant(project: Project, task: str, cited: str, limit: int) -> list[Snippet]:
    """Return the best definition of each of the best files. `cited` is the context's text."""
    about_tests = re.search(r"(?i)\btest|测试", task.partition("\n")[0])

    def search(db: Index) -> list[Snippet]:
        seeds = _seeds(project, db.names(), f"{task}\n{cited}")
        weight = 1 if _symbols(task) else _WORDS
        by_meaning = meaning.scores(project, db, task)
        scores = _fused(_by_words(db, task), weight, by_meaning)
        tests_weight = _TESTS_BY_MEANING if by_meaning else _TESTS
        found = [(score, *db.chunk(row)) for row, score in scores]
        files = _by_file(found, task, 1 if about_tests else tests_weight)
        near = graph.nearness({p: _node(p, db.chunks_of(p)) for p in (*files, *seeds)}, seeds)
        final = {path: files[path].score * _NEAR ** near[path] for path in files}
        if not about_tests:
            _put_sources_first(final)
        return [_snippet(files[path].chunk) for path in _without_padding(final)[:limit]]

    return code_index.using(project, search)


def _without_padding(scores: dict[str, float]) -> list[str]:
    """Return the best files. The lower a file's rank, the nearer it must be to the best."""
    ranked = sorted(scores, key=lambda path: -scores[path])
    return [
        path
        for rank, path in enumerate(ranked)
        if scores[path] >= scores[ranked[0]] * min(_LEAST_SHARE + _STEP * rank, 1)
    ]


def _by_words(db: Index, task: str) -> dict[int, float]:
    """Return the chunks that hold the task's words. Of many words, one alone may be chance."""
    asked = terms.of_task(task)
    wanted = [term for term in db.terms(task, 10**6) if term.word in asked]
    scores = db.best([term.match for term in wanted], _CANDIDATES)
    if len(asked) <= 2:
        return scores
    evidence: Counter[int] = Counter()
    for term in wanted:
        holders = db.holders(term.match)
        evidence.update(holders)
        # A word counts double in a path or a name, and in Chinese, which is rare in code.
        evidence.update(db.holders(term.match, in_title=True) if term.word.isascii() else holders)
    return {row: score for row, score in scores.items() if evidence[row] > 1}


def _fused(
    by_words: dict[int, float], words_weight: float, by_meaning: dict[int, float]
) -> list[tuple[int, float]]:
    """Return the best chunks of both rankings."""
    total: dict[int, float] = defaultdict(float)
    for scores, weight in ((by_words, words_weight), (by_meaning, 1)):
        best = max(scores.values(), default=0)
        for row, score in scores.items():
            total[row] += weight * score / best if best else 0
    return sorted(total.items(), key=lambda pair: -pair[1])[:_CANDIDATES]


def _by_file(
    found: Sequence[tuple[float, str, Chunk]], task: str, tests_weight: float
) -> dict[str, _Scored]:
    """Return the best files, each with its score and its best chunk."""
    symbols = _symbols(task)
    chunks = defaultdict(list)
    for score, path, chunk in found:
        named = name_of(chunk).rpartition(".")[2] in symbols
        chunks[path].append(_Scored(score * (_NAMED if named else 1), chunk))
    scored = {}
    for path, own in chunks.items():
        own.sort(reverse=True)
        total = sum(score * _FURTHER**rank for rank, (score, _) in enumerate(own))
        if _is_test(path):
            total *= tests_weight
        scored[path] = _Scored(
            total, next((chunk for _, chunk in own if name_of(chunk)), own[0].chunk)
        )
    return {path: scored[path] for path in sorted(scored, key=lambda p: -scored[p].score)[:_FILES]}


def _is_test(path: str) -> bool:
    """A module such as `tests.rs` counts as a folder of that name does."""
    return is_test(path) or is_test(f"{PurePosixPath(path).stem}/")


def _put_sources_first(scores: dict[str, float]) -> None:
    """Lift the file that a test is named after to just above that test."""
    sources = [path for path in scores if not _is_test(path)]
    for test in filter(_is_test, scores):
        subject = _TEST_MARK.sub("", PurePosixPath(test).stem)
        if named := [path for path in sources if PurePosixPath(path).stem == subject]:
            best = max(named, key=scores.__getitem__)
            scores[best] = max(scores[best], scores[test] * 1.01)


def _symbols(task: str) -> set[str]:
    """Only what is spelled like code counts: "parse" in a sentence is a word."""
    words = re.findall(r"\w+[(`]?", task, re.ASCII)
    return {word.rstrip("(`") for word in words if re.search("[a-z][A-Z]|[_(`]", word)}


def _seeds(project: Project, known: Sequence[str], text: str) -> dict[str, float]:
    """Return the files that the work is at, each with how sure that is."""
    words = re.findall(r"[\w./-]+", text.replace("\\", "/"), re.ASCII)
    tails = tuple({"/" + word.strip("./") for word in words if "." in word.strip(".")})
    cited = (p for p in known if f"/{p}".endswith(tails) or ("/" in p and p in text))
    weights = worktree.touched(project) | dict.fromkeys(cited, 1.0)
    surest = sorted(weights.keys() & known, key=lambda path: (-weights[path], path))
    return {path: weights[path] for path in surest[:_SEEDS]}


def _node(path: str, chunks: Sequence[Chunk]) -> graph.Node:
    names = {name_of(chunk).rpartition(".")[2] for chunk in chunks} | {PurePosixPath(path).stem}
    return graph.Node("\n".join(chunk.text for chunk in chunks), names)


def _snippet(chunk: Chunk) -> Snippet:
    lines = [line.rstrip()[:160] for line in chunk.text.rstrip().split("\n")]
    name = name_of(chunk)
    # A long comment above a definition must not push the definition itself out.
    defines = re.compile(rf"(?!\s*(?:#|//|/?\*)).*\b{re.escape(name.rpartition('.')[2])}\b").match
    skip = max(0, next((at for at, line in enumerate(lines[:30]) if defines(line)), 0) - 2)
    shown = lines[skip : skip + _SHOWN_LINES]
    if len(lines) > skip + _SHOWN_LINES:
        shown.append("…")
    return Snippet(code_chunks.path_of(chunk), chunk.line + skip, name, "\n".join(shown))
