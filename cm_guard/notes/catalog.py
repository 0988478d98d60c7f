"""Finding and reading the notes that a check covers."""

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import cache, files, layout, paths
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.store_format import check_store
from cm_guard.git.project import Project, store_home_of
from cm_guard.notes import guarded, kinds, private, selection
from cm_guard.notes.kinds import Kind, Note
from cm_guard.notes.names import NOTE, OTHER, role_of


class NoteFile(NamedTuple):
    """A note that has not been read yet."""

    path: str
    file: Path
    kind: Kind

    def read(self) -> Note:
        return Note(self.path, self.file, self.kind, files.read(self.file, self.path))


def everything(project: Project, settings: Settings) -> list[NoteFile]:
    return in_project(project, settings) + contexts(project)


def in_project(project: Project, settings: Settings) -> list[NoteFile]:
    """Return the worktree's notes that git doesn't ignore. Links to one file are one note."""
    return [place for place in guarded_in_project(project, settings) if place.kind != "other"]


def all_guarded(project: Project, settings: Settings) -> list[NoteFile]:
    """Return `everything`, and the files that are read for secrets only."""
    found = contexts(project)
    folders = (place.file.parent for place in found)
    beside = (f / name for f in folders for name in sorted(layout.editable_files(str(f))))
    own = {place.file for place in found}
    others = [NoteFile(str(file), file, "other") for file in beside if file not in own]
    rules = private.by_scope(project.contexts_folder).values()
    others += [NoteFile(str(file), file, "other") for file in rules if file.is_file()]
    return guarded_in_project(project, settings) + found + others


def guarded_in_project(project: Project, settings: Settings) -> list[NoteFile]:
    found: dict[Path, NoteFile] = {}
    for path, role in guarded.in_worktree(project, settings.notes).roles.items():
        file = paths.readable(project.root, path)
        if not file or _is_binary(path, file):
            continue
        if role == NOTE:
            found[file] = _place(file, project)
        else:
            found.setdefault(file, _place(file, project)._replace(kind="other"))
    return [found[file] for file in sorted(found)]


def _is_binary(path: str, file: Path) -> bool:
    return selection.may_be_binary(path) and selection.is_binary(cache.content(file))


def contexts(project: Project) -> list[NoteFile]:
    home = project.store_home.resolve()
    check_store(home)
    folder = home / "contexts"
    if not folder.is_dir():
        return []
    found = sorted((folder / project.key).glob(f"*/{layout.CONTEXT}"))
    return [NoteFile(str(file), file, "context") for file in found]


def named(given: Sequence[str], project: Project | None, *, others: bool = False) -> list[NoteFile]:
    """Return the files that the user named, whatever they are called, and folders' notes.

    All of a folder's Markdown counts too. With `others`, so does what is read for secrets only.
    """
    found: dict[Path, NoteFile] = {}
    selected = functools.cache(lambda: _roles_in(project))
    for name in given:
        path = Path(os.path.realpath(name))
        if not path.exists():
            raise CmError(f"{name} does not exist", fix="check the path")
        if project and _leaves(project, name, path):
            raise CmError(f"{name} is a link out of the project", fix="name the real file")
        if not path.is_dir():
            found[path] = _place(path, project)
            continue
        for file, role in _guarded_under(path, project, selected):
            if role == NOTE:
                found[file] = _place(file, project)
            elif others:
                found.setdefault(file, _place(file, project)._replace(kind="other"))
    return list(found.values())


def read(places: Iterable[NoteFile], unchecked: list[str]) -> Iterator[Note]:
    """Yield each note that can be read, and add to `unchecked` why any other can't."""
    for place in places:
        try:
            yield place.read()
        except CmError as error:
            unchecked.append(str(error))


def _leaves(project: Project, name: str, real: Path) -> bool:
    homes = (project.root, project.store_home.resolve() / "contexts")
    inside = Path(os.path.abspath(name)).is_relative_to(project.root)
    return inside and not any(real.is_relative_to(home) for home in homes)


def _roles_in(project: Project | None) -> dict[str, str]:
    places = guarded_in_project(project, project.settings()) if project else []
    return {str(place.file): OTHER if place.kind == "other" else NOTE for place in places}


def _guarded_under(
    top: Path, project: Project | None, selected: Callable[[], dict[str, str]]
) -> Iterator[tuple[Path, str]]:
    """`selected` reads all the project's notes, so it is asked only what a name can't tell."""
    vault = str(store_home_of(project).resolve() / layout.VAULT)
    base = os.path.join(project.root if project else top.parent, "")
    for entry in _files_under(str(top)):
        inside = entry.path.removeprefix(base).replace(os.sep, "/")
        role = NOTE if layout.is_markdown(entry.name) else role_of(inside)
        if role != NOTE and entry.path.startswith(base):
            role = selected().get(entry.path, role)
        if role:
            real = paths.readable(top, entry.path) if entry.is_symlink() else Path(entry.path)
            if real and str(real) != vault:
                yield real, role


def _files_under(folder: str) -> Iterator[os.DirEntry[str]]:
    """Yield a folder's files and links, and then those of its folders."""
    entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    yield from (entry for entry in entries if not entry.is_dir(follow_symlinks=False))
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and entry.name != ".git":
            yield from _files_under(entry.path)


def _place(file: Path, project: Project | None) -> NoteFile:
    if file.name == layout.CONTEXT and file.is_relative_to(store_home_of(project).resolve()):
        return NoteFile(str(file), file, "context")
    # `relative_to` would take as long as scanning a small note does.
    base = os.path.join(project.root if project else os.getcwd(), "")
    path = str(file).removeprefix(base).replace(os.sep, "/")
    return NoteFile(path, file, kinds.kind_of(path))
