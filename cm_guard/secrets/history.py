"""Looking for secrets in past commits, such as those that a push would send."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import layout, paths
from cm_guard.base.finding import Finding, Result, sum_up
from cm_guard.git import log, objects, versions
from cm_guard.git.runner import Git
from cm_guard.git.versions import Version
from cm_guard.notes import guarded, names
from cm_guard.notes.selection import Globs, Selection
from cm_guard.secrets import scan
from cm_guard.secrets.scan import Gate

_IN_STORE = "revoke it if it was pushed; `cm scan --history --fix` cleans the saves that weren't"
_IN_PROJECT = "revoke it: anyone with this commit can read it"

_Commits = dict[str, log.Commit]


def of_project(
    git: Git, revisions: list[str], gate: Gate, globs: Globs, other_globs: Globs = ()
) -> Result:
    """Check the files that `globs` leave guarded in any of these commits."""
    commits = _commits(git, revisions)
    written = versions.written(git, commits)
    parents = {parent for commit in commits.values() for parent in commit.parents}
    tips = [commit for commit in commits if commit not in parents]
    inherited = dict.fromkeys(
        v for old in _start(git, commits) for v in versions.in_commit(git, old)
    )
    selected = guarded.in_commits(git, [*inherited, *written], globs, other_globs)
    wanted = [v for v in written if v.path in selected and not v.is_link]

    @cache
    def guarded_at(commit: str) -> Selection:
        return guarded.in_commits(git, versions.in_commit(git, commit), globs, other_globs)

    def counts(version: Version) -> bool:
        """A file that a note led to only long before, or long after, is no note."""
        if names.role_of(version.path):
            return True
        if any(version.path in guarded_at(commit) for commit in (version.commit, *tips)):
            return True
        # Only these commits can have led a note to it.
        edits = [v.commit for v in written if v.is_link or v.path in selected]
        merges = [commit.id for commit in commits.values() if len(commit.parents) > 1]
        holders = versions.holding(git, version, dict.fromkeys([*edits, *merges]))
        return any(version.path in guarded_at(commit) for commit in holders)

    return _of_files(git, wanted, commits, gate, _IN_PROJECT, counts)


def of_push(git: Git, tips: list[str], known: list[str], root: Path | None, globs: Globs) -> Result:
    """Check each tip's new commits by the tip's settings. `globs` are those of the worktree."""
    asked = (f"{tip}:{path}" for tip in tips for path in (layout.SETTINGS, scan.BASELINE))
    held = objects.blobs(git, asked)
    alike: dict[tuple[bytes | None, bytes | None], list[str]] = defaultdict(list)
    for tip, settings, baseline in zip(tips, held[::2], held[1::2], strict=True):
        alike[settings, baseline].append(tip)
    # Settings that git doesn't track are this person's own, on every branch.
    personal = globs if globs and not git("ls-files", "--", layout.SETTINGS) else ()
    results = []
    for (settings, baseline), group in alike.items():
        own = personal if settings is None else guarded.globs_in(settings)
        results.append(of_project(git, [*group, "--not", *known], Gate(root, baseline), own, globs))
    return sum_up(results)


def of_subtrees(git: Git, tips: list[str], known: list[str], root: Path, globs: Globs) -> Result:
    """Check each tip that is a folder of HEAD, as `git subtree` makes one, by its paths there."""
    rows = (row.split(maxsplit=3) for row in git.fields("ls-tree", "-rdz", "--full-tree", "HEAD"))
    folders = {tree: folder for _, _, tree, folder in rows}
    trees = git("rev-parse", *(f"{tip}^{{tree}}" for tip in tips)).split()
    results = []
    for tip, folder in ((t, folders[x]) for t, x in zip(tips, trees, strict=True) if x in folders):
        commits = _commits(git, [tip, "--not", *known])
        # `of_push` has checked what keeps its role without the folder.
        rest = (v for v in versions.written(git, commits) if not names.role_of(v.path))
        written = [v._replace(path=f"{folder}/{v.path}") for v in rest if not v.is_link]
        selected = guarded.in_commits(git, [*versions.in_commit(git, "HEAD"), *written], globs, ())
        wanted = [v for v in written if v.path in selected]
        results.append(_of_files(git, wanted, commits, Gate(root), _IN_PROJECT))
    return sum_up(results)


def of_tree(git: Git, tree: str, root: Path | None, globs: Globs) -> Result:
    held = versions.in_commit(git, tree)
    return scan.staged(git, held, guarded.in_commits(git, held, globs, ()), Gate(root))


def of_store(git: Git, revisions: list[str]) -> Result:
    """Check all that travels with these commits: files, their paths, messages and authors."""
    commits = _commits(git, revisions)
    written = versions.written(git, commits)
    checked, in_files, unchecked = _of_files(git, written, commits, scan.StoreGate(), _IN_STORE)
    found = [*in_files, *_in_paths(git, written, commits), *_in_commits(commits)]
    return Result(checked, found, unchecked)


def _in_paths(git: Git, written: list[Version], commits: _Commits) -> Iterator[Finding]:
    """Check the names that these commits bring in. An older one has left already."""
    first_commit = {part: v.commit for v in reversed(written) for part in v.path.split("/")}
    found = {part: in_label("(path)", paths.decode_name(part), _IN_STORE) for part in first_commit}
    if any(found.values()):
        older = names_in(git, _start(git, commits))
        for part, findings in found.items():
            if part not in older:
                yield from _dated(findings, commits[first_commit[part]])


def _in_commits(commits: _Commits) -> Iterator[Finding]:
    for author, commit in {commit.author: commit for commit in commits.values()}.items():
        yield from _dated(in_label("(author)", author, _IN_STORE), commit)
    for commit in commits.values():
        yield from _dated(in_label("(commit message)", commit.message, _IN_STORE), commit)


def in_label(what: str, text: str, fix: str) -> list[Finding]:
    """Check text that is no file's content, and that a report calls `what`."""
    return secrets.describe(what, text, secrets.find(text), fix, verb="held")


def names_in(git: Git, commits: list[str]) -> set[str]:
    """Return the names of these commits' files and folders."""
    held = (version for commit in commits for version in versions.in_commit(git, commit))
    return {part for version in held for part in version.path.split("/")}


def _start(git: Git, commits: _Commits) -> list[str]:
    """Return the commits that a range grew from, unless a shallow clone lacks them."""
    parents = {parent for commit in commits.values() for parent in commit.parents}
    return versions.commits_of(git, list(parents.difference(commits)))


def _commits(git: Git, revisions: list[str]) -> _Commits:
    return {c.id: c for c in log.commits(git, "--reverse", "--topo-order", *revisions)}


def _of_files(
    git: Git,
    wanted: list[Version],
    commits: _Commits,
    gate: Gate,
    fix: str,
    counts: Callable[[Version], bool] = lambda _: True,
) -> Result:
    """Report each secret once for a file, at the first commit that `counts`, which may be slow."""
    first: dict[tuple[str, str], Version] = {}
    for version in wanted:
        first.setdefault((version.path, version.blob), version)
    found: list[Finding] = []
    unchecked: list[str] = []
    seen: set[tuple[str, str]] = set()
    # The store is the foreign repository, and nothing leaves it unread.
    for version, text in scan.texts(git, list(first.values()), unchecked, strict=git.foreign):
        path = version.path
        here = {leak: (path, text[leak.start : leak.end]) for leak in gate.find(path, text)}
        new = [leak for leak, identity in here.items() if identity not in seen]
        if not new or not counts(version):
            continue
        seen.update(here.values())
        findings = secrets.describe(path, text, new, fix, verb="held")
        found += _dated(findings, commits[version.commit])
    return Result(len(first) - len(unchecked), found, unchecked)


def _dated(findings: Iterable[Finding], by: log.Commit) -> Iterator[Finding]:
    for finding in findings:
        yield finding._replace(commit=by.id, author=secrets.redact_all(by.author), date=by.date)
