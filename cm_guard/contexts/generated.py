"""Making and removing a worktree's generated files. A hand edit of one is backed up first."""

import os
from contextlib import suppress
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import context_link, layout
from cm_guard.base.errors import CmError
from cm_guard.contexts import heirs, taken, tips, upgrade, view
from cm_guard.contexts.state import NO_STANDING, Record, State, View
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import reflog, worktree
from cm_guard.git.project import Project
from cm_guard.git.standing import BranchCommits
from cm_guard.install import renewal
from cm_guard.notes import private
from cm_guard.reports import safe
from cm_guard.store import backups, claims, finished, worktrees

_UNAVAILABLE = (
    "cm-guard: this branch's context is unavailable ({reason}).\n"
    "Any earlier brief was another branch's. `cm brief` may have the right one.\n"
)
_READ_ONLY = "\nThe store can't be written from here, so saves wait in the worktree.\n"


def make_view(workspace: Workspace) -> View:
    from cm_guard import brief, reports
    from cm_guard.agents.renewal import renew_settings

    project, store, context = workspace.project, workspace.store, workspace.context
    work, default = workspace.work, workspace.default.context
    merged = finished.summary_file(context.folder.parent)
    stored = [store.home / layout.VERSION, default.file, merged, *(c.file for c in work.parents)]
    names = (layout.CONTEXT, layout.ARCHIVE, layout.ACKS, layout.CONTEXT_RECORD)
    stored += [context.folder / name for name in names]
    stored.append(store.home / layout.VAULT)  # What it holds is redacted.
    stored += private.by_scope(workspace.folder).values()
    if not context.written or not default.exists:
        # A context that appears later may be the one to adopt.
        stored.append(workspace.folder)
    paths = [*map(str, stored), *renew_settings(project, workspace.remarks)]
    sources = view.sources(str(project.root), str(project.common_dir), workspace.branch_tag, paths)
    elders = {default, *work.parents} - {context}
    inherited = {str(elder.file): heirs.passed_on(elder) for elder in elders if elder.exists}
    standing = NO_STANDING
    try:
        composed = brief.compose(work, workspace.stale_lines)
        text, stands = composed.text, composed.standing
        _note_tip(workspace, stands)
        heirs.keep_views(workspace.state, context, project.head)
        # A commit may reopen finished work, which only the ordinary path can do.
        if context.exists and not finished.ending(workspace.own.context.record()):
            earlier = str(merged), composed.watched
            standing = (stands.question, composed.room, *earlier, secrets.anchors(), stands.cleared)
    except CmError as error:
        # The last branch's brief must not stay in place, so the agent is told instead.
        text = f"cm-guard could not make this brief: {secrets.redact(str(error))}\n"
        workspace.remarks.append(str(error))
    if not context.exists:
        text += _READ_ONLY
    in_use = [workspace.context_label, context.name]
    if not context_link.target(project.root):
        in_use.append(context_link.name_for(project.root, context.folder))
    files = _files(project, text, in_use)
    made = View(
        home=str(store.home),
        project=str(workspace.folder),
        context=str(context.folder),
        chosen=workspace.chosen,
        own=str(workspace.own.context.folder),
        waiting=str(project.waiting_folder),
        branch=workspace.branch_tag,
        commit=project.head,
        stored=paths,
        sources=sources,
        inherited=inherited,
        standing=standing,
        remark=reports.remark(f"now in context {context.name}"),
        **files,
    )
    workspace.remarks += _spare_edits(project, workspace.state, made)
    with suppress(OSError):  # A read-only store only costs the hot path.
        view.add_to_ledger(made.home, made.files)
        worktrees.register(store.home, project.root)
    for git_dir in (project.common_dir, store.home / ".git"):
        with suppress(OSError):
            renewal.renew(git_dir)
    return made


def _note_tip(workspace: Workspace, stands: BranchCommits) -> None:
    """Remember the branch's last commit, if the commits are its own and not ones that it pulled."""
    project, own = workspace.project, workspace.own
    if not (project.branch and project.head and stands.bases and stands.commits):
        return
    is_fetched = any(claim.how == claims.FETCHED for claim in claims.of(own.record))
    is_elsewhere = own.record.one("clone") != project.clone_id
    if is_fetched or is_elsewhere or reflog.made_on(project, project.branch):
        with suppress(OSError):
            tips.note(project.common_dir, own.context.folder.name, project.head, stands.paths)


def _files(project: Project, brief: str, names: list[str]) -> dict[str, object]:
    """Return the fields of a view that describe its generated files."""
    from cm_guard import agents

    copies = agents.copies(project, brief)
    in_use = "".join(safe.flat(name) + "\n" for name in names)
    texts = {layout.BRIEF: brief, layout.IN_USE: in_use} | {copy.path: copy.text for copy in copies}
    return {
        "files": {path: text.encode(errors="replace") for path, text in texts.items()},
        "copies": [layout.IN_USE, *(copy.path for copy in copies if not copy.part)],
        "shared": {copy.path: copy.part.encode(errors="replace") for copy in copies if copy.part},
    }


def withdraw(project: Project, reason: str) -> list[str]:
    """Take down another branch's context when the right one can't be shown. This takes no lock."""
    record, state = Record(project.git_dir), State(project.git_dir)
    if not (project.root / layout.BRIEF).exists() and not context_link.target(project.root):
        return []
    text = _UNAVAILABLE.format(reason=secrets.redact(reason))
    files = _files(project, text, ["", ""])
    home = record.home or str(project.store_home)
    notice = View(home=home, context="", branch=None, chosen=False, **files)
    remarks = _spare_edits(project, state, notice)
    found = view.on_disk(str(project.root), home, list(notice.files))
    with suppress(OSError):
        view.add_to_ledger(home, notice.files)
    view.show(str(project.root), state, notice, found, arrived=False)
    return remarks


def _spare_edits(project: Project, state: State, made: View) -> list[str]:
    """Back up the hand edits that a view would replace, and take tracked files out of it."""
    root = project.root
    wanted = {f"{root}/{path}": path for path in made.files}
    altered = view.altered(made.home, view.on_disk(str(root), made.home, list(made.files)))
    if not altered:
        return []
    state.views.clear()
    # A read-only store's ledger lacks what was last shown, by this version or by 0.1.
    shown = state.shown or upgrade.old_view(project.git_dir) or made
    ours = [*made.files.values(), *shown.files.values()]
    tracked = worktree.tracked(project.git, made.files)
    remarks = []
    for file, content in altered.items():
        path = wanted.get(file, layout.BRIEF)
        if file in wanted and path in tracked:
            del made.files[path]
            made.shared.pop(path, None)
        elif file not in wanted and not os.access(made.home, os.W_OK):
            continue  # current.md stays as it is in a read-only store.
        elif _is_notice(content, made.files.get(path, b"")):
            continue
        elif content and path not in made.shared and content not in ours:
            remarks.append(_keep_edit(project, Path(made.home), file, content))
    return remarks


def _is_notice(content: bytes, replacement: bytes) -> bool:
    """Return whether a file is as `withdraw` left it, perhaps with no way to record that."""
    first, _, last = _UNAVAILABLE.encode().partition(b"{reason}")
    # An agent's copy begins with a header, which its replacement has too.
    header, found, rest = content.partition(first)
    is_whole = bool(found) and rest.endswith(last) and rest.count(b"\n") == 2
    return content == layout.NOTHING_IN_USE or (is_whole and replacement.startswith(header))


def remove(tree: Project) -> list[str]:
    """Delete a worktree's generated files. Return what to tell the user."""
    upgrade.take_over(tree)
    record = Record(tree.git_dir)
    if not record.context:
        return []
    edited = view.altered(record.home, view.on_disk(str(tree.root), record.home, record.generated))
    ours = {layout.CONTEXT_LINK, *record.generated}
    tracked = worktree.tracked(tree.git, ours)
    remarks = []
    for path in ours - set(tracked):
        file = tree.root / path
        is_link = path == layout.CONTEXT_LINK and context_link.target(tree.root)
        is_there = is_link or file.is_symlink() or file.is_file()
        if file.parent.resolve() != file.parent or not is_there:
            continue
        if content := edited.get(f"{tree.root}/{path}"):
            remarks.append(_keep_edit(tree, Path(record.home), f"{tree.root}/{path}", content))
        else:
            file.unlink()
        if not any(file.parent.iterdir()):
            os.removedirs(file.parent)
    return remarks


def _keep_edit(project: Project, home: Path, file: str, content: bytes) -> str:
    """Move a generated file's edited text out of the way, and say where to."""
    kept = backups.keep(home if os.access(home, os.W_OK) else project.git_dir, file, content)
    os.unlink(file)
    place = f"{layout.CONTEXT_LINK}/{layout.CONTEXT}"
    remedy = f"write in {place}" if context_link.target(project.root) else "use `cm edit`"
    path = file.removeprefix(f"{project.root}/")
    if path != file and taken.is_adaptable(path):
        remedy = "give your version another name"
    return (
        f"{Path(file).name} is generated, and your edit of it is kept as {kept}; {remedy} instead"
    )
