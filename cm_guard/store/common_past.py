"""What two contexts that are about to be joined both once had, so that a deleted line stays so."""

from pathlib import Path

from cm_guard.base import layout, rows
from cm_guard.git import clones
from cm_guard.store import Store, disk, saving
from cm_guard.store.context import Context

MOVED = "moved"


def of_copies(store: Store, one: Path, other: Path) -> dict[str, disk.Texts]:
    """Return the contexts of the format 1 project that two were made from, by their folders."""
    for key in sorted(_sources(one) & _sources(other)):
        # A third copy may have taken its own saves out again, so the earliest parting counts.
        records = map(rows.of_project, clones.projects(store.contexts))
        commits = [row[-1] for record in records for row in record.all("from") if row[:1] == (key,)]
        found = [known for commit in commits if (known := store.git.commit(commit))]
        if not found or len(found) < len(commits):
            continue
        base = store.git.maybe("merge-base", "--octopus", "HEAD", *found)
        names = (folder.name for folder in one.iterdir())
        texts = saving.committed(store, (Context(store.contexts / key / n) for n in names), base)
        return {context.folder.name: files for context, files in texts.items()}
    return {}


def _sources(project: Path) -> set[str]:
    keys = {row[0] for row in rows.of_project(project).all("from") if row}
    return {project.name, *filter(rows.is_folder_name, keys)}


def handed_over(store: Store, context: Context) -> disk.Texts:
    """Return the lines that have moved out of a context before, and have come back with an edit.

    The machine that made the edit may never have had the other lines, so it deleted none.
    """
    options = ("-1", "--full-history", f"--grep=: {MOVED}$")
    commit = store.git("rev-list", *options, "HEAD", "--", f"{context.tracked_as}/{layout.CONTEXT}")
    moved = saving.committed(store, [context], commit and f"{commit}^")[context]
    found = {}
    for name, text in disk.read(context.folder).items():
        if name in moved and name not in layout.TABLES:
            present = set(text.splitlines())
            lines = moved[name].splitlines(keepends=True)
            found[name] = "".join(line for line in lines if line.rstrip("\r\n") in present)
    return found
