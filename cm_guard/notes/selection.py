"""Which of a project's files are guarded: by name, by the settings, or because another leads there.

This is the one definition. `guarded.py` applies it to a worktree, an index and commits.
"""

import os
import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from cm_guard.base.errors import CmError
from cm_guard.notes import loaded, names
from cm_guard.notes.names import NOTE, OTHER

Globs = tuple[str, ...]

# The `docs/set\ up.md` of `see @docs/set\ up.md`. An address, such as `me@host`, imports nothing.
_IMPORT = r"@(?<![A-Za-z0-9@/.\\`]@)(?<!\w_@)((?:\\ |(?!\]\()[^\s\\`#|，。；：、）]){1,300})"
_KIRO_IMPORT = r"#\[\[file:([^]\n]{1,300})\]\]"
_AFTER_IMPORT = ".,;:!?)]*_'\""
# In a glob: a class such as `[abc]`, a wildcard, an escape or a slash.
_NOT_LITERAL = r"\[.*\]|[*?\\/\s]"
_MOST_LINKS = 40


class Files(NamedTuple):
    """A project's files. In a range of commits, one path can have several targets or texts."""

    paths: Sequence[str]
    links: Mapping[str, Sequence[str]]  # what each symbolic link holds
    read: Callable[[list[str]], Iterable[tuple[str, str]]]  # yields each path with its text
    root: str = ""  # where they lie, which an import may spell out


def matcher(globs: Globs) -> Callable[[str], bool | None]:
    """Return a test that says True for a path that `notes:` adds and False for one it removes."""
    if not globs:
        return lambda path: None

    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(globs)
    except ValueError as error:
        raise CmError(f"`notes:` has a wrong glob ({error})", fix="correct the setting") from None
    return lambda path: spec.check_file(path).include


def may_be_binary(path: str) -> bool:
    """A glob or an import can take a picture along, which is passed over. A note never is."""
    return not (names.role_of(path) or names.is_prose(path))


def is_binary(content: bytes) -> bool:
    is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return b"\0" in content[:8000] and not is_utf16


def may_lead_on(path: str, content: bytes) -> bool:
    return b"@" in content or b"[[file:" in content or loaded.names_files(path)


class Selection:
    """`roles` has each guarded path. Only `globs` can remove one; `other_globs` can add some."""

    def __init__(self, files: Files, globs: Globs, other_globs: Iterable[Globs] = ()) -> None:
        self.roles: dict[str, str] = {}
        self._files = files
        self._paths = set(files.paths)
        self._own = matcher(globs)
        others = set(other_globs) - {globs, ()}
        self._others = [matcher(other) for other in others]
        self._unread: list[str] = []
        # Beside the names, what a path must be like to be guarded. `*` stands for any text.
        self.hints = {_hint(glob) for each in (globs, *others) for glob in each if glob[:1] != "!"}
        # Imports of what isn't there yet. One may be no path at all, but part of a password.
        self.absent: set[str] = set()
        # The guarded files that can make others guarded.
        self.leading: set[str] = set()

        for path in self._paths:
            if role := self._role_by_name(path):
                self._add(path, role)
        self._follow_folder_links()
        for path in list(self.roles):
            self._add_package_of(path)
        while self._unread:
            notes, self._unread = self._unread, []
            for note, text in files.read(notes):
                if loaded.names_files(note):
                    self.leading.add(note)
                    self._follow_settings(note, text)
                else:
                    for path in _imports(note, text, files.root):
                        self.leading.add(note)
                        self._import(path)

    def __contains__(self, path: object) -> bool:
        return path in self.roles

    def _role_by_name(self, path: str) -> str:
        added = self._own(path)
        if added is False:
            return ""
        if added or (self._others and any(adds(path) for adds in self._others)):
            return NOTE
        return names.role_of(path)

    def _add(self, name: str, role: str) -> None:
        """Guard the file that an agent gets when it opens `name`."""
        for path in self._behind(name):
            if path != name and name in self._paths:
                self.hints.add(path)
            is_new = self.roles.get(path) not in (NOTE, role)
            if is_new and path in self._paths and self._own(path) is not False:
                self.roles[path] = role
                if role == NOTE or loaded.names_files(path):
                    self._unread.append(path)

    def _import(self, path: str, prose_role: str = NOTE) -> None:
        for real in self._behind(path):
            (self.hints if real in self._paths else self.absent).add(real)
        self._add(path, prose_role if names.is_prose(path) else OTHER)

    def _add_package_of(self, path: str) -> None:
        """If a file marks its folder as a skill or a plugin, guard what comes with it."""
        folder, _, name = path.rpartition("/")
        if name == "SKILL.md" and folder:
            self._add_prose(folder)
        elif name == "SKILL.md":
            # The rest of a project is no part of the skill at its root.
            self.hints.update(f"*{ending}" for ending in names.PROSE)
            self._add_prose("references")
            for beside in self._paths:
                if "/" not in beside and names.is_prose(beside):
                    self._add(beside, OTHER)
        elif name in names.EXTENSIONS:
            self._add_plugin(folder)
        elif name == "plugin.json" and folder.endswith("-plugin"):
            self._add_plugin(posixpath.dirname(folder))
        else:
            return
        self.leading.add(path)

    def _add_prose(self, folder: str) -> None:
        if not names.role_of(f"{folder}/a.md"):
            self.hints.add(f"{folder}/*")
            for path in filter(names.is_prose, self._under(folder)):
                self._add(path, OTHER)

    def _add_plugin(self, folder: str) -> None:
        start = f"{folder}/" if folder else ""
        self._import(f"{start}settings.json")
        for part in names.PLUGIN_PARTS:
            # At the root, `commands/` may be the project's own code.
            endings = ("",) if folder else (*names.PROSE, ".toml")
            self.hints.update(f"{start}{part}/*{ending}" for ending in endings)
            for path in self._under(start + part):
                if names.is_prose(path) or (part == "commands" and path.endswith(".toml")):
                    self._add(path, OTHER)

    def _follow_settings(self, settings: str, text: str) -> None:
        # A plugin's prompts speak of other projects, so they are no notes of this one.
        role = OTHER if "-plugin/" in settings or settings.endswith(names.EXTENSIONS) else NOTE
        for glob in set(loaded.globs(settings, text)):
            if settings.endswith("marketplace.json"):
                self._add_plugin("" if glob == "." else glob)
            elif "*" in glob or "?" in glob:
                self.hints.add(_hint(glob))
                with suppress(CmError):
                    for path in filter(matcher((f"/{glob}",)), self._paths):
                        self._add(path, role if names.is_prose(path) else OTHER)
            else:
                self._import(glob, role)
                if not posixpath.splitext(glob)[1]:
                    self._add_prose(glob)

    @cached_property
    def _ordered(self) -> list[str]:
        return sorted(self._paths)

    def _under(self, folder: str) -> list[str]:
        # "0" is the character after "/".
        start, end = (bisect_left(self._ordered, folder + mark) for mark in "/0")
        return self._ordered[start:end]

    def _behind(self, name: str) -> list[str]:
        """Return a path, and each that the links in it lead to."""
        found = [name]
        for path in found:
            link = path
            while link and link not in self._files.links:
                link = link.rpartition("/")[0]
            for target in self._files.links.get(link, ()):
                real = posixpath.join(posixpath.dirname(link), target) + path[len(link) :]
                if len(found) < _MOST_LINKS:
                    found.append(posixpath.normpath(real))
        return found

    def _follow_folder_links(self) -> None:
        """With `.claude/skills` a link to `skills`, judge `skills/a.md` by its other name too."""
        waiting = {link: link for link in self._files.links if self._role_by_name(f"{link}/a.md")}
        followed = set(waiting)
        while waiting:
            link, link_name = waiting.popitem()
            for folder in self._behind(link)[1:]:
                self.hints.add(f"{folder}/*")
                for path in self._under(folder):
                    name = link_name + path[len(folder) :]
                    if role := self._role_by_name(name):
                        self._add(path, role)
                    if path in self._files.links and path not in followed:
                        followed.add(path)
                        waiting[path] = name


def _imports(note: str, text: str, root: str) -> Iterator[str]:
    """Yield the paths that a note's `@path`s may mean: from its folder, or from the root."""
    if "[[file:" in text:
        yield from (posixpath.normpath(path.strip()) for path in re.findall(_KIRO_IMPORT, text))
    if "@" not in text or not re.search(_IMPORT, text):
        return
    for written in set(re.findall(_IMPORT, _without_code(text))):
        path = written.replace("\\ ", " ").rstrip(_AFTER_IMPORT)
        path = os.path.expanduser(path) if root and path.startswith("~/") else path
        path = path.replace(os.sep, "/")
        if root and os.path.isabs(path):
            path = posixpath.normpath(path).removeprefix(f"{root}/")
        for folder in {posixpath.dirname(note), ""}:
            yield posixpath.normpath(posixpath.join(folder, path.lstrip("/")))


def _without_code(text: str) -> str:
    """No agent imports from a code block or a code span."""
    from cm_guard.notes.document import Document

    document = Document(text)
    prose = (
        line for n, line in enumerate(document.lines) if "@" in line and n not in document.fenced
    )
    return re.sub(r"`[^`\n]*`", " ", "".join(prose))


def _hint(glob: str) -> str:
    return "*".join(["", *filter(None, re.split(_NOT_LITERAL, glob)), ""])
