"""What people do with contexts. The command line and the MCP server both call this."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cm_guard import secrets
from cm_guard.base import files, layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.contexts.workspace import Workspace
from cm_guard.notes import context as context_text
from cm_guard.notes.document import Document
from cm_guard.store import Store, edits
from cm_guard.store.context import Context, now, of_project


class Row(NamedTuple):
    name: str
    project: str
    branch: str
    updated: int
    status: str


def create(workspace: Workspace, name: str) -> Context:
    context = Context.named(workspace.folder, name)
    if secrets.redact(name) != name or not name.isprintable() or not name.strip():
        raise CmError("that can't be a context's name", fix="choose plain words, with no secret")
    with workspace.store.locked():
        known = {c.name.casefold(): c for c in of_project(workspace.folder)}.get(name.casefold())
        if known and (known.written or known != context):
            raise CmError(f"context {known.name} exists", fix=f"run `cm switch {known.name}`")
        text = workspace.started(context).note().text
        workspace.save(context, "new", {layout.CONTEXT: text})
    workspace.choose(context)
    return context


def find(workspace: Workspace, name: str) -> Context:
    """Return the context that a user means: by its name, its branch's, or PROJECT/NAME."""
    if (context := Context.named(workspace.folder, name)).exists:
        return context
    if workspace.project.commit(f"refs/heads/{name}"):
        return workspace.context_of(name)
    label, _, rest = name.partition("/")
    found = []
    for folder in sorted(workspace.store.contexts.glob("*")) if rest else []:
        context = Context.named(folder, rest)
        labels = (
            folder.name,
            context.field("project"),
            folder == workspace.folder and workspace.label,
        )
        if context.written and label in labels:
            found.append(context)
    if own := [context for context in found if context.folder.parent == workspace.folder]:
        return own[0]
    if len(found) > 1:
        choices = " or ".join(f"{context.folder.parent.name}/{rest}" for context in found)
        raise CmError(f"several projects are called {label}", fix=f"name {choices}")
    if not found:
        raise CmError(f"there is no context {name}", fix="see `cm list`, or make it with `cm new`")
    return found[0]


def once_called(workspace: Workspace, name: str) -> Context:
    """Return a context of this project by its name or its branch's, though it may be deleted."""
    context = Context.named(workspace.folder, name)
    return context if context.exists else workspace.bindings.bound(name) or context


def save(workspace: Workspace, entries: Sequence[tuple[str, str]] = ()) -> bool:
    """Save the context in use with these (section, text) entries. Return whether it changed."""
    settings = workspace.settings
    for section, text in entries:
        if not text.strip():
            raise CmError(f"the {section} is empty", fix="give some text")

    def change(note: Document) -> tuple[Document, int | None]:
        note = context_text.with_entries(note, entries, settings.language)
        full = len(note.text.encode(errors="replace")) > settings.summary_threshold
        return note, settings.summary_window if full else None

    why = ", ".join(dict.fromkeys(section for section, _ in entries))
    return _change(workspace, why or "archived older summaries", change)


def clear(workspace: Workspace) -> bool:
    return _change(workspace, "cleared the summaries", lambda note: (note, 0))


def _change(
    workspace: Workspace, why: str, change: Callable[[Document], tuple[Document, int | None]]
) -> bool:
    """Apply a change, which returns the new note and how many summaries stay, None for all."""
    store, context = workspace.store, workspace.context
    with store.locked():
        # A hand edit gets a commit of its own, so that a new goal doesn't erase an unsaved one.
        edited = edits.is_touched(store, context) and edits.save_one(
            store, context, workspace.commit_of, workspace.remarks
        )
        before = workspace.started(context).document()
        note, keep = change(before)
        changes: dict[str, str | None] = {}
        if keep is not None and len(note.items("summary")) > keep:
            from cm_guard.notes import summaries

            archive = files.read_or_empty(context.folder / layout.ARCHIVE)
            note, changes[layout.ARCHIVE] = summaries.roll(
                note, archive, keep=keep, day=now()[:10], language=workspace.settings.language
            )
        if note.text == before.text:
            return edited
        changes[layout.CONTEXT] = note.with_field("updated", now()).text
        try:
            return workspace.save(context, why, changes)
        except Refused as refusal:
            # The text never reached the disk, so `cm scan --fix` would find nothing.
            fix = secrets.remedy("save it again with a name such as ${API_KEY} for the value")
            raise Refused([finding._replace(fix=fix) for finding in refusal.findings]) from None


def listing(store: Store, project_key: str = "*") -> dict[Context, Row]:
    """Return the contexts that someone wrote in, the latest first."""
    found = (c for folder in store.contexts.glob(project_key) for c in of_project(folder))
    rows = {context: _row(context) for context in found if context.written}
    return dict(sorted(rows.items(), key=lambda pair: -pair[1].updated))


def _row(context: Context) -> Row:
    note = Document(context.peek())
    # A hand edit leaves `updated:` alone, but each save dates its new lines.
    table = context.origins()
    updated = max((o.time for o in table.values()), default=int(context.file.stat().st_mtime))
    return Row(
        context.name, note.field("project"), note.field("branch"), updated, note.field("status")
    )
