"""Looking for secrets in notes, as they lie, as they are staged and as they were."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import files, parallel, paths
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Finding, Result
from cm_guard.git import versions
from cm_guard.git.project import Project, store_home_of
from cm_guard.git.runner import Git, GitError
from cm_guard.notes import kinds
from cm_guard.notes.kinds import Note
from cm_guard.secrets.finder import find_all

_BASELINE = ".secrets.baseline"
_IN_STORE = "revoke it if it was pushed; `cm scan --history --fix` cleans the saves that weren't"
_IN_PROJECT = "revoke it: anyone with this commit can read it"


class _Gate:
    """The finder, less what the baseline of the project at `root` allows."""

    def __init__(self, root: Path | None) -> None:
        self.root = root

    def find(self, path: str, text: str) -> list[secrets.Leak]:
        return self.refused(path, text, secrets.find(text))

    def refused(self, path: str, text: str, found: list[secrets.Leak]) -> list[secrets.Leak]:
        return [leak for leak in found if not self._allows(path, text, leak)]

    @cached_property
    def _allows(self) -> Callable[[str, str, secrets.Leak], bool]:
        text = files.read_or_empty(paths.readable(self.root, _BASELINE) if self.root else None)
        if not text:
            return lambda *_: False
        from cm_guard.secrets.baseline import Baseline

        return Baseline(_BASELINE, text).allows


def notes(notes: Iterable[Note], project: Project | None) -> list[Finding]:
    gate, fix = _Gate(project.root if project else None), secrets.remedy()
    texts = ((note.path, note.text) for note in notes)
    return [
        finding
        for path, text, found in find_all(
            texts, partial(parallel.each, size=lambda piece: len(piece[0]))
        )
        for finding in secrets.describe(path, text, gate.refused(path, text, found), fix)
    ]


def staged(project: Project, settings: Settings) -> Result:
    """Check what the next commit would hold, whatever the worktree holds."""
    gate, fix = _Gate(project.root), secrets.remedy()
    wanted = _staged_notes(project, settings)
    unchecked: list[str] = []
    found: list[Finding] = []
    for version, text in _texts(project.git, wanted, unchecked):
        found += secrets.describe(version.path, text, gate.find(version.path, text), fix)
    return Result(len(wanted) - len(unchecked), found, unchecked)


def history(
    git: Git, revisions: list[str], is_note: Callable[[str], bool], *, messages: bool
) -> Result:
    """Check past commits. Each secret is reported once for a note, at the commit that added it."""
    from cm_guard.git import log

    commits = {
        commit.id: commit for commit in log.commits(git, "--reverse", "--topo-order", *revisions)
    }
    first: dict[str, versions.Version] = {}
    for version in versions.written(git, commits):
        if is_note(version.path):
            first.setdefault(version.blob, version)
    # The store has no baseline: one that a remote sent must not open the gate.
    gate, fix = (_Gate(None), _IN_STORE) if git.foreign else (_Gate(git.folder), _IN_PROJECT)

    def dated(path: str, text: str, leaks: list[secrets.Leak], by: log.Commit) -> Iterator[Finding]:
        for finding in secrets.describe(path, text, leaks, fix, verb="held"):
            yield finding._replace(commit=by.id, author=secrets.redact(by.author), date=by.date)

    found: list[Finding] = []
    unchecked: list[str] = []
    seen: set[tuple[str, str]] = set()
    for version, text in _texts(git, list(first.values()), unchecked):
        path = version.path
        here = {leak: (path, text[leak.start : leak.end]) for leak in gate.find(path, text)}
        new = [leak for leak, identity in here.items() if identity not in seen]
        seen.update(here.values())
        found += dated(path, text, new, commits[version.commit])
    if messages:
        for commit in commits.values():
            path, text = "(commit message)", commit.message
            found += dated(path, text, gate.find(path, text), commit)
    return Result(len(first) - len(unchecked), found, unchecked)


def fix(notes: Iterable[Note], project: Project | None) -> Iterator[tuple[Note, str]]:
    """Copy the secrets of Markdown notes to the vault. Yield each such note and its new text."""
    from cm_guard.secrets import vault

    gate, home = _Gate(project.root if project else None), store_home_of(project)
    for note in notes:
        if kinds.is_markdown(note.path) and note.file != vault.file(home).resolve():
            text = vault.take_out(home, note.text, partial(gate.find, note.path))
            if text != note.text:
                yield note, text


def fix_staged(project: Project, settings: Settings) -> list[str]:
    """Move the secrets of staged content to the vault, and return the paths that changed."""
    from cm_guard.secrets import vault

    gate, changed = _Gate(project.root), []
    for version, text in _texts(project.git, _staged_notes(project, settings), []):
        clean = vault.take_out(project.store_home, text, partial(gate.find, version.path))
        if clean != text:
            versions.restage(project.git, version, clean.encode())
            changed.append(version.path)
    return changed


def _staged_notes(project: Project, settings: Settings) -> list[versions.Version]:
    is_note = kinds.selector(settings.notes)
    markdown = [v for v in versions.staged(project.git) if kinds.is_markdown(v.path)]
    if all(is_note(version.path) for version in markdown):
        return markdown
    # CLAUDE.md may be a link to a file of any name.
    linked = {paths.readable(project.root, p) for p in versions.links(project.git) if is_note(p)}
    return [v for v in markdown if is_note(v.path) or project.root / v.path in linked]


def _texts(
    git: Git, wanted: list[versions.Version], unchecked: list[str]
) -> Iterator[tuple[versions.Version, str]]:
    from cm_guard.git.objects import Objects

    with Objects(git, limit=files.NOTE_LIMIT + 1) as objects:
        blobs = objects.stored(version.blob for version in wanted)
        for version, blob in zip(wanted, blobs, strict=True):
            if not blob:
                raise GitError(f"git can't read {version.path}", fix="run `git fsck`")
            where = f" in commit {version.commit[:7]}" if version.commit else ""
            try:
                yield version, files.decode(version.path + where, blob.data)
            except CmError as error:
                unchecked.append(str(error))
