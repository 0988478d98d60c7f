"""Every check in one pass: secrets, staleness and lints."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from cm_guard.base import files
from cm_guard.base.config import Settings
from cm_guard.base.content_cache import ContentCache, digest
from cm_guard.base.finding import Finding, Result
from cm_guard.base.progress import Progress
from cm_guard.git import objects
from cm_guard.git.project import Project
from cm_guard.notes import catalog
from cm_guard.notes.kinds import Note, only_notes
from cm_guard.staleness import check
from cm_guard.staleness.history.window import Window

_MOST_REMEMBERED = 20_000
_Check = Callable[[Sequence[Note]], list[Finding]]


def run(
    project: Project,
    places: Sequence[catalog.NoteFile],
    settings: Settings,
    window: Window,
    *,
    new_only: bool = False,
    progress: Progress | None = None,
) -> Result:
    from cm_guard import lint

    def flaws(notes: Sequence[Note]) -> list[Finding]:
        return secrets_in(project, notes) + lint.check(project, only_notes(notes), settings)

    unchecked: list[str] = []
    notes = list(catalog.read(places, unchecked))
    found = check.errors_and_reviews(
        project, only_notes(notes), window, new_only=new_only, progress=progress
    )
    found += (f for f in _dated(flaws, notes, project, window) if f.new or not new_only)
    return Result(len(notes), found, unchecked)


def secrets_in(project: Project, notes: Sequence[Note]) -> list[Finding]:
    """Scan only the texts that have not been found clean before."""
    cache, key = ContentCache(project.common_dir), ("clean texts",)
    clean: list[str] = cache.load(key) or []
    known = set(clean)
    names = {note: digest(note.text) for note in notes}
    if not (unknown := [note for note in notes if names[note] not in known]):
        return []

    from cm_guard.secrets import scan

    # Without the baseline, which may allow less tomorrow.
    troubled = {finding.path for finding in scan.notes(unknown, None)}
    if fresh := [names[note] for note in unknown if note.path not in troubled]:
        cache.store(key, [*clean, *fresh][-_MOST_REMEMBERED:])
    return scan.notes((note for note in unknown if note.path in troubled), project)


def _dated(find: _Check, notes: list[Note], project: Project, window: Window) -> Iterator[Finding]:
    """Yield a check's findings. Those that it makes before the window too are not new."""
    found = find(notes)
    troubled = {finding.path for finding in found}
    notes = [note for note in notes if note.path in troubled]
    if not notes:
        return
    earlier = list(_before(notes, project, window))
    old = Counter(_identities(find(earlier), earlier))
    for finding, identity in zip(found, _identities(found, notes), strict=True):
        old[identity] -= 1
        yield finding._replace(new=old[identity] < 0)


def _identities(findings: list[Finding], notes: list[Note]) -> list[tuple[str, str, str]]:
    """Know each finding by its line's words, since an edit above changes the line's number."""
    lines = {note.path: files.without_bom(note.text).split("\n") for note in notes}
    return [(f.rule, f.path, lines[f.path][f.line - 1].strip() if f.line else "") for f in findings]


def _before(notes: list[Note], project: Project, window: Window) -> Iterator[Note]:
    """Yield the notes as they were when the window opened."""
    start = window.base or project.git.maybe(
        "rev-list", "-1", "--first-parent", f"--before=@{window.since}", "HEAD", "--"
    )
    tracked = set(project.git.fields("ls-files", "-z"))
    # Of a note outside the project's history, only the time of its last edit is known.
    yield from (n for n in notes if n.path not in tracked and n.file.stat().st_mtime < window.since)
    committed = [note for note in notes if start and note.path in tracked]
    versions = objects.blobs(project.git, [f"{start}:{note.path}" for note in committed])
    for note, raw in zip(committed, versions, strict=True):
        yield note._replace(text=files.lenient(raw))
