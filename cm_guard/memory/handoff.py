"""Writing a handoff from the context in use and the branch's changes."""

from pathlib import Path
from typing import Any

from cm_guard import lint, secrets
from cm_guard.base import cache, files, layout, paths, records
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Finding
from cm_guard.base.layout import HANDOFFS
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.memory import draft, folder, revision
from cm_guard.memory.work import Work
from cm_guard.notes import archive, ownership
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from cm_guard.store import backups, finished
from cm_guard.store.context import Context, now

# In the common git directory, not in the note: a teammate's run must take nothing out.
_RECORDS = "cm/handoffs"
_ROLES = {"en": "Developer on {}, taking over this work.", "zh": "接手这项工作的 {} 开发者。"}


def write(
    work: Work, label: str, name: str, markdown: str | None, remarks: list[str]
) -> tuple[str, list[Finding]]:
    """Write or update a handoff. Return its path and what `cm check` would say of it.

    `label` is the project's name.
    """
    project, language = work.project, work.settings.language
    path = _path(name)
    before = folder.read(project.root, path)
    note = Document(before) if before.strip() else _start(work, path)
    if line := note.conflict_marker:
        raise CmError(f"{path}:{line} has a conflict marker", fix="keep one side first")
    given = Document(markdown or "")
    role = _ROLES[language].format(label)
    default = Document(files.read_or_empty(work.default.file))
    saved = draft.from_context(work.context.document(), default, role, _changed(project))

    # Each version has its own record, since a checkout may bring an earlier one back.
    place = _record(project, work.context, path)
    versions = {}
    if before.strip():
        versions = records.read(place, _parse, fix="delete it; the next run then only adds")
    latest = next(reversed(versions.values()), {})
    last = versions.get(note.field("updated"), latest) or revision.presumed(
        closed_in(work.context), saved
    )
    fields = {} if markdown is None else draft.from_input(given)
    note, record, displaced = revision.revise(note, last, saved, fields, language)
    for key, lines in given.fields.items():
        if key != "updated":
            note = note.with_field(key, "")
            note = note.replaced(note.fields[key][:1], given.span(lines))
    if note.text != before:
        note = note.with_field("updated", now())

    folder.write(project.root, {path: note.text}, {path: before})
    if displaced:
        kept = backups.keep(project.store_home.resolve(), path, before.encode())
        remarks.append(f"the version that this replaces is kept as {kept}")
    cache.keep(versions, note.field("updated"), record)
    records.write(place, versions)
    findings = lint.check_handoffs(
        finished.without_handoffs(project, folder.notes(project.root)[0])
    )
    return path, [finding for finding in findings if finding.path == path]


def usual_name(work: Work) -> str:
    """Return the name of the one open handoff that states this branch, or else the context's."""
    own = []
    for note in folder.notes(work.project.root)[0]:
        document = Document(note.text)
        is_own = document.field("branch") == work.branch and not ownership.is_closed(document)
        if is_own and note.path == f"{HANDOFFS}{note.file.stem}.md":
            own.append(note.file.stem)
    return own[0] if len(own) == 1 else work.context.name.replace(" ", "-")


def of_branch(project: Project, names: set[str], *, is_checked_out: bool) -> list[Note]:
    """Return the handoffs of a branch that has these names."""
    found = []
    for note in folder.for_a_brief(project)[0]:
        branch = Document(note.text).field("branch")
        is_own = ownership.is_of(note, branch, names, is_checked_out=is_checked_out)
        if note.kind == "handoff" and is_own:
            found.append(note)
    return found


def mark(project: Project, handoffs: list[Note], *, is_done: bool) -> list[str]:
    """Close or open some handoffs. Return those that changed."""
    before, after = {}, {}
    for note in handoffs:
        document = Document(note.text)
        if ownership.is_closed(document) != is_done:
            before[note.path] = document.text
            after[note.path] = document.with_field("status", "done" if is_done else "open").text
    folder.write(project.root, after, before)
    return list(after)


def closed_in(context: Context) -> list[str]:
    """Return the entries that a context has ticked, dropped or replaced, on any machine."""
    archived = cache.content(context.folder / layout.ARCHIVE).decode(errors="replace")
    return [*archive.closed(archived), *archive.closed(context.peek())]


def taken_from(project: Project, context: Context, path: str) -> set[str]:
    """Return the entries that this clone has copied from a context into a handoff."""
    try:
        versions = records.read(_record(project, context, path), _parse, fix="delete it")
    except CmError:
        return set()  # `cm handoff` says so.
    fields = (pair for record in versions.values() for pair in record.items())
    copied = (inputs for field, inputs in fields if field != draft.RESOURCES)
    return {entry for inputs in copied for entry in inputs.saved - inputs.given}


def _record(project: Project, context: Context, path: str) -> Path:
    return project.common_dir / _RECORDS / context.folder.name / path


def _parse(stored: dict[str, Any]) -> dict[str, revision.Record]:
    """Return the record of each version of a handoff, by the version's `updated`."""
    return {
        updated: {field: revision.Inputs(*map(set, pair)) for field, pair in record.items()}
        for updated, record in stored.items()
    }


def _path(name: str) -> str:
    stem = name.removeprefix(HANDOFFS).removesuffix(".md").replace("/", "-")
    if not stem or paths.encode_name(stem) != stem or len(stem.encode()) > 200:
        raise CmError("that can't be a handoff's name", fix="use letters, digits and dashes")
    if secrets.redact(stem) != stem:
        raise CmError("the handoff's name holds a secret", fix="choose another")
    return f"{HANDOFFS}{stem}.md"


def _start(work: Work, path: str) -> Document:
    note = Document(f"\n# Handoff: {path.removeprefix(HANDOFFS).removesuffix('.md')}\n")
    fields = {"updated": now(), "status": "open", "owner": work.settings.owner}
    for key, value in (fields | {"branch": secrets.redact_all(work.branch or "")}).items():
        note = note.with_field(key, value) if value else note
    return note


def _changed(project: Project) -> list[str]:
    found = worktree.changed(project)
    code = (path for path in found if not path.startswith((f"{layout.MEMORY}/", ".cm/")))
    # A redacted name would be a reference to no file.
    return [path for path in code if secrets.redact_all(path) == path]
