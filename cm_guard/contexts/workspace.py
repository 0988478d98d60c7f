"""A worktree together with its part of the store."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cm_guard.base import layout, rows
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Refused, Result
from cm_guard.contexts import choosing, keeping, lineage, same_work, stale_marks, state
from cm_guard.contexts.binding import Bindings
from cm_guard.contexts.choosing import Choice
from cm_guard.git import quick, refs
from cm_guard.git.project import Project
from cm_guard.memory.work import Work
from cm_guard.notes.kinds import Note
from cm_guard.store import Store, edits
from cm_guard.store import context as stored
from cm_guard.store.context import Context


class _WithWaiting(Context):
    """A context whose text is that of its latest waiting save."""

    latest: Path

    @property
    def file(self) -> Path:
        return self.latest / layout.CONTEXT


class Workspace:
    """Get one from `locking.py`. Only `showing.py` changes the worktree's files."""

    def __init__(
        self,
        project: Project,
        settings: Settings,
        store: Store,
        remarks: list[str],
        *,
        may_write: bool,
    ) -> None:
        self.project = project
        self.settings = settings
        self.store = store
        self.folder = store.contexts / project.key
        self.remarks = remarks
        self.may_write = may_write
        # The hooks of a commit or a checkout leave that to the next command.
        self.renews_reviews = True
        # A merge into any branch but the default one is looked for only then.
        self.after_a_merge = False
        self.state = state.State(project.git_dir)
        self.record = state.Record(project.git_dir)
        self.bindings = Bindings(project, self.folder)
        if not project.in_use and self.folder.is_dir():
            from cm_guard.contexts import former

            self.bindings.assumed = former.bindings_of(self.bindings)
        self._checked_out = project.branch or refs.being_rebased(project)
        # A choice by hand lasts until another branch is checked out.
        is_same = not self._checked_out or quick.tag(self._checked_out) == self.record.branch
        is_chosen = self.record.chosen and is_same
        self._by_hand = self.recorded(self.record.context) if is_chosen else None
        self._context: Context | None = None

    @cached_property
    def label(self) -> str:
        record = rows.of_project(self.folder)
        chosen = record.one("name") if record.has("named") else ""
        return self.settings.project or chosen or self.project.label

    @property
    def context_label(self) -> str:
        """The label of the project that the context in use belongs to."""
        own = self.context.folder.parent == self.folder
        return self.label if own else self.context.field("project")

    @property
    def branch(self) -> str | None:
        """The checked-out branch. A detached HEAD counts as the one whose context it has kept."""
        return self._checked_out or self.bindings.branch_of(self.own.context)

    @property
    def branch_tag(self) -> str | None:
        return quick.tag(self.branch) if self.branch else None

    @property
    def chosen(self) -> bool:
        """Whether the context in use was chosen by hand."""
        return self.context == self._by_hand

    def choose(self, context: Context | None) -> None:
        """Use this context until the branch changes; None goes back to the branch's own."""
        self._context = self._by_hand = context

    def recorded(self, folder: str) -> Context | None:
        """Return the context that the worktree's record means by a path, wherever it is by now."""
        if not folder:
            return None
        home = self.store.contexts / Path(folder).parent.name
        if home.name == Path(self.record.project).name:
            home = self.folder
        return Context(home / Path(folder).name).followed()

    @property
    def context(self) -> Context:
        """The context in use, worked out afresh because git doesn't report every change."""
        if self._context is None:
            self._context = context = self._resolve()
            if not self.may_write and self.has_waiting:
                self._context = self._with_waiting(context)
            if self.may_write and edits.is_touched(self.store, context):
                with suppress(Refused, CmError, OSError):  # The next save says why.
                    if edits.owner_of_text(self.store, context):
                        edits.save_one(self.store, context, self.commit_of, self.remarks)
                        self.started(Choice(context, context.record()))
        return self._context

    @property
    def has_waiting(self) -> bool:
        """Whether a command in a sandbox may have left something in the worktree."""
        return self.project.waiting_folder.exists()

    def _with_waiting(self, context: Context) -> Context:
        """Return the context in use as it will be once what waits is taken in."""
        from cm_guard.store import waiting

        for folder, save in reversed(waiting.saves(self.project).items()):
            if save.context:
                is_its = self.recorded(save.context) == context
            else:
                is_its = not context.exists and save.branch == stored.safe_name(self.branch or "")
            if is_its:
                shown = _WithWaiting(context.folder)
                shown.latest = folder
                return shown
        return context

    def _resolve(self) -> Context:
        own = self.own.context
        if self._by_hand and not self._by_hand.exists:
            self._by_hand = None
        return self._by_hand or own

    @cached_property
    def own(self) -> Choice:
        """The branch's context, or on a detached HEAD the last one or the worktree's own."""
        if self.may_write:
            keeping.follow(
                self.store, self.bindings, self.bindings.renamed_or_copied(self.record.branch)
            )
        last = self.recorded(self.record.own)
        if self._checked_out:
            return self.choice_for(self._checked_out, last)
        if last and last.record():
            return self.started(Choice(last, last.record()))
        choice = choosing.for_detached(self.bindings)
        choice = self.started(choice._replace(context=last) if last and last.id else choice)
        # Version 0.1 gave such a worktree the default branch's context to write in.
        shown = None if last or self.record.chosen else self.recorded(self.record.context)
        if self.may_write and shown and shown.written:
            keeping.start_as_copy(self.store, choice.context, shown, self.project.head)
            self.remarks.append(f"this detached worktree now has its own copy of {shown.name}")
        return choice

    def choice_for(self, branch: str, spare: Context | None = None) -> Choice:
        """Return a branch's context, after making or adopting it if need be."""
        choice = choosing.for_branch(self.bindings, branch, spare)
        if self.may_write:
            keeping.keep(self.store, self.bindings, branch, self.started(choice))
        return choice

    def started(self, choice: Choice) -> Choice:
        if self.may_write:
            with suppress(OSError):  # The brief then says that the store can't be written.
                keeping.start(self.store, choice, self.label, self.settings.language)
        return choice

    def text(self) -> str:
        """Return the text of the context in use, or the template that it would start with."""
        if self.context.exists:
            return self.context.note().text
        return keeping.template(self.own, self.label, self.settings.language)

    @cached_property
    def default(self) -> Choice:
        """The project's default context, which may not exist: the setting, or the main branch's."""
        if name := self.settings.default_context:
            found = stored.called(self.folder, name)
            if found:
                return Choice(found, found.record())
            return choosing.for_name(self.bindings, name)
        branch = same_work.default_branch(self.project)
        if branch and branch == self._checked_out:
            return self.own
        choice = choosing.for_branch(self.bindings, branch) if branch else self.own
        if branch and (choice.context.written or self.bindings.bound(branch)):
            return choice
        # The default branch may have been renamed in this clone alone.
        marked = stored.of_default_branches(self.folder).items()
        return next((Choice(*pair) for pair in marked if self.bindings.branch_of(pair[0])), choice)

    @property
    def work(self) -> Work:
        branch = self.branch and stored.safe_name(self.branch)
        default, parents = self.default.context, lineage.parents(self.bindings, self.context)
        main = same_work.default_branch(self.project)
        below = [main, *map(self.bindings.branch_of, parents)] if main != self.branch else []
        bases = [ref for name in below if name and name != self.branch for ref in refs.both(name)]
        return Work(
            self.project, self.settings, branch, self.context, default, parents, tuple(bases)
        )

    def save_edits(self, *, before_head_moved: bool = False) -> Result:
        """Save the project's hand edits. A hook runs after the move that they came before."""
        shown = self.recorded(self.record.context)

        def commit_of(context: Context) -> str | None:
            was_shown = before_head_moved and context == shown
            return self.record.commit if was_shown else self.commit_of(context)

        return edits.save_project(self.store, self.folder, commit_of, self.remarks)

    def commit_of(self, context: Context) -> str | None:
        """Return the commit that a context's new lines describe: the tip of its own branch."""
        if context.folder.parent != self.folder:
            return None
        branch = self.bindings.branch_of(context)
        elsewhere = branch and branch != self.project.branch
        return (elsewhere and self.project.commit(f"refs/heads/{branch}")) or self.project.head

    def stale_lines(self, notes: Sequence[Note]) -> stale_marks.Marks:
        return stale_marks.stale_lines(
            self.project, self.state, notes, renew_reviews=self.renews_reviews
        )
