"""Which context belongs to a branch.

Git's configuration holds the answer as `branch.NAME.cmcontext`, because that entry follows a
renamed branch. The context's own `branch:` carries it to other clones and machines.
"""

import os
from pathlib import Path

from cm_guard.base import cache, layout, mapping, paths
from cm_guard.git.project import Project
from cm_guard.git.runner import GitError
from cm_guard.store.context import LONGEST_FOLDER, Context


class Bindings:
    def __init__(self, project: Project, folder: Path) -> None:
        self.project = project
        self.folder = folder
        # Each entry is "BRANCH FOLDER", where BRANCH is the name that the branch had then.
        self.entries = {
            key[len("branch.") : -len(".cmcontext")]: value
            for key, value in project.config.items()
            if key.startswith("branch.") and key.endswith(".cmcontext")
        }

    def bound(self, branch: str) -> Context | None:
        """Return the context that git's configuration gives a branch."""
        entry = self.entries.get(branch, "")
        then, _, folder = entry.partition(" ")
        # `git branch --copy` copies the entry too, but a copy is a new branch.
        if not folder or (then != branch and self.entries.get(then) == entry):
            return None
        return Context(self.folder / paths.encode_name(paths.decode_name(folder)))

    def renamed(self) -> list[str]:
        """Return the branches whose written contexts don't know their new names yet."""
        moved = (name for name, entry in self.entries.items() if not entry.startswith(f"{name} "))
        return [name for name in moved if (context := self.bound(name)) and context.written]

    def settled(self, branch: str, context: Context) -> bool:
        return self.entries.get(branch) == f"{branch} {context.folder.name}"

    def bind(self, branch: str, context: Context) -> None:
        self.entries[branch] = f"{branch} {context.folder.name}"
        try:
            self.project.remember(f"branch.{branch}.cmcontext", self.entries[branch])
        except GitError:
            pass  # Another git holds the file. The front matter serves until the next command.

    def context_for(self, branch: str) -> Context:
        """Return a branch's context, which may not exist yet. This changes nothing."""
        bound = self.bound(branch)
        if bound and bound.written:
            return bound
        taken = {self.bound(other) for other in self.entries if other != branch}
        leaving = {self.bound(other) for other in self.renamed()}
        names = os.listdir(self.folder) if self.folder.is_dir() else []
        for context in self._candidates(branch, set(names)):
            # A branch that was renamed on another machine may still be here under its old name.
            said = context.field("branch") if context.written else None
            if (said == branch and context not in leaving) or (said == "" and context not in taken):
                return context
        return bound or self._unused(branch, names, taken)

    def _candidates(self, branch: str, names: set[str]) -> list[Context]:
        """Return the contexts that say they are this branch's, then those named like it."""
        line = os.fsencode(mapping.scalar(branch))
        mention = (n for n in names if line in cache.content(f"{self.folder}/{n}/{layout.CONTEXT}"))
        claiming = (Context(self.folder / name) for name in sorted(mention))
        alike = (paths.encode_name(name) for name in (branch, branch.rpartition("/")[2]))
        return [context for context in claiming if context.field("branch") == branch] + [
            Context(self.folder / name) for name in alike if name in names
        ]

    def _unused(self, branch: str, names: list[str], taken: set[Context | None]) -> Context:
        stem = branch
        while len(paths.encode_name(stem).encode()) > LONGEST_FOLDER - 8:
            stem = stem[:-1]
        # Names that differ only in case would share a folder on macOS.
        spelling = {name.casefold(): name for name in names}
        context, number = Context.named(self.folder, stem), 1
        while (
            context in taken
            or context.written
            or spelling.get(context.folder.name.casefold()) not in (None, context.folder.name)
        ):
            number += 1
            context = Context.named(self.folder, f"{stem}-{number}")
        return context
