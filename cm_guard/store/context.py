"""One context in the store, and how contexts are found and made."""

import time
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import atomic, cache, files, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.notes import context as context_text
from cm_guard.notes import origins
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note

# File systems stop at 255 bytes, and a number may be added.
LONGEST_FOLDER = 240


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Context(NamedTuple):
    folder: Path

    @classmethod
    def named(cls, project_folder: Path, name: str) -> "Context":
        folder = paths.encode_name(name)
        if not folder or len(folder.encode()) > LONGEST_FOLDER:
            raise CmError("a context's name can't be empty or that long", fix="choose a short one")
        return cls(project_folder / folder)

    @property
    def name(self) -> str:
        return paths.decode_name(self.folder.name)

    @property
    def file(self) -> Path:
        return self.folder / layout.CONTEXT

    @property
    def tracked_as(self) -> str:
        """The folder's path in the store's commits."""
        return "/".join(self.folder.parts[-3:])

    @property
    def exists(self) -> bool:
        return self.file.is_file()

    @property
    def written(self) -> bool:
        """Whether it is more than the template that a checkout made. If not, it counts as none."""
        if not self.exists:
            return False
        return (self.folder / layout.ORIGINS).exists() or not context_text.is_template(self.peek())

    def note(self) -> Note:
        return Note(str(self.file), self.file, "context", files.read(self.file))

    def document(self) -> Document:
        return Document(files.read(self.file))

    def peek(self) -> str:
        """Return the text for its front matter alone, even if it is not all UTF-8."""
        return cache.content(self.file).decode(errors="replace")

    def field(self, key: str) -> str:
        return Document(self.peek()).field(key)

    def origins(self) -> dict[str, origins.Origin]:
        return origins.parse(cache.content(self.folder / layout.ORIGINS).decode("latin-1"))

    def start(self, project: str, branch: str, language: str) -> None:
        """Write the template, unless someone has written in the context."""
        if not self.written:
            text = context_text.template(self.name, project, branch, now(), language)
            atomic.write(self.file, text, sync=False)


def of_project(project_folder: Path) -> list[Context]:
    folders = sorted(project_folder.iterdir()) if project_folder.is_dir() else []
    return [context for folder in folders if (context := Context(folder)).exists]
