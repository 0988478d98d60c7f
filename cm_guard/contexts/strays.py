"""Files that stand where the link to the context should, as after `git clean` and a write."""

import os

from cm_guard.base import cache, context_link, layout
from cm_guard.base.errors import CmError
from cm_guard.git import worktree
from cm_guard.git.project import Project
from cm_guard.store import Store, backups, disk, joining
from cm_guard.store.context import Context


def take_in(project: Project, store: Store, context: Context) -> list[str]:
    """Move them into the context that the link last led to. Return what to tell the user."""
    place = project.root / layout.CONTEXT_LINK
    is_ours = place.parent.resolve() == place.parent and context_link.is_blocked(project.root)
    # What a clone brings is not the user's, and must not get into the store.
    if not is_ours or worktree.tracked(project.git, [layout.CONTEXT_LINK]):
        return []
    if not place.is_dir():
        kept = backups.keep(store.home, str(place), cache.content(place))
        place.unlink()
        return [f"{layout.CONTEXT_LINK} was a file, and is kept as {kept}"]
    try:
        found = disk.read(place)
    except CmError:
        kept = backups.keep_folder(store.home, place)
        return [f"{layout.CONTEXT_LINK} was a folder with a note that can't be read; it is {kept}"]
    theirs = {name: text for name, text in found.items() if name != layout.CONTEXT_RECORD}
    ours = disk.read(context.folder)
    disk.write(context.folder, ours, joining.united_texts(ours, theirs, past={}))
    disk.write(place, found, {})
    joining.move_the_rest(place, context.folder)
    if os.path.lexists(place):
        kept = backups.keep_folder(store.home, place)
        return [f"what was written in {layout.CONTEXT_LINK} just now is kept as {kept}"]
    moved = f"{layout.CONTEXT_LINK} had become a folder; its files are now in {context.name}"
    return [f"{moved}, which `cm edit` opens"]
