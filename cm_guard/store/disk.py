"""Reading and writing a context's files while people and agents edit them, with no lock."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from cm_guard.base import atomic, files, layout
from cm_guard.base.errors import CmError
from cm_guard.base.swap import swap
from cm_guard.notes import context as context_text

# The files of one context, by their paths in its folder.
Texts = dict[str, str]


class _Changed(Exception):
    """A file is no longer as it was read."""

    def __init__(self, found: str | None) -> None:
        self.found = found


def read(folder: Path) -> Texts:
    found = {}
    for name in (*layout.editable_files(str(folder)), *layout.TABLES):
        file = folder / name
        if file.is_symlink():
            raise CmError(f"{file} is a link, so it was not saved", fix="make it a regular file")
        if file.exists():
            found[name] = files.read(file)
    return found


def without_template(texts: Texts) -> Texts:
    """Return the files that count. A template that nobody wrote in, or beside, doesn't."""
    alone = texts.keys() - {layout.CONTEXT_RECORD} == {layout.CONTEXT}
    if alone and context_text.is_template(texts[layout.CONTEXT]):
        return {name: text for name, text in texts.items() if name != layout.CONTEXT}
    return texts


def write(folder: Path, before: Mapping[str, str], after: Mapping[str, str]) -> None:
    with writing(folder, before, after):
        pass


@contextmanager
def writing(folder: Path, before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[None]:
    """Change files that were read as `before`. Whatever was typed since is merged in.

    A writer that had a file open as it was replaced has until the end of the block to finish.
    """
    with ExitStack() as replaced:
        # The context goes last: a crash may repeat a summary in the archive, never drop one.
        # Deletions go first, since on Windows and macOS `notes.md` is `Notes.md` too.
        names = {*before, *after}
        for name in sorted(names, key=lambda name: (name == layout.CONTEXT, name in after)):
            if before.get(name) != after.get(name):
                _replace(folder / name, before.get(name), after.get(name), replaced)
        yield


def _replace(file: Path, known: str | None, text: str | None, replaced: ExitStack) -> None:
    """Put `text` for the file's `known` text, where None is no file."""

    def place(aside: str, _: object = None) -> None:
        if (found := _text_of(file)) != known:
            raise _Changed(found)
        if displaced := _displace(file, aside, is_there=known is not None):
            replaced.callback(look_again, replaced.enter_context(displaced))

    def look_again(displaced: BinaryIO) -> None:
        late = displaced.read(files.NOTE_LIMIT).decode(errors="replace")
        if late != known:
            write(file.parent, _one(file, text), _one(file, _merged(file, known, late, text)))

    while True:
        try:
            if text is not None:
                atomic.write(file, text, place=place)
            elif file.exists():
                with atomic.Aside(file) as aside:
                    place(aside)
            return
        except _Changed as change:
            known, text = change.found, _merged(file, known, change.found, text)


def _displace(file: Path, aside: str, *, is_there: bool) -> BinaryIO | None:
    """Move `aside` to a file's place, or else just empty that place. Return what stood there.

    An editor may have renamed its own file into place since the last look, so it is only known
    afterwards which file was displaced.
    """
    if not os.path.exists(aside):
        os.rename(file, aside)
        return None if os.name == "nt" else open(aside, "rb")
    if not is_there:
        try:
            os.link(aside, file)  # Unlike a rename, this replaces nothing.
            return None
        except FileExistsError:
            if file.exists():
                raise _Changed(_text_of(file)) from None
        except OSError:
            pass  # The file system has no hard links.
    elif swap(aside, str(file)):
        return open(aside, "rb")
    # Windows replaces no open file, so no late writer exists there.
    old = file.open("rb") if os.name != "nt" and file.exists() else None
    os.replace(aside, file)
    return old


def _text_of(file: Path) -> str | None:
    try:
        return files.decode(str(file), file.read_bytes())
    except FileNotFoundError:
        return None


def _merged(file: Path, known: str | None, typed: str | None, text: str | None) -> str | None:
    from cm_guard.notes import merge

    if known and typed and text and typed.startswith(known) and text.endswith("\n"):
        return text + typed.removeprefix(known)  # Lines were appended, and stay as they are.
    return merge.file(file.name, known or "", text or "", typed or "") or None


def _one(file: Path, text: str | None) -> Texts:
    return {} if text is None else {file.name: text}
