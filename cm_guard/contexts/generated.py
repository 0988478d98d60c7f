"""Making and removing a worktree's generated files. A hand edit of one is backed up first."""

import os
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.contexts import upgrade, view
from cm_guard.contexts.state import Record, View
from cm_guard.contexts.workspace import Workspace
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.install import renewal
from cm_guard.store import backups, edits, worktrees


def make_view(workspace: Workspace) -> View:
    from cm_guard import agents, brief, reports

    project, store, context = workspace.project, workspace.store, workspace.context
    stored = [store.home / layout.VERSION, workspace.default.file]
    stored += [context.folder / name for name in layout.EDITABLE_FILES]
    if not context.written:
        # A context that appears later may be the one to adopt.
        stored.append(workspace.folder)
        # Record the template as holding nothing unsaved, or no hook could take the hot path.
        edits.unsaved(store, workspace.folder)
    paths = list(map(str, stored))
    sources = view.sources(str(project.root), str(project.common_dir), workspace.branch, paths)
    try:
        text = brief.compose(workspace.work, workspace.stale_lines).text
    except CmError as error:
        # The last branch's brief must not stay in place, so the agent is told instead.
        text = f"cm-guard could not make this brief: {secrets.redact(str(error))}\n"
        workspace.remarks.append(str(error))
    names = (
        " ".join(secrets.redact(name).split()) for name in (workspace.context_label, context.name)
    )
    agents.renew_settings(project)
    for git_dir in (project.common_dir, store.home / ".git"):
        renewal.renew(git_dir)
    copies = agents.copies(project, text)
    texts = {layout.BRIEF: text, layout.IN_USE: "\n".join(names) + "\n"}
    texts |= {copy.path: copy.text for copy in copies}
    made = View(
        home=str(store.home),
        project=str(workspace.folder),
        context=str(context.folder),
        chosen=workspace.chosen,
        branch=workspace.branch,
        commit=project.head,
        stored=paths,
        sources=sources,
        files={path: text.encode(errors="replace") for path, text in texts.items()},
        copies=[layout.IN_USE, *(copy.path for copy in copies if not copy.shared)],
        remark=reports.remark(f"now in context {context.name}"),
    )
    _spare_edits(workspace, made, shared={copy.path for copy in copies if copy.shared})
    view.add_to_ledger(made.home, made.files)
    worktrees.register(store.home, project.root)
    return made


def _spare_edits(workspace: Workspace, made: View, shared: set[str]) -> None:
    """Back up the hand edits that a view would replace, and take tracked files out of it."""
    root = workspace.project.root
    wanted = {f"{root}/{path}": path for path in made.files}
    altered = view.altered(made.home, view.on_disk(str(root), made.home, list(made.files)))
    if not altered:
        return
    workspace.state.views.clear()
    ours = [*made.files.values(), *(workspace.state.shown or made).files.values()]
    tracked = worktree.tracked(workspace.project.git, made.files)
    for file, content in altered.items():
        path = wanted.get(file, layout.BRIEF)
        if file in wanted and path in tracked:
            del made.files[path]
        elif content and path not in shared and content not in ours:
            workspace.remarks.append(_keep_edit(workspace.store.home, file, content))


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
        if file.parent.resolve() != file.parent or not (file.is_symlink() or file.is_file()):
            continue
        if content := edited.get(str(file)):
            remarks.append(_keep_edit(Path(record.home), str(file), content))
        else:
            file.unlink()
        if not any(file.parent.iterdir()):
            os.removedirs(file.parent)
    return remarks


def _keep_edit(home: Path, file: str, content: bytes) -> str:
    """Move a generated file's edited text out of the way, and say where to."""
    kept = backups.keep(home, file, content)
    os.unlink(file)
    return (
        f"{Path(file).name} is generated, and your edit of it is kept as {kept}; "
        f"write in {layout.CONTEXT_LINK}/{layout.CONTEXT} instead"
    )
