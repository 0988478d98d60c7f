"""Notes that live in a repository of their own: a store, or any folder of Markdown."""

from pathlib import Path

from cm_guard import check
from cm_guard.base import layout, stores
from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Finding, Result
from cm_guard.git import addresses, clones, worktree
from cm_guard.git.project import Project
from cm_guard.github.job import Job
from cm_guard.notes import catalog
from cm_guard.staleness.history.window import Window

_WITHHELD = "this line is in doubt; `cm check` in a clone says why"


class Elsewhere:
    """The repository that the input `notes` names."""

    def __init__(self, job: Job, project: Project) -> None:
        self.job = job
        self.project = project
        self.folder = Path(job.input("notes")).resolve()
        repository = Project.find(self.folder) if self.folder.is_dir() else None
        if not repository or repository.root == project.root or repository.shallow:
            raise CmError(
                f"`notes: {job.input('notes')}` is not a full checkout of another repository",
                fix="check that out there first, with `fetch-depth: 0`",
            )
        self.repository = repository
        self.is_store = (self.folder / layout.VERSION).is_file()

        root = repository.root
        nested = not self.is_store and root.is_relative_to(project.root)
        self.prefix = f"{(root.relative_to(project.root) if nested else root).as_posix()}/"
        # Readers have the store on their own machines, and that is where they answer a finding.
        self.shown = f"{stores.USUAL}/" if self.is_store else self.prefix

    def check(self, settings: Settings, window: Window) -> Result:
        if self.is_store:
            self.project.store_home = self.folder
            places = catalog.contexts(self.project)
            if not places and clones.has_relatives(self.project):
                raise CmError(
                    "the store knows this project's history only under another `origin`",
                    fix="in a clone of it run `cm init --project NAME`, then `cm sync`",
                )
            # Against a commit of the default branch, all work on other branches is new every night.
            window = window._replace(base=None)
        else:
            places = catalog.named([str(self.folder)], self.project)
        result = check.run(self.project, places, settings, window)
        # To the other checks, a note outside the project is as new as its checkout.
        edits = worktree.last_edits(self.repository, str(self.folder))
        old = {self.prefix + path for path, time in edits.items() if time < window.since}
        found = (
            f._replace(new=False) if f.check != "stale" and f.path in old else f
            for f in result.findings
        )
        return result._replace(findings=[self._presented(f) for f in found])

    def link(self) -> tuple[str, str | None]:
        """Return how these notes' paths start, and where that is on GitHub."""
        name = addresses.on_github(addresses.origin(self.repository.git), self.job.server)
        return self.shown, name and f"{self.job.server}/{name}/blob/{self.repository.head}/"

    def _presented(self, finding: Finding) -> Finding:
        finding = finding.with_path(self.shown + finding.path.removeprefix(self.prefix))
        if not self.job.public:
            return finding
        # The notes may be private. An error names what the code had, but a review any words.
        if finding.level == "review":
            finding = finding._replace(message=_WITHHELD, reference=None)
        return finding._replace(quote=None)
