"""Making a choice last: the context's template, its record, and the branch's binding."""

from contextlib import suppress

from cm_guard.base import atomic, cache, layout
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused
from cm_guard.base.rows import Rows
from cm_guard.contexts import choosing, pushes
from cm_guard.contexts.binding import Bindings
from cm_guard.contexts.choosing import Choice
from cm_guard.notes import context as context_text
from cm_guard.store import Store, disk, saving
from cm_guard.store import context as stored
from cm_guard.store.context import Context, now


def template(choice: Choice, label: str, language: str) -> str:
    name, branch = choice.record.one("name") or choice.context.name, choice.record.one("branch")
    label = stored.safe_name(label)
    return context_text.template(name, label, branch, now(), language, choice.context.id)


def start(store: Store, choice: Choice, label: str, language: str) -> None:
    """Give a context what it lacks. No other writer knows its folder yet, so this takes no lock."""
    context = choice.context
    if context.exists:
        return
    record = context.folder / layout.CONTEXT_RECORD
    is_new = not record.exists()
    if is_new and choice.record:
        atomic.write(record, choice.record.text, sync=False)
    text = template(choice, label, language)
    with suppress(FileExistsError), context.file.open("x", encoding="utf-8", newline="") as file:
        file.write(text)
    stamp = cache.stamp(context.file)
    if is_new and context.peek() == text:
        path = f"{context.folder.name}/{layout.CONTEXT}"
        saving.mark_saved(store, context.folder.parent, {path: stamp})


def start_as_copy(store: Store, context: Context, source: Context, commit: str | None) -> None:
    """Fill a new context with the words of another."""
    from cm_guard.store import joining

    with suppress(Refused, CmError, OSError):
        theirs = disk.read(source.folder)
        theirs.pop(layout.CONTEXT_RECORD, None)
        why = f"copied {source.name}"
        saving.save(
            store, context, why, commit, lambda ours: joining.united_texts(ours, theirs, {})
        )


def keep(store: Store, bindings: Bindings, branch: str, choice: Choice) -> None:
    """Bind a branch to its choice. What a busy or read-only store can't take is tried next time."""
    context, was_renamed = choice.context, bindings.was_renamed(branch)
    before = bindings.bound(branch)
    if before and before != context and not before.id and not before.written:
        from cm_guard.store import joining

        with suppress(OSError):  # A template of format 1 is left, but not the files beside it.
            joining.move_the_rest(before.folder, context.folder)
    if not was_renamed or before != context:
        bindings.bind(branch, context)
    with suppress(Refused, CmError, OSError):
        if choice.replaces and not choice.replaces.written:
            from cm_guard.store import joining

            joining.contexts(store, choice.replaces, context)
        if context.record() not in (choice.record, Rows()):
            _describe(store, choice)
        bindings.bind(branch, context)


def _describe(store: Store, choice: Choice) -> None:
    """Change a context's record, and the front matter that repeats it."""
    known = choice.context.record()
    added, removed = choice.record - known, known - choice.record

    def change(texts: disk.Texts) -> disk.Texts:
        # A sync may have changed the record while this waited for the lock.
        record = Rows((choice.context.record() | added) - removed)
        fields = {key: record.one(key) for key in ("name", "branch")}
        if layout.CONTEXT in texts and any(row[0] in fields for row in added):
            texts[layout.CONTEXT] = context_text.described(texts[layout.CONTEXT], fields)
        return texts | {layout.CONTEXT_RECORD: record.text}

    saving.save(store, choice.context, f"follows {choice.record.one('branch')}", None, change)


def note_pushes(store: Store, bindings: Bindings) -> None:
    for context, record in pushes.noted(bindings, stored.records(bindings.folder)).items():
        with suppress(Refused, CmError):
            _describe(store, Choice(context, record))


def follow(store: Store, bindings: Bindings, branches: list[str]) -> None:
    """Record what has become of these branches: a rename, a push, or that one is a copy."""
    bound = {branch: bindings.bound(branch) for branch in branches}
    for branch, context in bound.items():
        if not context:
            bindings.bind(branch, None)
        elif context.record():
            keep(store, bindings, branch, choosing.for_branch(bindings, branch))
