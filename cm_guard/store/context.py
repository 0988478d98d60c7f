"""One context in the store. Its folder is its identity, and keeps its name for good."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from cm_guard.base import cache, files, layout, paths, rows
from cm_guard.base.rows import Rows
from cm_guard.notes import context as context_text
from cm_guard.notes import origins
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.store import claims

# Between the first name and the id, as in `refunds+3f9c2a1b`. It needs no quotes in a shell.
ID_MARK = "+"
_ID_DIGITS = 8
_LONGEST_STEM = 60


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def safe_name(name: str) -> str:
    """Return a name as the store may hold it: UTF-8 text on one line, with no secret."""
    from cm_guard import secrets

    text = os.fsencode(name).decode(errors="replace")
    return secrets.redact("".join(letter if letter.isprintable() else " " for letter in text))


def stem_for(name: str) -> str:
    """Return how the folder of a context that starts with this safe name begins."""
    return paths.encode_name(name.encode()[:_LONGEST_STEM].decode(errors="ignore"))


class Context(NamedTuple):
    folder: Path

    @classmethod
    def fresh(cls, project_folder: Path, name: str) -> "Context":
        """Return a context that no machine has had yet."""
        return cls(project_folder / f"{stem_for(name)}{ID_MARK}{os.urandom(_ID_DIGITS // 2).hex()}")

    @property
    def id(self) -> str:
        """Empty for a context of format 1, whose folder has only a name."""
        _, marked, id = self.folder.name.rpartition(ID_MARK)
        return id if marked and len(id) == _ID_DIGITS and not id.strip("0123456789abcdef") else ""

    @property
    def name(self) -> str:
        return self._recorded().one("name") or self._first_name

    @property
    def full_name(self) -> str:
        """The name with the id. One of format 1 has none, so its folder's checksum stands in."""
        id = self.id or cache.checksum(os.fsencode(self.folder.name)).hex()[-_ID_DIGITS:]
        return f"{self.name}{ID_MARK}{id}"

    @property
    def _first_name(self) -> str:
        return paths.decode_name(
            self.folder.name.removesuffix(f"{ID_MARK}{self.id}" if self.id else "")
        )

    @property
    def file(self) -> Path:
        return self.folder / layout.CONTEXT

    @property
    def tracked_as(self) -> str:
        """The folder's path in the store's commits."""
        return "/".join(self.folder.parts[-3:])

    @property
    def holds_rules(self) -> bool:
        """Whether it is no context, but the folder of private rules: see notes/private.py."""
        return self.folder.name == layout.RULES_FOLDER

    @property
    def exists(self) -> bool:
        return self.file.is_file()

    @property
    def written(self) -> bool:
        """Whether it is more than the template that a checkout made. If not, it counts as none."""
        if not self.exists:
            return False
        if (self.folder / layout.ORIGINS).exists():
            return True
        alone = layout.editable_files(str(self.folder)) == [layout.CONTEXT]
        return not (alone and context_text.is_template(self.peek()))

    def _recorded(self) -> Rows:
        return Rows.read(self.folder / layout.CONTEXT_RECORD)

    def record(self) -> Rows:
        """Return the record. Format 1 had none, so the folder and the front matter stand in."""
        if (recorded := self._recorded()) or not self.written:
            return recorded
        name, note = safe_name(self._first_name), Document(self.peek())
        branch = safe_name(note.field("branch")) if "branch" in note.fields else name
        return claims.of_format_1(name, branch)

    def followed(self) -> "Context":
        """Return where this context is now: itself, unless it or its project has joined another."""
        home = rows.followed(self.folder.parent, rows.of_project)
        return Context(
            rows.followed(home / self.folder.name, lambda folder: Context(folder)._recorded())
        )

    @property
    def has_moved(self) -> bool:
        return self._recorded().has(rows.JOINED) and self.followed() != self

    def note(self) -> Note:
        return Note(str(self.file), self.file, "context", files.read_or_empty(self.file))

    def document(self) -> Document:
        return Document(self.note().text)

    def peek(self) -> str:
        """Return the text for its front matter alone, even if it is not all UTF-8."""
        return cache.content(self.file).decode(errors="replace")

    def field(self, key: str) -> str:
        return Document(self.peek()).field(key)

    def origins(self) -> dict[str, origins.Origin]:
        return origins.parse(cache.content(self.folder / layout.ORIGINS).decode("latin-1"))


def of_project(project_folder: Path) -> list[Context]:
    """Return every folder of a project, even one that holds only a record."""
    entries = os.scandir(project_folder) if project_folder.is_dir() else ()
    names = sorted(entry.name for entry in entries if entry.is_dir() and entry.name[0] != ".")
    return [Context(project_folder / name) for name in names]


def project_name(folder: Path) -> str:
    """Return a project's name. One of format 1 has only what its contexts say."""
    if name := rows.of_project(folder).one("name"):
        return name
    said = (context.field("project") for context in of_project(folder))
    return next(filter(None, said), folder.name)


def records(project_folder: Path, holding: str = "") -> dict[Context, Rows]:
    """Return the records that hold some text, but for those of contexts that joined another."""
    found = {}
    wanted = holding.encode()
    for name in sorted(os.listdir(project_folder)) if project_folder.is_dir() else []:
        raw = cache.content(f"{project_folder}/{name}/{layout.CONTEXT_RECORD}")
        if raw and wanted not in raw:
            continue
        context = Context(project_folder / name)
        record = Rows.parse(raw.decode(errors="replace")) or context.record()
        has_moved = record.has(rows.JOINED) and context.has_moved
        if record and holding in record.text and not has_moved:
            found[context] = record
    return found


def of_default_branches(project_folder: Path) -> dict[Context, Rows]:
    """Return the records of the contexts that are, or were, a default branch's."""
    known = records(project_folder, claims.DEFAULT)
    return {context: record for context, record in known.items() if record.has(claims.DEFAULT)}


def handles(contexts: list[Context]) -> dict[Context, str]:
    """Return what to call each context. Of namesakes, all but the latest add their ids."""
    taken: dict[str, Context] = {}
    known = {context: context.record() for context in contexts}
    for context in sorted(known, key=lambda context: -claims.latest(known[context])):
        name = known[context].one("name") or context.name
        taken[context.full_name if name in taken else name] = context
    return {context: name for name, context in taken.items()}


def called(project_folder: Path, handle: str) -> Context | None:
    """Return the latest context that has or had a name. An id after the name picks one."""
    if ID_MARK in handle:
        for context in of_project(project_folder):
            if context.full_name == handle:
                return context.followed()
    known = records(project_folder, handle)

    def answers(context: Context) -> bool:
        record = known[context]
        names = [record.one("name"), record.one("branch"), *(c.name for c in claims.of(record))]
        return handle in names or handle == context._first_name

    fitting = (context for context in known if context.exists and answers(context))
    return min(
        fitting,
        key=lambda c: (not c.written, c.name != handle, -claims.latest(known[c])),
        default=None,
    )
