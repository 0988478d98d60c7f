"""A list that named the members of a folder when it was written, and no longer does."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import filterfalse, islice

from cm_guard.source.comparison import fingerprint
from cm_guard.source.paths import is_boilerplate, is_code, is_sample, is_vendored
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.model import Breakage, Verdict
from cm_guard.staleness.reading.listings import Listing, key, listings
from cm_guard.staleness.reviews.scope import Scope, listed

CHANGED = Breakage("list-changed", "changes", "Add or drop the members in the message.")

# This share of a list's entries must be members.
_LISTED = 0.6
# A list that had less than this share of a folder was a selection.
_FULL, _FULL_UNNAMED = 0.6, 0.75
_ASIDE = r"(?i)(?:scripts?|tools|bin|doc(?:s|umentation)?|.*tests?|e2e)/"


def doubts(scope: Scope) -> Iterator[Problem]:
    changes = (c for _, own in scope.history.newest(scope.depth) for c in own.values())
    if all(change.old and change.new for change in changes):
        return
    homes: dict[str, set[str]] = defaultdict(set)
    for folder, members in scope.folders.ever.items():
        for member in () if is_vendored(folder) else members:
            homes[key(member)].add(folder)
    for path, note in scope.branch.notes.items():
        for listing in listings(note.passages):
            if note.is_procedure and listing.on_one_line:
                continue
            votes = Counter(folder for name in listing.lines for folder in homes.get(name, ()))
            candidates = sorted(
                f for f, hits in votes.items() if hits >= max(2, listing.entries * _LISTED)
            )
            views = scope.views(path, max(listing.lines.values())) if candidates else ()
            found = (_compare(scope, path, listing, candidates, seen) for seen in views)
            yield from islice(filter(None, found), 1)


def _compare(
    scope: Scope, note: str, listing: Listing, candidates: list[str], seen: int
) -> Problem | None:
    if not (folder_members := _matching(scope, listing, candidates, seen)):
        return None
    folder, then, now = folder_members
    had = set(map(key, then))
    # The finding stands at the last entry, where a new one would go.
    line = max(listing.lines[name] for name in had & listing.lines.keys())
    nearby = scope.branch.notes[note].document.lines[max(0, line - 40) : line + 20]
    words = set(re.findall(r"[\w.-]*\w", "".join(nearby), re.ASCII))
    known = had | listing.lines.keys() | {key(word) for word in words if "." not in word}
    added = {name for name in now - words if key(name) not in known}
    if not folder:
        # A sketch of the project leaves out its scripts, tests and documents.
        added = {name for name in added if _holds_code(scope, name)}
    # An entry with a line of its own is a path, and has its own finding.
    lost = (had & listing.lines.keys()) - set(map(key, now)) if listing.on_one_line else set()
    gone = {name for name in then if key(name) in lost}
    if not added and not gone:
        return None
    position, name = min((scope.folders.came_or_went(folder + name), name) for name in added | gone)
    message = f"this list matched `{folder or './'}`, which {difference(added, gone)}"
    verdict, state = (
        Verdict(CHANGED, message, "review"),
        fingerprint(",".join(sorted(added | gone))),
    )
    return scope.problem((note, line), folder or "./", verdict, position, folder + name, state)


def _matching(
    scope: Scope, listing: Listing, candidates: list[str], seen: int
) -> tuple[str, set[str], set[str]] | None:
    """Return the folder that a list named in full, with its members then and now."""
    named = set(map(key, re.findall(r"[\w.-]+", listing.around, re.ASCII)))

    def fit(folder: str) -> tuple[int, bool]:
        members = filterfalse(is_boilerplate, scope.folders.members(folder, seen))
        hits = listing.lines.keys() & map(key, members)
        return len(hits), key(posixpath.basename(folder.rstrip("/"))) in named

    folder = max(candidates, key=fit)
    hits, is_named = fit(folder)
    fewest = 2 if is_named and not listing.on_one_line else 3
    # Any few words of a sentence are the names of folders at the root.
    if hits < max(fewest, listing.entries * _LISTED) or (listing.on_one_line and not folder):
        return None
    sides = scope.folders.members(folder, seen), scope.folders.members(folder)
    # A list of modules says nothing of the folders and pictures beside them.
    types = {_file_type(name) for name in sides[0] if key(name) in listing.lines}
    if not folder:
        types &= {"/"}
    then, now = (
        {n for n in side if _file_type(n) in types and not is_boilerplate(n)} for side in sides
    )
    had = set(map(key, then))
    is_full = had and len(had & listing.lines.keys()) >= len(had) * (
        _FULL if is_named else _FULL_UNNAMED
    )
    return (folder, then, now) if is_full and now else None


def _holds_code(scope: Scope, folder: str) -> bool:
    is_aside = re.fullmatch(_ASIDE, folder) or is_sample(folder)
    return not is_aside and any(map(is_code, scope.folders.files(folder)))


def difference(added: set[str], gone: set[str]) -> str:
    parts = (added and f"gained {listed(added)}", gone and f"lost {listed(gone)}")
    return " and ".join(part for part in parts if part)


def _file_type(name: str) -> str:
    return "/" if name.endswith("/") else posixpath.splitext(name)[1].removesuffix("x")
