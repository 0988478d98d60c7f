"""Reading and writing a context's files while people and agents edit them, with no lock."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cm_guard.base import atomic, files, layout
from cm_guard.base.errors import CmError
from cm_guard.notes import context as context_text

# The files of one context, by their paths in its folder.
Texts = dict[str, str]


class _Changed(Exception):
    """A file is no longer as it was read."""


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
        for name in sorted({*before, *after}, key=lambda name: name == layout.CONTEXT):
            if before.get(name) != after.get(name):
                _replace(folder / name, before.get(name), after.get(name), replaced)
        yield


def _replace(file: Path, known: str | None, text: str | None, replaced: ExitStack) -> None:
    """Put `text` for the file's `known` text, where None is no file."""
    found: str | None = None

    def check() -> None:
        nonlocal found
        try:
            handle = replaced.enter_context(file.open("rb"))
        except FileNotFoundError:
            found = None
        else:
            found = files.decode(str(file), handle.read())
            if os.name == "nt":
                handle.close()  # Windows replaces no open file, so no late writer exists there.
            elif found == known:
                replaced.callback(look_again, handle.fileno())
        if found != known:
            raise _Changed

    def look_again(handle: int) -> None:
        late = os.pread(handle, files.NOTE_LIMIT, 0).decode(errors="replace")
        if late != known:
            write(file.parent, _one(file, text), _one(file, _merged(file, known, late, text)))

    while True:
        try:
            if text is not None:
                atomic.write(file, text, check=check)
            else:
                check()
                file.unlink(missing_ok=True)
            return
        except _Changed:
            known, text = found, _merged(file, known, found, text)


def _merged(file: Path, known: str | None, typed: str | None, text: str | None) -> str | None:
    from cm_guard.notes import merge

    if known and typed and text and typed.startswith(known) and text.endswith("\n"):
        return text + typed.removeprefix(known)  # Lines were appended, and stay as they are.
    return merge.file(file.name, known or "", text or "", typed or "") or None


def _one(file: Path, text: str | None) -> Texts:
    return {} if text is None else {file.name: text}
