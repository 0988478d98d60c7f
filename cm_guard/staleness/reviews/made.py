"""Telling that an open item is done, because what it names has come or gone."""

import re
from collections.abc import Iterator, Mapping

from cm_guard.notes import markdown
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code
from cm_guard.staleness.history import search
from cm_guard.staleness.history.snapshot import NoteLine
from cm_guard.staleness.model import Claim, Match, Reference
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reading.tokens import Place, around, distinctive
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.reviews.work_words import LIKELY, SURE, Evidence
from cm_guard.staleness.rules.dependency import Dependency
from cm_guard.staleness.rules.path import Path
from cm_guard.staleness.rules.symbol import Symbol
from cm_guard.staleness.rules.target import Target
from cm_guard.staleness.rules.version import Version

# What precedes a file or a name that the item is to bring into being, or to take away.
_CREATE = r"(?i)(?:\b(?:create|write|implement|build)(?: a| an| the| new)*|创建|新建|编写)[ *`]*$"
_DELETE = r"(?i)(?:remove|delete|drop|删除|移除|删掉)(?: the| old| unused)* ?`([^`]+)`(?! from)"

_Items = Mapping[NoteLine, Passage]


def appeared(scope: Scope, items: _Items) -> Iterator[tuple[NoteLine, Evidence]]:
    """Yield each file, definition, command, package or version that came after its item."""
    claims = [c for c in scope.branch.claims if c[:2] in items and c.place is not Place.GUESS]
    unmade_at = {claim: _unmade_at(scope, claim) for claim in claims}
    depth = max(unmade_at.values(), default=0)
    changed = {path for position in range(depth) for path in scope.changes(position)}
    wanted = {claim.reference: Match.DEFINED for claim in claims if _is_declared(claim)}
    declared = search.best(scope.branch, wanted, only=changed)
    for claim, seen in unmade_at.items():
        line, reference = claim[:2], claim.reference
        if isinstance(reference, Path):
            paths = _files(scope, reference)
            if paths and not any(scope.folders.exists(path, seen) for path in paths):
                position, path = max((scope.folders.came_or_went(path), path) for path in paths)
                yield line, Evidence(SURE, position, f"`{claim.text}` was added since", path)
        elif reference in declared:
            path = declared[reference].path
            position = _bringing(scope, reference, path, seen)
            if position >= 0 and position in (*scope.later(*line), seen - 1):
                message = f"`{claim.text}` was defined since, in {path}"
                yield line, Evidence(LIKELY, position, message, path)


def gone(scope: Scope, items: _Items) -> Iterator[tuple[NoteLine, Evidence]]:
    """Yield each file or folder that an item asks to delete, and that went after it."""
    for line, item in items.items():
        if asked := re.match(_DELETE, markdown.list_entry(item.text).text):
            path, folders = asked[1], scope.folders
            if folders.exists(path, scope.seen(*line)) and not folders.exists(path):
                position = folders.came_or_went(path)
                yield line, Evidence(SURE, position, f"`{path}` was removed since", path)


def _is_declared(claim: Claim) -> bool:
    is_name = claim.place is Place.SPAN or distinctive(claim.text)
    is_symbol_or_package = isinstance(claim.reference, Symbol | Dependency)
    return (is_name and is_symbol_or_package) or isinstance(claim.reference, Target | Version)


def _files(scope: Scope, reference: Path) -> list[str]:
    word = reference.path_word()
    paths = (path for path in scope.history.files if word in path)
    return [path for path in paths if reference.match_path(path) >= reference.needs]


def _unmade_at(scope: Scope, claim: Claim) -> int:
    """Return the position at which a thing was still to come.

    An item that asks for it to be made is also done if the item's own commit made it.
    """
    seen = scope.seen(claim.note, claim.line)
    before = around(scope.branch.notes[claim.note].quote(claim.line), claim.text)[0]
    is_own = re.search(_CREATE, before) and seen < scope.depth and scope.history.at(seen + 1)
    return seen + 1 if is_own else seen


def _bringing(scope: Scope, reference: Reference, path: str, seen: int) -> int:
    """Return the position of the commit that brought something to a file, or -1 if it is older."""

    def has_it(source: Source) -> bool:
        if isinstance(reference, Symbol):
            return reference.name in source.text
        return reference.match_code(source, Match.DEFINED) == Match.DEFINED

    for position in reversed(range(seen)):
        changes = scope.changes(position)
        for old, new in scope.branch.edits([changes[path]] if path in changes else []):
            if has_it(old):
                return -1
            if has_it(new):
                others = scope.branch.edits(c for c in changes.values() if is_code(c.path))
                return -1 if any(has_it(before) for before, _ in others) else position
    return -1
