"""A worktree together with its part of the store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from cm_guard.base import config, layout, paths
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused, Result
from cm_guard.contexts import stale_marks, state, upgrade
from cm_guard.contexts.binding import Bindings
from cm_guard.git import quick
from cm_guard.git.project import PROVISIONAL, Project
from cm_guard.memory.work import Work
from cm_guard.notes.kinds import Note
from cm_guard.store import Store, edits, saving
from cm_guard.store.context import Context

Say = Callable[[str], None]


@contextmanager
def locked(
    project: Project,
    settings: Settings | None = None,
    *,
    say: Say | None = None,
    patience: float = 60,
    check_key: bool = False,
) -> Iterator["Workspace"]:
    """Hold a worktree's lock. Once it is free again, `say` gets the remarks for the user."""
    settings = settings or config.load(project.root)
    store = Store(project.store_home, patience)
    store.recover()
    upgrade.take_over(project, patience)
    remarks: list[str] = []
    try:
        with state.lock(project.git_dir, patience):
            project.forget()
            if check_key:
                project.check_key()
            yield Workspace(project, settings, store, _settle_folder(project, store), remarks)
    finally:
        if say:
            for remark in remarks:
                say(remark)


def _settle_folder(project: Project, store: Store) -> Path:
    """Return where the project's contexts are, after moving them from a key that it outgrew."""
    known, key = project.config.get("cm.project", ""), project.key
    if known and known != key:
        from cm_guard.store import moving

        moving.rekey(store, paths.encode_name(known), key)
    if known or key.startswith(PROVISIONAL):
        # A provisional key can't be worked out again, so it can't wait for a success.
        project.remember("cm.project", key)
    return store.contexts / key


class Workspace:
    """Get one from `locked`. The worktree's files change only when `refresh.py` is called."""

    def __init__(
        self, project: Project, settings: Settings, store: Store, folder: Path, remarks: list[str]
    ) -> None:
        self.project = project
        self.settings = settings
        self.store = store
        self.folder = folder
        self.remarks = remarks
        self.state = state.State(project.git_dir)
        self.record = state.Record(project.git_dir)
        self.bindings = Bindings(project, folder)
        self._checked_out = project.branch or quick.rebasing(str(project.git_dir))
        # A detached HEAD keeps the last branch.
        self.branch = self._checked_out or self.record.branch
        self._choice = self._recorded_choice()
        self._context: Context | None = None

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

    @property
    def chosen(self) -> bool:
        """Whether the context in use was chosen by hand."""
        return self.context == self._choice

    def choose(self, context: Context | None) -> None:
        """Use this context until the branch changes; None goes back to the branch's own."""
        self._context = self._choice = self.started(context) if context else None

    def _recorded_choice(self) -> Context | None:
        if not self.record.chosen or self.record.branch != self.branch:
            return None
        chosen = Path(self.record.context)
        # The project's own key may have changed since.
        own = chosen.parent == Path(self.record.project)
        folder = self.folder if own else self.store.contexts / chosen.parent.name
        return Context(folder / chosen.name)

    @property
    def context(self) -> Context:
        """The context in use, worked out afresh because git doesn't report every change."""
        if self._context is None:
            self._context = context = self._resolve()
            if edits.is_touched(self.store, context) and edits.owner_of_text(self.store, context):
                with suppress(Refused):  # The next save says why.
                    edits.save_one(self.store, context, self.commit_of, self.remarks)
                self._context = self._resolve()
        return self._context

    def _resolve(self) -> Context:
        for branch in self.bindings.renamed():
            self.context_of(branch)
        if self._choice and self._choice.exists:
            return self._choice
        self._choice = None
        if self._checked_out:
            return self.context_of(self._checked_out)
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

    def save(self, context: Context, why: str, changes: saving.Texts) -> bool:
        return saving.save(self.store, context, why, self.commit_of(context), changes)

    def save_edits(self, *, before_head_moved: bool = False) -> Result:
        """Save the project's hand edits. A hook runs after the move that they came before."""

        def commit_of(context: Context) -> str | None:
            was_shown = before_head_moved and str(context.folder) == self.record.context
            return self.record.commit if was_shown else self.commit_of(context)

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
