"""What is left of a broken reference, and what took its place."""

import os
import posixpath
from collections.abc import Iterator
from itertools import islice

from cm_guard.git import worktree
from cm_guard.git.history import History
from cm_guard.git.objects import Change
from cm_guard.source import successors
from cm_guard.source.file import Source, lines_with, mentions
from cm_guard.source.paths import is_code
from cm_guard.staleness import match
from cm_guard.staleness.history.breaks import Break
from cm_guard.staleness.history.edits import Edits
from cm_guard.staleness.history.search import best
from cm_guard.staleness.model import FAINT, FIRM, NONE, USED, Reference
from cm_guard.staleness.verdict import Loss

# How many added files are compared with a deleted one.
_CANDIDATES = 100


def losses(history: History, found: list[Break]) -> Iterator[tuple[Break, Loss, bool]]:
    """Yield each break with its loss, and whether the successor is sure."""
    references = {broken.claim.reference for broken in found}
    references |= {_anywhere(r) for r in references if r.kind == "location"}
    references |= {_anywhere(b.claim.reference) for b in found if _is_bare_folder(b)}
    left = best(history.objects, list(history.files.items()), dict.fromkeys(references, NONE))
    on_disk, ignored = _ignored(history, found)
    for broken in found:
        reference, path = broken.claim.reference, broken.change.path
        if path in on_disk:
            continue
        now = left.get(reference, (NONE, ""))[0]
        if _is_bare_folder(broken):
            now = max(now, left.get(_anywhere(reference), (NONE, ""))[0])
        changes = next(history.changes([broken.commit]))[1]
        was, successor, sure = "", "", False
        if reference.kind == "path":
            successor, sure = _new_path(history, broken, changes)
        elif reference.kind == "location":
            level, home = left.get(_anywhere(reference), (NONE, ""))
            successor = home if level == FIRM and path in history.files else ""
        elif reference.kind in ("value", "version"):
            data = next(history.objects.contents([history.files.get(path, "")]))
            values = match.stated(reference, Source(path, data or b""))
            # A name with several values in one file is several things.
            single = reference.kind == "version" or len(set(values)) == 1
            successor = values[0] if values and single else ""
        elif reference.kind == "symbol":
            was, successor = _definition(history, broken)
        carried = bool(now or reference.kind == "target") and _carried(history, broken, changes)
        yield broken, Loss(path, broken.level, now, carried, path in ignored, was, successor), sure


def _anywhere(reference: Reference) -> Reference:
    return Reference("symbol", reference.name.rstrip("/"))


def _is_bare_folder(broken: Break) -> bool:
    return broken.claim.setting == "guess" and broken.claim.reference.kind == "path"


def _ignored(history: History, found: list[Break]) -> tuple[set[str], set[str]]:
    """Return the deleted files that only left git: those still on disk, and those now ignored."""
    git = history.objects.git
    deleted = {b.change.path for b in found if not b.change.new} - history.files.keys()
    on_disk = {path for path in deleted if os.path.isfile(git.folder / path)}
    return on_disk, worktree.ignored(git, sorted(deleted - on_disk))


def _carried(history: History, broken: Break, changes: dict[str, Change]) -> bool:
    """Tell whether the commit kept the name in its file, or wrote it somewhere anew."""
    reference = broken.claim.reference
    added = [change.path for change in changes.values() if not change.old]
    if reference.kind == "path":
        return any(match.of_path(reference, path) for path in added)
    if reference.kind == "target":
        # Some runners take a script's path as its name.
        name = f"/{reference.name.replace(':', '/')}/"
        return any("task" in path and name in f"{posixpath.splitext(path)[0]}/" for path in added)
    wanted = USED if reference.kind == "symbol" else FAINT
    plain = reference._replace(detail="") if reference.kind == "symbol" else reference
    edits = [change for change in changes.values() if change.new and is_code(change.path)]
    return any(
        (
            not _only_namesakes(reference, old, new)
            if new.path == broken.change.path
            else reference.name in new.without(old).text
        )
        and match.of_text(plain, new, wanted - 1) >= wanted
        for old, new in Edits(history.objects).read(edits)
        if reference.name in new.text
    )


def _only_namesakes(reference: Reference, old: Source, new: Source) -> bool:
    """Tell whether a member's name is left only to types that had it, none its owner's base."""
    if reference.kind != "symbol" or not reference.detail:
        return False
    had, has = ({d.parent for d in side.defined(reference.name)} for side in (old, new))
    heads = "\n".join(lines_with(new.bare, reference.detail))
    return bool(has) and has < had and not any(mentions(heads, p) for p in has if p)


def _definition(history: History, broken: Break) -> tuple[str, str]:
    """Return the kind of a lost definition and its new name."""
    for old, new in Edits(history.objects).read([broken.change]):
        for gone in old.defined(broken.claim.reference.name):
            kind = "method" if gone.parent and gone.kind == "function" else gone.kind
            return kind, successors.of_definition(gone, old, new)
        if any(f"{quote}{broken.claim.reference.name}{quote}" in old.code for quote in "\"'`"):
            return "string", ""
    return "", ""


def _new_path(history: History, broken: Break, changes: dict[str, Change]) -> tuple[str, bool]:
    """Return the path from the root that a file or folder has now, and whether that is sure."""
    name = broken.claim.reference.name.rstrip("/")
    path, sure = _renamed(history, broken.change, changes)
    later = reversed(list(history.changes(islice(history, broken.position))))
    for _, changes in later if path not in history.files else ():
        if (change := changes.get(path)) and not change.new:
            path, also = _renamed(history, change, changes)
            sure &= also
    if path not in history.files or "*" in name:
        return "", False
    above, _, inside = f"/{broken.change.path}".partition(f"/{name}/")
    if not inside:
        return path, sure and len(broken.witnesses) == 1
    # A folder was renamed if its files are all under the new name.
    old, new = f"{above}/{name}/"[1:], path.removesuffix(inside)
    moved = [new + file.removeprefix(old) in history.files for file in broken.witnesses]
    renamed = new.endswith("/") and sum(moved) * 2 > len(moved)
    return (new, sure and all(moved)) if renamed else ("", False)


def _renamed(history: History, gone: Change, changes: dict[str, Change]) -> tuple[str, bool]:
    name = posixpath.basename(gone.path)
    added = [change for change in changes.values() if not change.old]
    added.sort(key=lambda change: (change.new != gone.old, not change.path.endswith(f"/{name}")))
    if len(added) > 1 and added[0].new == gone.old:
        added = [change for change in added if change.new == gone.old]
    added = added[:_CANDIDATES]
    old, *contents = history.objects.contents([gone.old, *(change.new for change in added)])
    sources = (Source(c.path, data or b"") for c, data in zip(added, contents, strict=True))
    path, sure = successors.of_file(Source(gone.path, old or b""), sources)
    # A binary has no lines to compare, and an empty file is like any other empty file.
    if not path and len(added) == 1 and added[0].new == gone.old and old != b"":
        return added[0].path, True
    return path, sure
