"""`cm cat`. Scripts and prompts call it often, so it loads the store only if something changed."""

from pathlib import Path

import click

from cm_guard import secrets
from cm_guard.base import files, layout
from cm_guard.contexts import view
from cm_guard.git.project import Project


@click.command("cat")
@click.argument("name", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["md", "text", "json"]),
    default="md",
    help="The whole note, the note without its front matter, or its parts as JSON.",
)
def cat_command(name: str | None, form: str) -> None:
    """Print the context in use, or the one called NAME, with any secret redacted.

    NAME is a context's, a branch's, or PROJECT/NAME.

    \b
    Example:
      cm cat --format text
    """
    folder, text = _named(name) if name else _in_use(Project.require())
    text = files.without_bom(secrets.redact(text))
    if form == "md":
        click.echo(text, nl=False)
        return
    from cm_guard.notes import headings
    from cm_guard.notes.document import Document

    note = Document(text)
    body = note.body.replace("\r\n", "\n").strip("\n") + "\n"
    if form == "json":
        import json

        from cm_guard.store.context import Context

        found = {section.key: None for section in note.sections if section.key}
        keys = dict.fromkeys(headings.CONTEXT_SECTIONS) | found
        parts = {key: note.meta(key) for key in note.fields} | {
            "name": secrets.redact(Context(folder).name),
            "sections": {key: [item.text for item in note.items(key)] for key in keys},
            "content": body,
        }
        click.echo(json.dumps(parts, ensure_ascii=False, indent=2))
    else:
        click.echo(body, nl=False)


def _named(name: str) -> tuple[Path, str]:
    from cm_guard.base.errors import CmError
    from cm_guard.cli import here
    from cm_guard.contexts import actions

    workspace = here.reading()
    context = actions.find(workspace, name)
    if context == workspace.context:
        return context.folder, workspace.text()
    if not context.exists:
        raise CmError(f"nothing is saved for {name}", fix="see `cm list`")
    return context.folder, context.note().text


def _in_use(project: Project) -> tuple[Path, str]:
    """Return the folder and the text of the context in use."""
    project.settings()  # Like every command, this one says what is wrong with them.
    if shown := view.up_to_date(str(project.root), str(project.git_dir), str(project.common_dir)):
        file = Path(shown.context, layout.CONTEXT)
        if file.is_file():
            return file.parent, files.read(file)
    from cm_guard.cli import output
    from cm_guard.contexts import refresh

    workspace = refresh.for_reading(project, output.say)
    return workspace.context.folder, workspace.text()
