"""What people do with contexts. The command line and the MCP server both call this."""

import shlex
from collections.abc import Callable, Sequence

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.base.errors import CmError, NoSingleMatch
from cm_guard.base.finding import Refused
from cm_guard.contexts import changes, choosing, keeping, sandbox, survey
from cm_guard.contexts.workspace import Workspace
from cm_guard.notes import growth, origins, summaries
from cm_guard.notes.document import Document
from cm_guard.notes.revising import Revision, holds
from cm_guard.store import context as stored
from cm_guard.store import disk, finished, saving
from cm_guard.store.context import Context, now

_LONGEST_NAME = 240
# How `cm log` describes each revision.
_IN_THE_LOG = {"done": "ticked a to-do", "drop": "dropped an item", "replace": "replaced an item"}


def create(workspace: Workspace, name: str) -> Context:
    if stored.safe_name(name) != name or not name.strip() or len(name) > _LONGEST_NAME:
        raise CmError("that can't be a context's name", fix="choose a few words, with no secret")
    with workspace.store.locked():
        for known in stored.of_project(workspace.folder):
            if known.name.casefold() == name.casefold() and known.written:
                fix = f"run `cm switch {shlex.quote(known.name)}`"
                raise CmError(f"context {known.name} exists", fix=fix)
        choice = choosing.for_name(workspace.bindings, name)
        keeping.start(workspace.store, choice, workspace.label, workspace.settings.language)
        # The table of origins is what makes a template count as written.
        table = {layout.ORIGINS: origins.table({})}
        context = choice.context
        saving.save(workspace.store, context, "new", workspace.project.head, lambda t: t | table)
    workspace.choose(context)
    return context


def find(workspace: Workspace, name: str) -> Context:
    """Return the context that a user means: by its branch's name, its own, or PROJECT/NAME."""
    is_branch = workspace.project.git.maybe("show-ref", "--verify", f"refs/heads/{name}")
    if is_branch or workspace.bindings.bound(name):
        return workspace.choice_for(name).context
    if context := stored.called(workspace.folder, name):
        return context
    from cm_guard.contexts import membership

    label, _, rest = name.partition("/")
    folders = membership.named(workspace.store, label) if rest else []
    if rest and (label == workspace.label or workspace.folder in folders):
        return find(workspace, rest)
    found = [c for folder in folders if (c := stored.called(folder, rest)) and c.written]
    if len(found) > 1:
        choices = " or ".join(f"{context.folder.parent.name}/{rest}" for context in found)
        raise CmError(f"several projects are called {label}", fix=f"name {choices}")
    if not found:
        raise CmError(f"there is no context {name}", fix="see `cm list`, or make it with `cm new`")
    return found[0]


def finish(workspace: Workspace, name: str | None) -> list[str]:
    """Finish a context, or the one in use. Return what to tell the user."""
    from cm_guard.contexts import closing

    survey.catch_up(workspace)
    return closing.close(workspace, find(workspace, name) if name else workspace.context)


def reopen(workspace: Workspace, context: Context) -> None:
    survey.catch_up(workspace)  # A merge that is noticed later would finish it again.
    if finished.over(context.record()):
        from cm_guard.contexts import closing

        closing.resume(workspace, context)


def once_called(workspace: Workspace, name: str) -> Context:
    """Return a context of this project by its name or its branch's, though it may be deleted."""
    from cm_guard.store import history

    found = [workspace.bindings.bound(name), stored.called(workspace.folder, name)]
    if written := next((context for context in found if context and context.written), None):
        return written
    if context := history.deleted(workspace.store, workspace.folder, name) or found[0] or found[1]:
        return context
    raise CmError(f"there is no context {name}", fix="see `cm log` for all that were saved")


def save(
    workspace: Workspace,
    entries: Sequence[tuple[str, str]] = (),
    revisions: Sequence[Revision] = (),
) -> list[str]:
    """Revise the context in use and add (section, text) entries.

    Return what changed: the context's name, and the path of each handoff that had an item ticked.
    The remarks say what it removed or ticked, which may be more than the user had in mind.
    """
    own = [workspace.context.name]
    if not any(revision.action == "done" for revision in revisions):
        return own if _save_context(workspace, entries, revisions) else []
    from cm_guard.memory import folder, todos

    ticks = todos.ticks(workspace.work, Document(workspace.text()), revisions)
    folder.gate(ticks.after)
    saved = own if _save_context(workspace, entries, ticks.revisions) else []
    folder.write(workspace.project.root, ticks.after, ticks.before)
    for path, text in ticks.after.items():
        told = changes.described(Document(ticks.before[path]), Document(text))
        workspace.remarks += [f"{path}: {line}" for line in told]
    return [*saved, *ticks.after]


def _save_context(
    workspace: Workspace, entries: Sequence[tuple[str, str]], revisions: Sequence[Revision]
) -> bool:
    settings, day = workspace.settings, now()[:10]
    told: list[str] = []

    def change(before: Document, archived: str) -> tuple[Document, str]:
        asked, archive = growth.as_asked(
            before, archived, entries, revisions, settings.language, day
        )
        # All that a save removes goes to the archive.
        has_removed = archive != archived
        if revisions or has_removed:
            told.extend(changes.described(before, asked))
        if has_removed and workspace.may_write:
            told.append("`cm restore` undoes that")
        note, archive = growth.rolled(asked, archive, settings, day)
        if note.text != asked.text:
            told.append("the context was full, so its oldest items moved to the archive")
        return note, archive

    what = [*(section for section, _ in entries), *(_IN_THE_LOG[r.action] for r in revisions)]
    why = ", ".join(dict.fromkeys(what)) or "archived older items"
    try:
        has_changed = _change(workspace, workspace.context, why, change)
    except NoSingleMatch:
        _refuse_foreign(workspace, revisions)
        raise
    workspace.remarks += told
    if workspace.may_write and any(section in ("goal", "todo") for section, _ in entries):
        end = finished.ending(workspace.context.record())
        if end and end.why == finished.MERGED:  # A long-lived branch goes on after its merge.
            reopen(workspace, workspace.context)
    return has_changed


def _refuse_foreign(workspace: Workspace, revisions: Sequence[Revision]) -> None:
    """Say so if a revision names what the brief shows from another context, or a rule."""
    from cm_guard.memory import SCOPES, rules

    work = workspace.work
    taught = [Document(note.text) for note in rules.notes(workspace.store, work.project, SCOPES)]
    own = Document(workspace.text())
    for part in (r.part for r in revisions if r.action != "done" and not holds(own, r.part)):
        for source in (*work.parents, work.default):
            if source.written and holds(source.document(), part, ("constraints", "decisions")):
                raise CmError(
                    f'"{part}" is inherited from {source.name}, so nothing was saved',
                    fix=f"revise it after `cm switch {shlex.quote(source.name)}`, "
                    "or save a decision here that overrides it",
                )
        if any(holds(note, part) for note in taught):
            raise CmError(
                f'"{part}" is in a taught rule, so nothing was saved',
                fix=f"`cm teach --drop {shlex.quote(part)}` drops that",
            )


def save_compaction(workspace: Workspace, context: Context, summary: str) -> bool:
    """Keep the summary of a compacted conversation. It doesn't count as anybody's save."""
    settings, day = workspace.settings, now()[:10]

    def change(note: Document, archive: str) -> tuple[Document, str]:
        if len(summary.encode()) <= settings.summary_threshold // 2:
            added = [("summary", summary)]
            note, archive = growth.as_asked(note, archive, added, (), settings.language, day)
            return growth.rolled(note, archive, settings, day)
        # It would overfill the context, and no brief has room for it.
        return summaries.archive_new(note, archive, summary, day=day, language=settings.language)

    return _change(workspace, context, "summary", change, is_automatic=True)


def clear(workspace: Workspace) -> bool:
    """Move the summaries to the archive."""

    def change(note: Document, archive: str) -> tuple[Document, str]:
        language = workspace.settings.language
        return summaries.roll(note, archive, keep=0, day=now()[:10], language=language)

    return _change(workspace, workspace.context, "cleared the summaries", change)


def _change(
    workspace: Workspace,
    context: Context,
    why: str,
    change: Callable[[Document, str], tuple[Document, str]],
    *,
    is_automatic: bool = False,
) -> bool:
    """Apply a change, which takes and returns the context and its archive.

    The last save is the latest line with a commit. So an automatic change gives its lines none,
    and leaves the `updated` line, which may be that save's only one.
    """
    store = workspace.store
    is_changing = False

    def changed(texts: disk.Texts) -> disk.Texts:
        nonlocal is_changing
        is_changing = True
        is_in_use = context == workspace.context.followed()
        text = texts.get(layout.CONTEXT) or (workspace.text() if is_in_use else context.peek())
        before = Document(text)
        note, archive = change(before, texts.get(layout.ARCHIVE, ""))
        if archive:
            texts[layout.ARCHIVE] = archive
        if is_automatic:
            return {layout.ORIGINS: origins.table({})} | texts | {layout.CONTEXT: note.text}
        if note.text != before.text:
            texts[layout.CONTEXT] = note.with_field("updated", now()).text
        return texts

    try:
        if not workspace.may_write:
            return sandbox.save(workspace, why, changed)
        with store.locked():
            # A sync may have joined the context to another while this waited.
            context = context.followed()
            commit = None if is_automatic else workspace.commit_of(context)
            return saving.save(store, context, why, commit, changed)
    except Refused as refusal:
        if not is_changing:
            raise
        # The text never reached the disk, so `cm scan --fix` would find nothing.
        fix = secrets.remedy("save it again with a name such as ${API_KEY} for the value")
        raise Refused([finding._replace(fix=fix) for finding in refusal.findings]) from None
