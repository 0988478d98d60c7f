"""Commands that write the team's notes under memory/, and private rules."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from cm_guard import memory, secrets
from cm_guard.base.finding import Refused, Result
from cm_guard.cli import here, output
from cm_guard.contexts import same_work
from cm_guard.contexts.refresh import refresh_everywhere
from cm_guard.contexts.showing import refresh_after
from cm_guard.git.project import Project, store_home_of
from cm_guard.memory import teach
from cm_guard.notes import private
from cm_guard.store import Store


@contextmanager
def _gated() -> Iterator[None]:
    """A refusal names a line of the note, so add that the line was never written."""
    try:
        yield
    except Refused as refusal:
        fix = secrets.remedy("put a name such as ${API_KEY} for the value")
        code = output.complain(Result(0, [found._replace(fix=fix) for found in refusal.findings]))
        output.say("nothing was written")
        raise click.exceptions.Exit(code) from None


@click.command("handoff")
@click.argument("name", required=False)
@click.argument("dash", metavar="[-]", type=click.Choice(["-"]), required=False)
def handoff_command(name: str | None, dash: str | None) -> None:
    """Write memory/handoffs/NAME.md from the context in use and the branch's changes.

    With no NAME it updates the branch's open handoff, or else takes the context's name. Commit
    the file to hand the work over.

    With `-`, standard input gives fields as Markdown, under the headings Role, Objective,
    Constraints, Progress, Decisions, Next Steps and Shared Resources. Running it again updates
    the file and keeps hand edits.

    \b
    Example:
      cm handoff refunds
    """
    from cm_guard.memory import handoff

    if name == "-":
        name, dash = None, name
    given = output.text_or_input(dash) if dash else None
    with _gated(), here.workspace() as workspace:
        stem = handoff.usual_name(workspace.work) if name is None else name
        path, warnings = refresh_after(
            workspace,
            lambda: handoff.write(workspace.work, workspace.label, stem, given, workspace.remarks),
        )
    click.echo(path)
    if warnings:
        output.complain(Result(0, warnings))


@click.command("teach")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--kind",
    type=click.Choice(list(memory.RULE_FILES)),
    help="The default is style, or decision with --when.",
)
@click.option("--when", default="", metavar="CONDITION", help="When it holds. A decision needs it.")
@click.option(
    "--scope",
    type=click.Choice(memory.SCOPES),
    help="For the team, in memory/, which is the default; private, in this project; or private, "
    "in every project.",
)
@click.option("--drop", is_flag=True, help="Drop the rule that holds TEXT, in any scope.")
def teach_command(
    words: tuple[str, ...], kind: str | None, when: str, scope: str | None, drop: bool
) -> None:
    """Add one rule, unless it is there. A TEXT of - is read from standard input.

    Style, preferences and private rules are in every brief. The team's decisions and conventions
    load when the task calls for them.

    \b
    Example:
      cm teach --kind decision --when "memory is under 1 GB" "Cache in process, not in Redis"
      cm teach --drop Redis
    """
    text = output.text_or_input(" ".join(words))
    if drop and (kind or when):
        raise click.UsageError("--drop finds a rule by its words, so it takes no --kind or --when.")
    if drop:
        _drop(text, [scope] if scope else memory.SCOPES)
        return
    rule, scope = teach.worded(text, kind, when), scope or "project"
    with _gated():
        path, added = _teach_team(rule) if scope == "project" else _teach_privately(rule, scope)
    if not added:
        output.say(f"{path} has that rule already")
    else:
        output.say(f"added to {path}" + (", for you to commit" if scope == "project" else ""))


def _drop(part: str, scopes: Sequence[str]) -> None:
    from cm_guard.memory import rules

    project = Project.find()
    store = Store(store_home_of(project))
    with _gated():
        if project:
            with here.workspace(project) as workspace:
                said = refresh_after(workspace, lambda: rules.drop(store, project, scopes, part))
        else:
            said = rules.drop(store, None, scopes, part)
    refresh_everywhere(store, output.say)
    for remark in said:
        output.say(remark)


def _teach_team(rule: teach.Rule) -> tuple[str, bool]:
    with here.workspace() as workspace:
        project, language = workspace.project, workspace.settings.language
        apart = not (project.branch and same_work.is_default(project, project.branch))
        return refresh_after(
            workspace, lambda: teach.add(project.root, rule, language, on_a_branch=apart)
        )


def _teach_privately(rule: teach.Rule, scope: str) -> tuple[str, bool]:
    project = Project.find()
    store = Store(store_home_of(project))
    if scope == "user":
        file = private.of_user(store.contexts)
        added = teach.add_private(
            store, file, rule, project.settings().language if project else "en"
        )
    else:
        with here.workspace(project) as workspace:
            file, language = private.of_project(workspace.folder), workspace.settings.language
            added = refresh_after(workspace, lambda: teach.add_private(store, file, rule, language))
    refresh_everywhere(store, output.say)
    return str(file), added
