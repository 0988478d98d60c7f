"""A full-text index in SQLite. It is only a cache: whatever is wrong with it, it is made again."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cm_guard.base import atomic
from cm_guard.base.errors import CmError
from cm_guard.recall.search import terms

_ANOTHER_PYTHON = "install cm-guard with another Python"
try:
    import sqlite3
except ImportError:
    raise CmError("this Python has no SQLite, which searching needs", fix=_ANOTHER_PYTHON) from None

_Answer = TypeVar("_Answer")

TOKENIZER = "tokenize='porter unicode61'"
_VERSION = 2
_SCHEMA = f"""BEGIN;
CREATE TABLE sources (id INTEGER PRIMARY KEY, name BLOB UNIQUE, stamp TEXT, summary TEXT);
CREATE VIRTUAL TABLE chunks USING fts5(
    title, title_parts, text, text_parts, line UNINDEXED, {TOKENIZER});
PRAGMA user_version = {_VERSION}; COMMIT"""
_NOTHING = '""'
_BM25 = "bm25(chunks, 3, 3, 1, 1)"
# A chunk's id is its searchable's, followed by this many bits.
_BITS = 24
# Lasting ones get ids from here up, and so count as newer than any other.
_LASTING = 2**36


class Chunk(NamedTuple):
    title: str
    text: str
    line: int

    def as_row(self) -> "Row":
        title, text, line = self
        return title, terms.extra_words(title), text, terms.extra_words(text), line


class Searchable(NamedTuple):
    """A file or capture. It is read again if the index holds another `stamp`."""

    name: str
    stamp: str
    lasting: bool = False


# A chunk as the table holds it: its title and its text, each with its extra words, and its line.
Row = tuple[str, str, str, str, int]
# Gives the redacted rows of each of these searchables, in turn.
Reader = Callable[[list[str]], Iterable[Iterable[Row]]]


class Term(NamedTuple):
    """`match` is the word in FTS5's syntax, `chunks` how many hold it, `weight` its rarity."""

    word: str
    match: str
    chunks: int
    weight: float


def using(file: Path, work: Callable[["Index"], _Answer], *, patience: float = 300) -> _Answer:
    """Do work on an index, alone. If it is damaged, do it once more on an empty one."""
    lock = file.with_suffix(".lock")
    lock.touch(0o600)
    with atomic.Lock(lock, patience):
        try:
            return _attempt(file, work)
        # A damaged length makes SQLite ask for much memory, and a damaged name spoils its message.
        except (sqlite3.Error, MemoryError, UnicodeDecodeError):
            for damaged in file.parent.glob(f"{file.name}*"):
                damaged.unlink()
        try:
            return _attempt(file, work)
        except sqlite3.Error as error:
            if "fts5" in str(error):
                problem = "this Python's SQLite has no FTS5, which searching needs"
                raise CmError(problem, fix=_ANOTHER_PYTHON) from None
            raise CmError(f"{file} can't be written ({error})", fix="check the disk") from None


def _attempt(file: Path, work: Callable[["Index"], _Answer]) -> _Answer:
    os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
    os.utime(file)  # An index expires when it is not used.
    db = sqlite3.connect(file)
    try:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")
        if db.execute("PRAGMA user_version").fetchone()[0] != _VERSION:
            db.executescript(_SCHEMA)
        return work(Index(db, file.parent))
    finally:
        db.close()


class Index:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self.db = db
        self.folder = folder

    def update(self, listed: Sequence[Searchable], read: Reader, *, complete: bool = True) -> int:
        """Take in what changed, and count that. If the list is `complete`, forget all others."""
        wanted = {os.fsencode(item.name): item for item in listed}
        for key, name, stamp in self.db.execute("SELECT id, name, stamp FROM sources").fetchall():
            if name in wanted and wanted[name].stamp == stamp:
                del wanted[name]
            elif complete or name in wanted:
                self._drop(key)
        contents = read([item.name for item in wanted.values()])
        for count, (item, rows) in enumerate(zip(wanted.values(), contents, strict=True), 1):
            self._add(item, rows)
            if count % 500 == 0:
                self.db.commit()
        self.db.commit()
        return len(wanted)

    def names(self) -> list[str]:
        rows = self.db.execute("SELECT name FROM sources")
        return [os.fsdecode(_sound(row, bytes)[0]) for row in rows]

    def forget(self, names: Iterable[str]) -> None:
        """Drop these searchables, and leave no word of any dropped one in the file."""
        keys = dict(self.db.execute("SELECT name, id FROM sources"))
        for name in keys.keys() & map(os.fsencode, names):
            self._drop(keys[name])
        # FTS5 only marks a deleted row's words, until it rewrites the part that holds them.
        self.db.execute("INSERT INTO chunks (chunks) VALUES ('optimize')")
        self.db.commit()

    def _drop(self, key: int) -> None:
        span = key << _BITS, (key + 1) << _BITS
        self.db.execute("DELETE FROM chunks WHERE rowid >= ? AND rowid < ?", span)
        self.db.execute("DELETE FROM sources WHERE id = ?", (key,))

    def _add(self, item: Searchable, rows: Iterable[Row]) -> None:
        name, floor = os.fsencode(item.name), _LASTING if item.lasting else 0
        last = "SELECT max(id) FROM sources WHERE id BETWEEN ? AND ?"
        key = (self.db.execute(last, (floor, floor + _LASTING - 1)).fetchone()[0] or floor) + 1
        self.db.execute("INSERT INTO sources VALUES (?, ?, ?, NULL)", (key, name, item.stamp))
        self.db.executemany(
            "INSERT INTO chunks (rowid, title, title_parts, text, text_parts, line)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            ((number, *row) for number, row in enumerate(rows, key << _BITS)),
        )

    def terms(self, query: str, most: int) -> list[Term]:
        """Return the query's words that occur, rarest first. Counting stops at `most` chunks."""
        total = self.db.execute("SELECT count(*) FROM chunks_docsize").fetchone()[0]
        found = []
        for word in terms.of_query(query):
            # A word that occurs nowhere may be the start of one, as with a short commit id.
            matches = [f'"{word}"', f'"{word}"*'] if len(word) > 3 else [f'"{word}"']
            for match in matches:
                count = "SELECT count(*) FROM (SELECT 1 FROM chunks(?) LIMIT ?)"
                if held := self.db.execute(count, (match, most)).fetchone()[0]:
                    weight = math.log(1 + (total - held + 0.5) / (held + 0.5))
                    found.append(Term(word, match, held, weight))
                    break
        return sorted(found, key=lambda term: term.chunks)

    def best(self, matches: Sequence[str], limit: int) -> dict[int, float]:
        """Return the ids of the chunks that have any match, with their BM25, the best first."""
        query = f"SELECT rowid, -{_BM25} FROM chunks(?) ORDER BY 2 DESC, 1 DESC LIMIT ?"
        match = " OR ".join(matches) or _NOTHING
        rows = (_sound(row, int, float) for row in self.db.execute(query, (match, limit)))
        return {row[0]: row[1] for row in rows}

    def holders(self, match: str, *, in_title: bool = False) -> list[int]:
        """Return the ids of all the chunks that have a match."""
        match = f"{{title title_parts}}: {match}" if in_title else match
        return [row for (row,) in self.db.execute("SELECT rowid FROM chunks(?)", (match,))]

    def newest(self, wanted: Sequence[Term], limit: int) -> list[int]:
        """Return the ids of the newest chunks that hold every term."""
        query = "SELECT rowid FROM chunks(?) ORDER BY rowid DESC LIMIT ?"
        match = " ".join(term.match for term in wanted) or _NOTHING
        return [row for (row,) in self.db.execute(query, (match, limit))]

    def chunk(self, row: int) -> tuple[str, Chunk]:
        """Return a chunk after its searchable's name."""
        query = (
            "SELECT name, title, text, line FROM chunks, sources WHERE chunks.rowid = ? AND id = ?"
        )
        found = self.db.execute(query, (row, row >> _BITS)).fetchone()
        name, *fields = _sound(found, bytes, str, str, int)
        return os.fsdecode(name), Chunk(*fields)

    def chunks_of(self, name: str) -> list[Chunk]:
        query = (
            "SELECT title, text, line FROM sources CROSS JOIN chunks WHERE name = ?"
            f" AND chunks.rowid >= id << {_BITS} AND chunks.rowid < (id + 1) << {_BITS}"
        )
        rows = self.db.execute(query, (os.fsencode(name),))
        return [Chunk(*_sound(row, str, str, int)) for row in rows]

    def summaries(self, summarise: Callable[[Sequence[Chunk]], str]) -> list[str]:
        """Return a text for each searchable, made when first asked for and kept till it changes."""
        missing = "SELECT id, name FROM sources WHERE summary IS NULL"
        for key, name in self.db.execute(missing).fetchall():
            summary = summarise(self.chunks_of(os.fsdecode(name)))
            self.db.execute("UPDATE sources SET summary = ? WHERE id = ?", (summary, key))
        self.db.commit()
        return [_sound(row, str)[0] for row in self.db.execute("SELECT summary FROM sources")]


def _sound(row: Sequence[Any] | None, *types: type) -> Sequence[Any]:
    """Return a row that must exist and hold these types. SQLite doesn't notice all damage."""
    if row is None or tuple(map(type, row)) != types:
        raise sqlite3.DatabaseError("a row is damaged")
    return row


def cut(title: str, text: str, line: int = 1, size: int = 2000) -> Iterable[Chunk]:
    """Cut text into chunks, between lines where it has any and else between words."""
    at = 0
    while at < len(text):
        end = at + size
        if end < len(text):
            breaks = (text.rfind(mark, at + size // 4, end) + 1 for mark in "\n ,。")
            end = next(filter(None, breaks), end)
        yield Chunk(title, text[at:end], line)
        line += text.count("\n", at, end)
        at = end
