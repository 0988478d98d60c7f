"""Commands that put cm into a project or a shell, and take it out."""

from contextlib import suppress
from pathlib import Path

import click

from cm_guard import agents
from cm_guard.base import paths
from cm_guard.base.errors import CmError
from cm_guard.cli import here, output
from cm_guard.contexts.refresh import record_everything, refresh
from cm_guard.contexts.showing import refresh_files
from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.recall import DEFAULT_MODEL
from cm_guard.store import Store


@click.command("init")
@click.option(
    "--agent",
    "names",
    type=click.Choice(agents.NAMES),
    multiple=True,
    help="Have this agent load the brief by itself. Repeat it for several.",
)
@click.option("--ci", type=click.Choice(["github"]), help="Also write the nightly workflow.")
@click.option("--pre-commit", is_flag=True, help="Run the hooks through the pre-commit framework.")
@click.option(
    "--source",
    metavar="URL[@REF]",
    help="The git repository that CI or pre-commit gets cm-guard from.",
)
@click.option(
    "--project",
    "project_name",
    metavar="NAME",
    help="Share the contexts of the project of this name, or start one that stays apart.",
)
@click.option(
    "--semantic",
    "model",
    is_flag=False,
    flag_value=DEFAULT_MODEL,
    metavar="[MODEL]",
    help="Find code by meaning too, with a model from Hugging Face or from a folder.",
)
def init_command(
    model: str | None,
    project_name: str | None,
    names: tuple[str, ...],
    ci: str | None,
    pre_commit: bool,
    source: str | None,
) -> int:
    """Install the hooks in this clone, beside any that it has. Running it again is safe.

    \b
    Example:
      cm init --agent claude --ci github
    """
    from cm_guard.agents import wiring
    from cm_guard.hooks import gate
    from cm_guard.install import hooks, managers, removal, workflow
    from cm_guard.install import pre_commit as framework

    Git(Path.cwd()).require_recent()
    project = Project.require()
    if project_name is not None:
        _choose_project(project, project_name)
    with here.workspace(project) as workspace:
        with workspace.store.locked():
            hooks.guard_store(workspace.store.home)
        if pre_commit:
            lines = framework.add(project, source)
            managers.connect_checkouts(project)
        else:
            lines = managers.connect(project)
        lines += workflow.add(project, source) if ci else []
        lines += wiring.wire(project, names)
        saved = workspace.save_edits()
        workspace.remarks += lines
        record_everything(workspace)
        refresh_files(workspace)
    gate.prepare(project, workspace.settings)
    if agents.wired(project) or project_name:
        for tree in removal.worktrees(project)[1:]:
            refresh(tree)
    code = output.complain(saved)
    if model is not None:
        from cm_guard.recall import meaning

        output.say(meaning.set_up(project, model or DEFAULT_MODEL))
    return code


def _choose_project(project: Project, name: str) -> None:
    from cm_guard.contexts import naming

    output.complain(refresh(project, output.say))
    for remark in naming.choose(project, Store(project.store_home), name):
        output.say(remark)


@click.command("uninstall")
def uninstall_command() -> None:
    """Remove the hooks, the generated files and the agents' wiring. The notes stay.

    \b
    Example:
      cm uninstall
    """
    from cm_guard.agents import wiring
    from cm_guard.contexts import generated, membership, taken
    from cm_guard.install import pre_commit, removal
    from cm_guard.store import waiting

    project = Project.require()
    was_here = project.in_use or (project.common_dir / "cm").exists()
    lines: list[str] = []
    taken.from_removed_worktrees(project, lines)  # If this fails, the only copy must stay.
    with suppress(CmError, OSError):
        output.complain(refresh(project, output.say, thorough=True))
        for tree in removal.worktrees(project)[1:]:
            if waiting.folders(tree):
                refresh(tree, output.say)
        if project.clone_id:
            membership.leave(project, Store(project.store_home))
    lines += pre_commit.remove(project)
    trees = removal.worktrees(project)
    lines += [line for tree in trees for line in wiring.unwire(tree)]
    lines += [line for tree in trees for line in generated.remove(tree)]
    removal.remove(project)
    for line in lines:
        output.say(line)
    if was_here or lines:
        output.say(f"removed from this project; the notes stay in {project.store_home}")
    else:
        output.say("there was nothing of cm's in this project")


@click.command("shell-init")
@click.argument("shell", type=click.Choice(["bash", "zsh"]))
def shell_init_command(shell: str) -> None:
    """Print shell code for completion, CM_PROJECT and CM_CONTEXT, and a reminder to save.

    \b
    Example:
      eval "$(cm shell-init bash)"
    """
    from click.shell_completion import BashComplete, ShellComplete, ZshComplete

    from cm_guard.cli import cm

    completion = (BashComplete if shell == "bash" else ZshComplete)(cm, {}, "cm", "_CM_COMPLETE")
    if shell == "zsh":
        click.echo("(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }")
    # The bash of macOS is 3.2. Click would warn of it, and use two things that it lacks.
    source = ShellComplete.source(completion).replace(" -o nosort", "")
    click.echo(source.replace("compopt ", "compopt 2>/dev/null "))
    click.echo(paths.shipped("hooks/prompt.sh").read_text(encoding="utf-8"), nl=False)
