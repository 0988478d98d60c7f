"""The steps that keep a secret from being committed or pushed."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cm_guard.base import atomic, cache, context_link, layout
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Result, sum_up
from cm_guard.contexts import view
from cm_guard.contexts.state import State, lock
from cm_guard.git import versions
from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.git.versions import Version
from cm_guard.hooks.common import complain, find_project, project_and_settings, say
from cm_guard.hooks.fast import reach
from cm_guard.notes import names
from cm_guard.notes.selection import Globs, Selection

if TYPE_CHECKING:
    from cm_guard.git.pushes import Push

_IN_PUSH = (
    "take it out of that commit (`git rebase -i`); if it is no secret, `git push --no-verify`"
)


def scan_staged(job: str) -> bool:
    from cm_guard.notes import guarded
    from cm_guard.secrets import scan

    project, settings = project_and_settings()
    changes, selected = guarded.staged(project, settings.notes)
    result = scan.staged(project.git, changes, selected, scan.Gate.of(project))
    if job == "secrets":
        # `pre-commit run --all-files`, as in CI, stages nothing and names the files instead.
        result = sum_up([result, in_worktree(_arguments()), _range_of_framework()])
    if complain(result):
        return True
    if job != "pre-merge-commit":
        _unstage_generated(project, changes)
    _remember(project, selected, changes)
    return False


def learn(job: str) -> bool:
    """Tell the hot path what is guarded, where no `scan_staged` does."""
    prepare(*project_and_settings())
    return False


def prepare(project: Project, settings: Settings) -> None:
    from cm_guard.notes import guarded

    _remember(project, guarded.in_index(project, settings.notes), versions.staged(project.git))


def _unstage_generated(project: Project, changes: list[Version]) -> None:
    """Keep the private brief out of a commit that a `!` rule in `.gitignore` has let it into."""
    shown = State(project.git_dir).shown

    def is_ours(path: str) -> bool:
        named = (layout.CONTEXT_LINK, layout.BRIEF, layout.IN_USE, layout.WAITING_SIGN)
        if path in named or _is_brief_copy(path):
            return True
        if path.startswith(f"{layout.CONTEXT_LINK}/"):
            return bool(context_link.target(project.root))  # To git, a junction is a folder.
        if not shown or path not in shown.files:
            return False
        return view.is_in_place(shown, path, cache.content(project.root / path))

    ours = [v.path for v in changes if (v.is_file or v.is_link) and is_ours(v.path)]
    # What a merge brings is somebody else's.
    if not ours or (project.git_dir / "MERGE_HEAD").exists():
        return
    from cm_guard.git import worktree

    # One that git ignores was added with `--force`, on purpose.
    meant = worktree.ignored(project.git, ours)
    if project.head:
        meant.update(project.git.fields("ls-tree", "-z", "--name-only", project.head, "--", *ours))
    for path in sorted(set(ours) - meant):
        project.git("update-index", "--force-remove", "--", path)
        say(f"{path} is cm's own file for this worktree, so it is left out of this commit")


def _is_brief_copy(path: str) -> bool:
    """Know an agent's copy without the cache. `docs/cm-brief.md` is somebody's own page."""
    return "/cm-brief." in path and path.partition("/")[0] in (*names.AGENT_FOLDERS, ".github")


def _remember(project: Project, selected: Selection, changes: list[Version]) -> None:
    """Tell the hot path, and the script that stands in for a lost cm, what is guarded."""
    if not (project.git_dir / layout.STATE).exists():
        return
    hints = sorted(selected.hints)
    file, patterns = project.common_dir / layout.HINTS, os.fsencode(names.hints_for_grep(hints))
    with suppress(CmError, OSError), lock(project.git_dir, patience=1):
        if cache.content(file) != patterns:
            atomic.write(file, patterns, sync=False)
        state = State(project.git_dir)
        if state.is_loaded:
            staged = [version.path for version in changes]
            lines = reach.listed(selected.hints, selected.absent)
            reach.remember(state, project.root, lines, project.head, staged)
            state.guarded = cache.checksum(os.fsencode("\0".join(sorted(selected.roles))))
            state.save()


def in_worktree(paths: list[str]) -> Result:
    """Check those of these files that are guarded, as they lie."""
    from cm_guard.notes import catalog
    from cm_guard.secrets import scan

    project, settings = project_and_settings()
    named = {Path(os.path.realpath(project.root / path)) for path in paths}
    places = catalog.guarded_in_project(project, settings) if named else []
    places = [place for place in places if place.file in named]
    found = scan.in_files(places, project)
    return sum_up([found, scan.left_out(project, settings.notes, set(paths))]) if paths else found


def _range_of_framework() -> Result:
    """Check the commits of `pre-commit run --from-ref`: a later one may have hidden a secret."""
    start, end = (os.environ.get(f"PRE_COMMIT_{side}_REF") for side in ("FROM", "TO"))
    if not (start and end):
        return Result(0, [])
    from cm_guard.secrets import history

    project, settings = project_and_settings()
    tips, known = (versions.commits_of(project.git, [name]) for name in (end, start))
    return history.of_push(project.git, tips, known, project.root, settings.notes)


def scan_pushed(job: str) -> bool:
    """Catch what skipped pre-commit, as a cherry-pick or a resolved rebase does."""
    from cm_guard.git import pushes

    git = Git(Path.cwd())
    if first := os.environ.get("PRE_COMMIT_LOCAL_BRANCH"):
        # The pre-commit framework keeps git's input to itself, and names only one ref.
        remote = [os.environ.get(f"PRE_COMMIT_REMOTE_{part}", "") for part in ("NAME", "URL")]
        push = pushes.inferred(git, pushes.command_line(), remote, first)
    elif "PRE_COMMIT_FROM_REF" in os.environ:
        return complain(_range_of_framework())
    elif lines := _input().strip():
        push = pushes.described(git, lines, _arguments())
    else:
        # Either nothing is sent, or a line above cm's in the hook has read the input.
        push = pushes.inferred(git, pushes.command_line(), _arguments())
    return complain(pushed(git, push))


def pushed(git: Git, push: "Push") -> Result:
    if not push.objects:
        return Result(0, [])
    from cm_guard.secrets import history

    git = git.as_sent()
    root: Path | None = None  # A bare clone has none, and no settings of its own.
    globs: Globs = ()
    tips, parts = push.tips(git), []
    if find_project():
        project, settings = project_and_settings()
        root, globs = project.root, settings.notes
        if project.head and (others := [tip for tip in tips if tip != project.head]):
            parts.append(history.of_subtrees(git, others, push.known, root, globs))
    found = sum_up([history.of_push(git, tips, push.known, root, globs), *parts])
    results = [found._replace(findings=[f._replace(fix=_IN_PUSH) for f in found.findings])]
    if len(tips) < len(push.objects):
        results += [history.of_tree(git, tree, root, globs) for tree in push.trees(git)]
    return sum_up(results)


def scan_store_commit(job: str) -> bool:
    from cm_guard.store.sync import guard

    return complain(guard.staged(Project.require(Path.cwd())))


def scan_store_push(job: str) -> bool:
    from cm_guard.store.sync import guard

    return complain(guard.pushed(Project.require(Path.cwd()), _input(), _arguments()))


def _arguments() -> list[str]:
    return sys.argv[2:]


def _input() -> str:
    return os.fsdecode(sys.stdin.buffer.read())


# If one of these fails, nothing was checked, so git stops.
STEPS = (scan_staged, scan_pushed, scan_store_commit, scan_store_push)
