"""`cm recall`: find lines in captures and notes, and read around them."""

import re
import time
from itertools import accumulate
from pathlib import Path

from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.recall.capture.storage import INDEX, Storage
from cm_guard.recall.search import corpus, index, lines
from cm_guard.store import waiting

# Ranking takes time for each chunk that it weighs. A word in more chunks than this says little.
_COMMON = 2000


def find(project: Project, query: str, limit: int = 5) -> str:
    """Return the best lines, each under its handle, or "" if there are none."""
    storage = Storage(project, project.settings().capture_days)
    times: dict[str, float] = {}

    def work(db: index.Index) -> list[lines.Hit]:
        # Listed under the lock, or this would drop what another command has just added.
        times.update(storage.handles())
        corpus.update(db, storage, times, _notes(project))
        terms = db.terms(query, _COMMON)
        totals = accumulate(term.chunks for term in terms)
        rare = [t for t, sum_ in zip(terms, totals, strict=True) if sum_ < _COMMON]
        # Chunks that repeat one term can crowd out the one that holds them all.
        rows = db.newest(terms, 10 + limit)
        matches = [term.match for term in rare]
        rows += db.best(matches, 20 + limit) if rare else db.newest(terms[:1], limit)
        return lines.best([db.chunk(row) for row in dict.fromkeys(rows)], terms, query, limit)

    hits = index.using(storage.folder_for_indexes() / INDEX, work)
    return "".join(_show(hit, times.get(hit.handle)) for hit in hits)


def index_capture(storage: Storage, handle: str) -> None:
    """Index a large capture now, so that the next search doesn't wait for it."""
    index.using(
        storage.folder / INDEX, lambda db: corpus.update(db, storage, [handle], None), patience=0
    )


def raw(project: Project, handle: str, span: str = "") -> str:
    """Return what a handle stands for: all of it, or the lines `A:B`, counted from 1."""
    storage = Storage(project, project.settings().capture_days)
    if handle in storage.handles():
        text = storage.read(handle).text
    elif file := _notes(project).get(handle):
        text = corpus.read_note(handle, file)
    else:
        raise CmError(
            f"this project has nothing under the handle {handle}",
            fix=f"take one from `cm recall`; captures expire after {storage.days} days",
        )
    if not span:
        return text
    from cm_guard.notes.document import split_lines

    rows = split_lines(text)
    given = re.fullmatch(r"L?([0-9]{0,12})([:-]?)L?([0-9]{0,12})", span.strip())
    first = int(given[1] or 1) if given else 0
    last = int(given[3] or len(rows)) if given and given[2] else first
    if not 1 <= first <= min(last, len(rows)):
        raise CmError(f"{handle} has no lines {span}", fix=f"give A:B between 1 and {len(rows)}")
    return "".join(rows[first - 1 : last])


def _notes(project: Project) -> dict[str, Path]:
    """Return the notes by their handles, with each context's latest save from a sandbox."""
    saves = waiting.saves(project).items()
    latest = {f"waiting:{save.branch}": folder / layout.CONTEXT for folder, save in saves}
    return corpus.notes(project) | {name: f for name, f in latest.items() if not f.is_symlink()}


def _show(hit: lines.Hit, written: float | None) -> str:
    if written:
        when = time.strftime("%m-%d %H:%M", time.localtime(written))
        title = hit.title if len(hit.title) < 90 else f"{hit.title[:60]}…{hit.title[-25:]}"
        place = f"{hit.handle} L{hit.line}  {when}  {title}"
    else:
        from cm_guard.reports import safe

        heading = "".join(hit.title.partition(" #")[1:]).lstrip("# ")
        place = f"{safe.redact(hit.handle)} L{hit.line}  {heading}".rstrip()
    shown = (re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", row) for row in (place, hit.text))
    return "{}\n  {}\n".format(*shown)
