"""Making the view of a worktree's context, and showing it."""

from typing import TYPE_CHECKING

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.contexts import generated, view
from cm_guard.git import excludes
from cm_guard.store import edits

if TYPE_CHECKING:
    from cm_guard.contexts.workspace import Workspace


def update(workspace: "Workspace") -> None:
    project, state, context = workspace.project, workspace.state, workspace.context
    workspace.started(context)
    root, shown = str(project.root), state.get("shown")
    moved = not shown or shown["context"] != str(context.folder)
    if (
        shown
        and not moved
        and (shown["branch"], shown["commit"]) == (workspace.branch, project.head)
        and not view.is_outdated(root, str(project.common_dir), shown)
        and not view.foreign(root, shown)
    ):
        target = shown
    else:
        target = _make(workspace)
    generated.check_link(project)
    excludes.ignore(project, [layout.CONTEXT_LINK, *target["files"]])
    view.show(root, state, target, arrived=moved or workspace.arrived)
    if not shown:
        generated.register(workspace.store.home, project.root)
    if moved:
        workspace.remarks.append(f"now in context {context.name}")


def _make(workspace: "Workspace") -> "view.View":
    from cm_guard import agents, brief, reports

    project, store, context = workspace.project, workspace.store, workspace.context
    stored = [store.home / layout.VERSION, workspace.default.file]
    stored += [context.folder / name for name in (layout.CONTEXT, layout.ARCHIVE, layout.ACKS)]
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
    copies = agents.copies(project, text)
    texts = {layout.BRIEF: text, layout.IN_USE: "\n".join(names) + "\n"}
    texts |= {copy.path: copy.text for copy in copies}
    made: view.View = {
        "home": str(store.home),
        "project": str(workspace.folder),
        "context": str(context.folder),
        "branch": workspace.branch,
        "commit": project.head,
        "stored": paths,
        "sources": sources,
        "files": {path: text.encode(errors="replace") for path, text in texts.items()},
        "copies": [layout.IN_USE, *(copy.path for copy in copies if not copy.shared)],
        "remark": reports.remark(f"now in context {context.name}"),
    }
    _spare_edits(workspace, made, shared={copy.path for copy in copies if copy.shared})
    view.vouch(made)
    return made


def _spare_edits(workspace: "Workspace", made: "view.View", shared: set[str]) -> None:
    """Before files that cm didn't write are replaced, see that no words go with them."""
    root = workspace.project.root
    wanted = {f"{root}/{path}": path for path in made["files"]}
    foreign = view.foreign(str(root), made)
    if not foreign:
        return
    workspace.state["views"] = {}
    ours = [*made["files"].values(), *workspace.state.get("shown", made)["files"].values()]
    tracked = workspace.project.git.fields("ls-files", "-z", "--", *made["files"])
    for file, content in foreign.items():
        path = wanted.get(file, layout.BRIEF)
        if file in wanted and path in tracked:
            del made["files"][path]
        elif content and path not in shared and content not in ours:
            workspace.remarks.append(generated.keep_edit(workspace.store.home, file, content))
