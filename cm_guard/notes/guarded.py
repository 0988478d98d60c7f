"""The guarded files of a worktree, of the next commit, and of past commits.

What git holds is judged by the settings, links and imports that git holds with it.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from cm_guard.base import cache, config, files, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.git import objects, versions
from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.git.versions import Version
from cm_guard.notes import names
from cm_guard.notes.selection import Files, Globs, Selection, matcher, may_lead_on


def in_worktree(project: Project, globs: Globs) -> Selection:
    """Select among the files that git doesn't ignore. `globs` are the worktree's `notes:`."""
    root = project.root
    index = versions.in_index(project.git)
    untracked = project.git.fields("ls-files", "-z", "--others", "--exclude-standard")
    listed = [version.path for version in index] + untracked
    maybe_links = [version.path for version in index if version.is_link] + untracked
    links = {
        path: [_relative(root, path, os.readlink(root / path))]
        for path in maybe_links
        if os.path.islink(f"{root}/{path}")
    }

    # A note or a link that a sparse checkout leaves out still leads to files that it has.
    absent = _files(project.git, left_out(project))

    def read(notes: list[str]) -> Iterator[tuple[str, str]]:
        yield from absent.read(notes)
        for note in notes:
            data = cache.content(f"{root}/{note}")
            if may_lead_on(note, data) and paths.readable(root, note):
                yield note, files.lenient(data)

    return Selection(Files(listed, {**absent.links, **links}, read, root.as_posix()), globs)


def left_out(project: Project) -> list[Version]:
    """Return the index's files that a sparse checkout keeps out of the worktree."""
    if not (project.git_dir / "info/sparse-checkout").exists():
        return []
    listed = project.git.fields("ls-files", "-z", "-t")
    skipped = {entry[2:] for entry in listed if entry.startswith("S ")}
    return [version for version in versions.in_index(project.git) if version.path in skipped]


def in_index(project: Project, globs: Globs) -> Selection:
    """Select among the files of the next commit. The worktree's `globs` only add to its own."""
    return _in_tree(project.git, versions.in_index(project.git), globs)


def staged(project: Project, globs: Globs) -> tuple[list[Version], Selection]:
    """Return what the next commit changes or begins to guard, and all that it guards."""
    git = project.git
    changes, index = versions.staged(git), versions.in_index(git)
    selected = _in_tree(git, index, globs)
    changed = {version.path for version in changes}
    has_new_settings = layout.SETTINGS in changed
    led_to = {p for p in selected.roles if has_new_settings or not names.role_of(p)} - changed
    may_lead = has_new_settings or any(v.is_link or v.path in selected.leading for v in changes)
    if led_to and may_lead and project.head:
        old = _in_tree(
            git, versions.in_commit(git, project.head), () if has_new_settings else globs
        )
        changes += [v for v in index if v.path in led_to and v.path not in old]
    return changes, selected


def _in_tree(git: Git, held: list[Version], globs: Globs) -> Selection:
    return Selection(_files(git, held), next(_globs(git, held), globs), [globs])


def in_commits(git: Git, held: list[Version], globs: Globs, other_globs: Globs) -> Selection:
    """Select what is guarded in any commit of a range, given every version that they hold."""
    return Selection(_files(git, held), globs, [other_globs, *_globs(git, held)])


def globs_in(settings: bytes | None) -> Globs:
    """Return the `notes:` of stored settings, whatever else is wrong with them."""
    try:
        globs = config.notes_in(files.lenient(settings))
        matcher(globs)
    except (CmError, ValueError):
        return ()
    return globs


def _globs(git: Git, held: list[Version]) -> Iterator[Globs]:
    blobs = {v.blob for v in held if v.path == layout.SETTINGS and not v.is_link}
    return map(globs_in, objects.blobs(git, blobs))


def _files(git: Git, held: list[Version]) -> Files:
    by_path: dict[str, list[Version]] = defaultdict(list)
    for version in held:
        by_path[version.path].append(version)
    links: dict[str, list[str]] = defaultdict(list)
    for path, target in _texts(git, (version for version in held if version.is_link)):
        links[path].append(_relative(git.folder, path, target))

    def read(notes: list[str]) -> Iterator[tuple[str, str]]:
        return _texts(git, (v for note in notes for v in by_path[note] if not v.is_link))

    return Files(list(by_path), dict(links), read, git.folder.as_posix())


def _texts(git: Git, wanted: Iterable[Version]) -> Iterator[tuple[str, str]]:
    """Yield each path with its text. What a partial clone lacks is not fetched for this."""
    distinct = list({(version.path, version.blob): None for version in wanted})
    with objects.Objects(git, limit=files.NOTE_LIMIT, offline=True) as reader:
        for (path, _), blob in zip(distinct, reader.stored(b for _, b in distinct), strict=True):
            if blob:
                yield path, files.lenient(blob.data)


def _relative(root: Path, link: str, target: str) -> str:
    """Return a link's target from the link's folder, if it is a full path into the project."""
    target = target.removeprefix("\\\\?\\")
    if Path(target).is_relative_to(root):
        target = os.path.relpath(target, (root / link).parent)
    return target.replace(os.sep, "/")
