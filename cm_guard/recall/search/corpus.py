"""What `cm recall` searches, and how each handle is read."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from cm_guard.base import cache, files, layout, paths, stores
from cm_guard.base.errors import CmError
from cm_guard.base.layout import is_markdown
from cm_guard.git.project import Project
from cm_guard.recall.capture.storage import Storage
from cm_guard.recall.search.index import Chunk, Index, Row, Searchable, cut
from cm_guard.store.context import handles, of_project


def update(
    db: Index, storage: Storage, captures: Iterable[str], notes: dict[str, Path] | None
) -> None:
    """Take in these captures and notes. With `notes`, they are all that there is."""
    found, known = notes or {}, stores.vault_version()
    listed = [Searchable(handle, known) for handle in captures]
    listed += [
        Searchable(name, f"{cache.stamp(file)}{known}", lasting=True)
        for name, file in found.items()
    ]

    def rows(name: str) -> Iterable[Row]:
        chunks = _sections(name, found[name]) if name in found else cut(*storage.read(name))
        return map(Chunk.as_row, chunks)

    db.update(listed, partial(map, rows), complete=notes is not None)


def notes(project: Project) -> dict[str, Path]:
    """Return the project's notes, contexts and archives, and private rules, by their handles."""
    from cm_guard.notes import catalog, private

    found = {place.path: place.file for place in catalog.in_project(project, project.settings())}
    own = project.contexts_folder
    found |= {f"rules:{scope}": f for scope, f in private.by_scope(own).items() if f.is_file()}
    every = of_project(own)
    for context, handle in handles([context for context in every if context.written]).items():
        named = {layout.CONTEXT: f"context:{handle}", layout.ARCHIVE: f"archive:{handle}"}
        for name in filter(is_markdown, layout.editable_files(str(context.folder))):
            if not (file := context.folder / name).is_symlink():
                found[named.get(name, f"context:{handle}/{name}")] = file
    # The brief loads these even if git ignores them.
    memory = project.root / layout.MEMORY
    if not memory.resolve().is_relative_to(project.root):
        return found
    for folder, _, names in os.walk(memory):
        for name in filter(is_markdown, names):
            path = Path(folder, name).relative_to(project.root).as_posix()
            if real := paths.readable(project.root, path):
                found[path] = real
    return found


def read_note(handle: str, file: Path) -> str:
    from cm_guard import secrets

    return secrets.redact(files.without_bom(files.read(file, handle)))


def _sections(handle: str, file: Path) -> Iterator[Chunk]:
    """Yield a note's text under its headings, without the front matter or an empty field."""
    from cm_guard.notes.document import Document
    from cm_guard.recall.capture.clip import clean

    try:
        note = Document(read_note(handle, file))
    except CmError:
        return  # `cm check` names a note that can't be read.
    note = note.replaced(note.front, "\n" * len(note.front))
    name = clean(handle.partition(":")[2] or handle)
    yield from cut(name, note.span(note.preamble))
    for section in note.sections:
        # Any other heading with nothing below it may be all that someone wrote.
        if not section.key or note.span(note.content(section)).strip():
            heading = note.lines[section.start].strip()[:150]
            title = f"{name} {heading if heading[0] == '#' else f'# {section.title}'}"
            yield from cut(title, note.span(range(section.start, section.end)), section.start + 1)
