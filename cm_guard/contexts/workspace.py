"""A worktree together with its part of the store."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cm_guard.base import atomic, cache, config, layout, paths
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused, Result
from cm_guard.contexts import stale_marks, worktree_files
from cm_guard.contexts.binding import Bindings
from cm_guard.git import quick
from cm_guard.git.project import PROVISIONAL, Project
from cm_guard.memory.work import Work
from cm_guard.notes.kinds import Note
from cm_guard.store import Store, edits, saving
from cm_guard.store.context import Context


class Workspace:
    """Use it in a `with`: it locks the worktree, and on leaving shows the context in use.

    `say` receives the remarks for the user at that point.
    """

    def __init__(
        self,
        project: Project,
        settings: Settings | None = None,
        *,
        say: Callable[[str], None] = lambda _: None,
        patience: float = 60,
    ) -> None:
        self.project = project
        self.settings = settings or config.load(project.root)
        self.store = Store(project.store_home, patience)
        self.remarks: list[str] = []
        self.arrived = False
        self._say = say
        self._lock = atomic.Lock(project.git_dir / layout.STATE_LOCK, patience)

    def __enter__(self) -> "Workspace":
        self.store.recover()
        self._lock.__enter__()
        self.project.forget()
        self.state = cache.load(self.project.git_dir / layout.STATE)
        return self

    def __exit__(self, _: object, error: BaseException | None, *__: object) -> None:
        try:
            if error is None or isinstance(error, Refused):
                self.project.remember("cm.project", self.folder.name)
                worktree_files.update(self)
                cache.dump(self.project.git_dir / layout.STATE, self.state)
        finally:
            self._lock.__exit__()
            for remark in self.remarks:
                self._say(remark)

    @cached_property
    def label(self) -> str:
        common = self.project.common_dir
        home = common.parent if common.name.startswith(".") else common
        return self.settings.project or home.name.removesuffix(".git")

    @property
    def context_label(self) -> str:
        """The label of the project that the context in use belongs to."""
        own = self.context.folder.parent == self.folder
        return self.label if own else self.context.field("project")

    @cached_property
    def folder(self) -> Path:
        """Where the project's contexts are. Those under a key that it has outgrown move here."""
        known, key = self.project.config.get("cm.project", ""), self.project.key
        if known and known != key:
            from cm_guard.store import moving

            moving.rekey(self.store, paths.encode_name(known), key)
        if known or key.startswith(PROVISIONAL):
            # A provisional key can't be worked out again, so it can't wait for a success.
            self.project.remember("cm.project", key)
        return self.store.contexts / key

    @cached_property
    def bindings(self) -> Bindings:
        return Bindings(self.project, self.folder)

    @cached_property
    def branch(self) -> str | None:
        """The branch that is checked out or being rebased. A detached HEAD keeps the last one."""
        return self._active or self.state.get("shown", {}).get("branch")

    @cached_property
    def _active(self) -> str | None:
        return self.project.branch or quick.rebasing(str(self.project.git_dir))

    @cached_property
    def context(self) -> Context:
        """The context in use, worked out afresh because git doesn't report every change."""
        context = self._resolve()
        if edits.is_suspect(self.store, context) and edits.owner_of_text(self.store, context):
            with suppress(Refused):  # The next save says why.
                edits.save_one(self.store, context, self.commit_of, self.remarks)
            return self._resolve()
        return context

    def _resolve(self) -> Context:
        for branch in self.bindings.renamed():
            self.context_of(branch)
        shown = self.state.get("shown")
        if shown and shown["branch"] == self.branch and self.state.get("override"):
            chosen = Path(shown["context"])
            own = chosen.parent == Path(shown["project"])
            home = self.folder if own else self.store.contexts / chosen.parent.name
            if (context := Context(home / chosen.name)).exists:
                return context
        self.state["override"] = False
        if self._active:
            return self.context_of(self._active)
        return self.started(self.bindings.context_for(self.branch) if self.branch else self.default)

    @cached_property
    def default(self) -> Context:
        """The project's default context, which may not exist: the setting, or the main branch's."""
        if self.settings.default_context:
            return Context.named(self.folder, self.settings.default_context)
        main = self.project.default_branch or self.branch or "main"
        main = main.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/")
        return self.bindings.context_for(main)

    @property
    def work(self) -> Work:
        context = self.started(self.context)
        return Work(self.project, self.settings, self.branch, context, self.default)

    def context_of(self, branch: str) -> Context:
        """Return a branch's context, after making or adopting it if need be."""
        context = self.bindings.context_for(branch)
        if self.bindings.settled(branch, context) and context.exists:
            return context
        with self.store.locked():
            context.start(self.label, branch, self.settings.language)
            self.bindings.bind(branch, context)
            if context.field("branch") != branch:
                with suppress(Refused, CmError):  # An edit that can't be saved stays as it is.
                    text = context.document().with_field("branch", branch).text
                    self.save(context, f"follows {branch}", {layout.CONTEXT: text})
        return context

    def started(self, context: Context) -> Context:
        if not context.exists:
            with self.store.locked():
                context.start(self.label, "", self.settings.language)
        return context

    def use(self, context: Context | None) -> None:
        """Use this context until the branch changes; None goes back to the branch's own."""
        self.arrived = True
        self.state["override"] = context is not None
        self.__dict__.pop("context", None)
        if context:
            self.context = self.started(context)

    def save(self, context: Context, why: str, changes: saving.Texts) -> bool:
        return saving.save(self.store, context, why, self.commit_of(context), changes)

    def save_edits(self, *, before_head_moved: bool = False) -> Result:
        """Save the project's hand edits. A hook runs after the move that they came before."""
        shown = self.state.get("shown") if before_head_moved else None

        def commit_of(context: Context) -> str | None:
            was_shown = shown and shown["context"] == str(context.folder)
            return shown["commit"] if shown and was_shown else self.commit_of(context)

        if not self.store.exists:
            return Result(0, [])
        return edits.save_project(self.store, self.folder, commit_of, self.remarks)

    def commit_of(self, context: Context) -> str | None:
        """Return the commit that a context's new lines describe: the tip of its own branch."""
        if context.folder.parent != self.folder:
            return None
        branch = context.field("branch")
        elsewhere = branch and branch != self.project.branch
        return (elsewhere and self.project.commit(f"refs/heads/{branch}")) or self.project.head

    def stale_lines(self, notes: Sequence[Note]) -> stale_marks.Marks:
        return stale_marks.stale_lines(self.project, self.state, notes)
