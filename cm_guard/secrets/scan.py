"""Looking for secrets in guarded files, as they lie and as they are staged."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from cm_guard import secrets
from cm_guard.base import cache, files, layout, parallel, paths
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Finding, Result, sum_up
from cm_guard.git import versions
from cm_guard.git.project import Project, store_home_of
from cm_guard.git.runner import Git, GitError
from cm_guard.git.versions import Version
from cm_guard.notes import names, selection
from cm_guard.notes.kinds import Note
from cm_guard.notes.selection import Globs

if TYPE_CHECKING:
    from cm_guard.notes.catalog import NoteFile

BASELINE = ".secrets.baseline"
_BY_HAND = (
    "take it out by hand, or have git ignore the file; "
    f"if it is no secret, add a `pragma: allowlist secret` comment or list it in {BASELINE}"
)


class Gate:
    """The finder, less what the baseline at `root` allows, or a commit's `own` baseline."""

    def __init__(self, root: Path | None, own: bytes | None = None) -> None:
        self.root = root
        self.own = own

    @classmethod
    def of(cls, project: Project | None) -> "Gate":
        return cls(project.root, project.left_out(BASELINE)) if project else cls(None)

    def find(self, path: str, text: str) -> list[secrets.Leak]:
        return self.refused(path, text, secrets.find(text))

    def refused(self, path: str, text: str, found: list[secrets.Leak]) -> list[secrets.Leak]:
        return [
            leak
            for leak in found
            if not any(allows(path, text, leak) for allows in self._baselines)
        ]

    @cached_property
    def _baselines(self) -> list[Callable[[str, str, secrets.Leak], bool]]:
        on_disk = files.read_or_empty(paths.readable(self.root, BASELINE) if self.root else None)
        if not (texts := list(filter(None, (on_disk, files.lenient(self.own))))):
            return []
        from cm_guard.secrets.baseline import Baseline

        return [Baseline(BASELINE, text).allows for text in texts]


class StoreGate(Gate):
    """The store has no baseline: one that a remote sent must not open the gate."""

    def __init__(self) -> None:
        super().__init__(None)

    def find(self, path: str, text: str) -> list[secrets.Leak]:
        from cm_guard.secrets import tables

        return tables.find(text) if layout.is_table(path) else secrets.find(text)


def notes(notes: Iterable[Note], project: Project | None) -> list[Finding]:
    outcomes = parallel.each(partial(_in_note, Gate.of(project)), notes, lambda n: len(n.text))
    return [finding for found in outcomes for finding in found]


def in_files(places: Sequence["NoteFile"], project: Project | None) -> Result:
    """Check files as they lie. Each is read by the process that scans it."""
    gate = Gate.of(project)

    def check(place: "NoteFile") -> Result:
        try:
            note = place.read()
        except CmError as error:
            return Result(0, [], [str(error)])
        return Result(1, _in_note(gate, note))

    return sum_up(list(parallel.each(check, places, _size)))


def _size(place: "NoteFile") -> int:
    stamp = cache.stamp(place.file)
    return stamp[1] if stamp else 0


def _in_note(gate: Gate, note: Note) -> list[Finding]:
    found = secrets.find(note.text, partial(parallel.each, size=len))
    return _described(note.path, note.text, gate.refused(note.path, note.text, found))


def staged(git: Git, changes: list[Version], guarded: Container[str], gate: Gate) -> Result:
    """Check what the next commit would hold, whatever the worktree holds."""
    wanted = [v for v in changes if v.is_file and v.path in guarded]
    unchecked: list[str] = []
    found: list[Finding] = []
    for version, text in texts(git, wanted, unchecked):
        found += _described(version.path, text, gate.find(version.path, text))
    return Result(len(wanted) - len(unchecked), found, unchecked)


def left_out(project: Project, globs: Globs, among: Container[str] | None = None) -> Result:
    """Check the guarded files that a sparse checkout keeps out of the worktree."""
    from cm_guard.notes import guarded

    wanted = [v for v in guarded.left_out(project) if among is None or v.path in among]
    if not wanted:
        return Result(0, [])
    return staged(project.git, wanted, guarded.in_index(project, globs), Gate.of(project))


def fix(notes: Iterable[Note], project: Project | None) -> Iterator[tuple[Note, str]]:
    """Copy the secrets of prose to the vault. Yield each such note and its new text."""
    from cm_guard.secrets import vault

    gate, home = Gate.of(project), store_home_of(project)
    for note in notes:
        if _is_fixable(note.path) and note.file != vault.file(home).resolve():
            text = vault.take_out(home, note.text, partial(gate.find, note.path))
            if text != note.text:
                yield note, text


def fix_staged(project: Project, changes: list[Version], guarded: Container[str]) -> list[str]:
    """Move the secrets of staged prose to the vault, and return the paths that changed."""
    from cm_guard.secrets import vault

    gate, changed = Gate.of(project), []
    wanted = [v for v in changes if v.is_file and v.path in guarded and _is_fixable(v.path)]
    for version, text in texts(project.git, wanted, []):
        clean = vault.take_out(project.store_home, text, partial(gate.find, version.path))
        if clean != text:
            versions.restage(project.git, version, clean.encode())
            changed.append(version.path)
    return changed


def texts(
    git: Git, wanted: Sequence[Version], unchecked: list[str], *, strict: bool = False
) -> Iterator[tuple[Version, str]]:
    """Yield each version with its text, and add to `unchecked` why any has none.

    A picture that a glob or an import took along is passed over, unless `strict`.
    """
    from cm_guard.git.objects import Objects

    with Objects(git, limit=files.NOTE_LIMIT + 1) as objects:
        blobs = objects.stored(version.blob for version in wanted)
        for version, blob in zip(wanted, blobs, strict=True):
            if not blob:
                raise GitError(f"git can't read {version.path}", fix="run `git fsck`")
            if (
                not strict
                and selection.may_be_binary(version.path)
                and selection.is_binary(blob.data)
            ):
                continue
            where = f" in commit {version.commit[:7]}" if version.commit else ""
            data = blob.data
            if layout.is_table(version.path) and b"\0" not in data:
                data = files.lenient(data).encode()  # A branch's name need not be UTF-8.
            try:
                yield version, files.decode(version.path + where, data)
            except CmError as error:
                unchecked.append(str(error))


def _is_fixable(path: str) -> bool:
    """A `${NAME}` in settings or code would break them."""
    is_answers = path.endswith(f"/{layout.ACKS}")
    return names.is_prose(path) or names.role_of(path) == names.NOTE or is_answers


def _described(path: str, text: str, leaks: list[secrets.Leak]) -> list[Finding]:
    if not leaks:
        return []
    return secrets.describe(path, text, leaks, secrets.remedy() if _is_fixable(path) else _BY_HAND)
