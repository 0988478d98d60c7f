"""`cm scan`."""

from collections.abc import Sequence

import click

from cm_guard import secrets
from cm_guard.base import paths
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Result, sum_up
from cm_guard.cli import output
from cm_guard.git.project import Project, store_home_of
from cm_guard.notes import catalog, guarded
from cm_guard.secrets import scan
from cm_guard.secrets.rule import KNOWN

_SHALLOW = "this clone is shallow, so older commits were not checked; run `git fetch --unshallow`"


@click.command()
@click.argument("names", nargs=-1, metavar="[PATH|-]...")
@click.option("--staged", is_flag=True, help="Check the notes as they are staged.")
@click.option("--history", is_flag=True, help="Check the past commits of notes and saves.")
@click.option("--fix", is_flag=True, help="Replace each value with ${NAME} and keep it aside.")
@output.format_option
def scan_command(names: tuple[str, ...], staged: bool, history: bool, fix: bool, form: str) -> int:
    """Find secrets in the project's notes and agents' settings, or in the named files and folders.

    A value is never printed. --fix moves it to secrets.md in the store, which is never
    committed. With --history it rewrites saves that were not pushed, and never the project.

    \b
    Example:
      cm scan --fix memory/
    """
    if staged + history + bool(names) > 1:
        raise click.UsageError("Give only one of PATH, --staged and --history.")
    if fix and "-" in names:
        raise click.UsageError("--fix rewrites files, so it can't take standard input.")
    if history:
        return output.report(_history(Project.find(), fix=fix), form)

    def check() -> Result:
        return _named(names, fix=fix) if names else _in_project(staged=staged, fix=fix)

    result = check()
    # A value that one note gave away may stand without a cue in a note that was fixed before it.
    if fix and any(finding.rule == KNOWN for finding in result.findings):
        result = check()
    return output.report(result, form)


def _in_project(*, staged: bool, fix: bool) -> Result:
    project = Project.require()
    settings = project.settings()
    # One remedy must serve whether a secret is staged or not, as after a refused `git commit -a`.
    restaged = scan.fix_staged(project, *guarded.staged(project, settings.notes)) if fix else []
    if not staged:
        places = catalog.all_guarded(project, settings)
        if fix:
            _fix(places, project, restaged)
        return sum_up([scan.in_files(places, project), scan.left_out(project, settings.notes)])
    if fix:
        # The worktree's copy follows, or the next `git add` would bring the secret back.
        copies = (paths.readable(project.root, path) for path in restaged)
        _fix(catalog.named([str(file) for file in copies if file], project), project, restaged)
    changes, selected = guarded.staged(project, settings.notes)
    return scan.staged(project.git, changes, selected, scan.Gate.of(project))


def _named(names: Sequence[str], *, fix: bool) -> Result:
    try:
        project = Project.find()
    except CmError:
        # Named files can be checked without git. Only the project's baseline goes unread.
        project = None
    places = catalog.named([name for name in names if name != "-"], project, others=True)
    if fix:
        _fix(places, project)
    checked, found, unchecked = scan.in_files(places, project)
    if "-" in names:
        text = output.text_or_input("-")
        return Result(checked + 1, [*found, *secrets.findings("-", text)], unchecked)
    return Result(checked, found, unchecked)


def _fix(places: list[catalog.NoteFile], project: Project | None, also: Sequence[str] = ()) -> None:
    from cm_guard.secrets import vault
    from cm_guard.store import notes

    changed = []
    for note, text in scan.fix(catalog.read(places, []), project):
        notes.rewrite(project, note, text)
        changed.append(note._replace(text=""))
    for path in dict.fromkeys([*also, *(note.path for note in changed)]):
        output.say(f"moved the secrets of {path} to {vault.file(store_home_of(project))}")
    if project and any(note.file.is_relative_to(project.store_home.resolve()) for note in changed):
        from cm_guard.contexts import refresh

        refresh.refresh(project)


def _history(project: Project | None, *, fix: bool) -> Result:
    from cm_guard.secrets import history
    from cm_guard.store import Store
    from cm_guard.store.sync import guard

    store, results = Store(store_home_of(project)), []
    if project:
        globs = project.settings().notes
        results.append(history.of_project(project.git, ["--all"], scan.Gate.of(project), globs))
        if project.shallow:
            results.append(Result(0, [], [_SHALLOW]))
    if store.exists:
        if fix:
            from cm_guard.contexts import refresh
            from cm_guard.store.sync.clean import clean_history

            if rewritten := clean_history(store):
                refresh.drop_caches(store)
            output.say(f"unpushed saves rewritten: {rewritten}")
            if project:
                refresh.for_reading(project)  # The context's folder may have a new name.
        refs = store.git("for-each-ref", "--format=%(refname)").splitlines()
        results += [history.of_store(store.git, ["--all"]), guard.refs(store.git, refs, refs)]
    if not results:
        raise CmError("there is no project here and no store", fix="run cm inside a git project")
    return sum_up(results)
