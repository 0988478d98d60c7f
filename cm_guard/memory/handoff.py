"""Writing a handoff from the context in use and the branch's changes."""

from cm_guard import secrets
from cm_guard.base import cache, files, layout, paths
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Finding
from cm_guard.base.layout import HANDOFFS
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.lint import handoffs
from cm_guard.memory import draft, folder, revision
from cm_guard.memory.work import Work
from cm_guard.notes.document import Document
from cm_guard.store import backups
from cm_guard.store.context import now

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
    offered = draft.offered(work.context.document(), default, role, _changed(project))

    # Each version has its own record, since a checkout may bring an earlier one back.
    record_file = project.common_dir / _RECORDS / work.context.folder.name / path
    records = cache.load(record_file) if before.strip() else {}
    last = records.get(note.field("updated"), next(reversed(records.values()), {}))
    fields = {} if markdown is None else draft.given(given)
    note, record, displaced = revision.revise(note, last, offered, fields, language)
    for key in (key for key in given.fields if key != "updated"):
        note = note.with_field(key, "")
        note = note.replaced(note.fields[key][:1], given.span(given.fields[key]))
    if note.text != before:
        note = note.with_field("updated", now())

    folder.write(project.root, {path: note.text})
    if displaced:
        kept = backups.keep(project.store_home.resolve(), path, before.encode())
        remarks.append(f"the version that this replaces is kept as {kept}")
    cache.keep(records, note.field("updated"), record)
    cache.dump(record_file, records)
    findings = handoffs.check(folder.notes(project.root)[0])
    return path, [finding for finding in findings if finding.path == path]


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
    for key, value in (fields | {"branch": work.branch or ""}).items():
        note = note.with_field(key, value) if value else note
    return note


def _changed(project: Project) -> list[str]:
    found = worktree.changed(project)
    return [path for path in found if not path.startswith((f"{layout.MEMORY}/", ".cm/"))]
