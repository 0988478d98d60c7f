"""A detail that a line gives of a file or a definition, and that this has since lost."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from cm_guard.source import comparison
from cm_guard.source.file import Source, mentions
from cm_guard.source.paths import is_code
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import search
from cm_guard.staleness.history.snapshot import NoteLine
from cm_guard.staleness.model import Breakage, Claim, Match, Reference, Verdict
from cm_guard.staleness.reading.tokens import Place, around, distinctive
from cm_guard.staleness.reviews.scope import Scope, listed
from cm_guard.staleness.rules.path import Path
from cm_guard.staleness.rules.symbol import Symbol

CHANGED = Breakage("detail-changed", "changes", "The detail as it is now.")

# Says what is wrong with a line, given a file then and now, or "".
_Comparison = Callable[[Source, Source], str]


def doubts(scope: Scope) -> Iterator[Problem]:
    on_line: dict[NoteLine, list[Claim]] = defaultdict(list)
    for claim in scope.branch.claims:
        is_own = claim.place is not Place.GUESS and not scope.branch.notes[claim.note].is_procedure
        if is_own and isinstance(claim.reference, Path | Symbol) and scope.seen(*claim[:2]):
            on_line[claim.note, claim.line].append(claim)
    questions = [q for line, own in on_line.items() for q in _questions(scope, line, own)]
    if not questions:
        return
    edits: dict[str, list[int]] = defaultdict(list)
    for position, (_, changes) in enumerate(scope.history.newest(scope.depth)):
        for path in changes:
            edits[path].append(position)
    homes = _homes(scope, [claim.reference for claim, _ in questions], edits)
    for claim, compare in questions:
        path, seen = homes.get(claim.reference, ""), scope.seen(claim.note, claim.line)
        if later := [position for position in edits.get(path, ()) if position < seen]:
            yield from _compared(scope, claim, path, later, compare)


def _questions(
    scope: Scope, line: NoteLine, claims: list[Claim]
) -> Iterator[tuple[Claim, _Comparison]]:
    """Yield each thing of which the line gives a detail, with the way to check that."""
    text = scope.branch.notes[line[0]].quote(line[1])
    files = [c for c in claims if isinstance(c.reference, Path) and "." in c.text]
    symbols = [c for c in claims if isinstance(c.reference, Symbol)]
    names = {c.reference.name for c in symbols if distinctive(c.reference.name)}
    if len(files) == 1 and names:
        yield files[0], partial(_names_lost, names)
    for claim in (claim for claim in symbols if claim.place is Place.SPAN):
        name = claim.reference.name
        after = around(text, name)[1]
        if name.isupper() and re.match(r"`?[^`]{0,30}\d", after):
            yield claim, partial(_number_changed, name)
        elif name in names and (arguments := re.match(r"\((\w[^()]*)\)", after)):
            yield claim, partial(_parameters_changed, name, set(re.findall(r"\w+", arguments[1])))
        elif name[0].isupper() and text.count(",") + text.count("|") + text.count(" / ") > 1:
            yield claim, partial(_members_changed, name, text)


def _homes(
    scope: Scope, things: list[Reference], edits: dict[str, list[int]]
) -> dict[Reference, str]:
    """Return the one file that each path means, and a changed file that defines each symbol."""
    symbols = {thing: Match.DEFINED for thing in things if not isinstance(thing, Path)}
    defined = search.best(scope.branch, symbols, only=edits)
    found: dict[Reference, str] = {thing: hit.path for thing, hit in defined.items()}
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in filter(is_code, scope.history.files):
        by_name[path.rpartition("/")[2]].append(path)
    for thing in (thing for thing in things if isinstance(thing, Path)):
        paths = [path for path in by_name[thing.path_word()] if thing.match_path(path)]
        if len(paths) == 1:
            found[thing] = paths[0]
    return found


def _compared(
    scope: Scope, claim: Claim, path: str, later: list[int], compare: _Comparison
) -> Iterator[Problem]:
    def before(position: int) -> Source:
        blob = scope.changes(position)[path].old
        return next(scope.branch.read([(path, blob)])) or Source(path, b"")

    now = scope.branch.current(path)
    if now.data and (message := compare(before(later[-1]), now)):
        position = next(n for n in later if compare(before(n), now))
        verdict, state = Verdict(CHANGED, message, "review"), comparison.fingerprint(message)
        yield scope.problem((claim.note, claim.line), claim.text, verdict, position, path, state)


def _names_lost(names: set[str], old: Source, new: Source) -> str:
    lost = {name for name in names if name not in new.text and name in old.text}
    lost = {name for name in lost if mentions(old.code, name)}
    return f"{new.path} no longer has {listed(lost)}" if lost else ""


def _number_changed(name: str, old: Source, new: Source) -> str:
    lines = (
        comparison.definition_text(side, name).strip().partition("\n")[0] for side in (old, new)
    )
    codes = (re.split("#|//", line)[0].replace("_", "") for line in lines)
    was, now = ([float(n) for n in re.findall(r"\b\d+(?:\.\d+)?", code)] for code in codes)
    is_other = was and now and was != now
    return f"`{name}` has another value in {new.path}" if is_other else ""


def _parameters_changed(name: str, stated: set[str], old: Source, new: Source) -> str:
    def parameters(source: Source) -> set[str]:
        head = re.search(rf"{name}[^(\n]*\(([^)]*)", comparison.definition_text(source, name))
        return set(re.findall(r"(?:^|,)[\s*&]*(?:mut )?([a-z_]\w*)", head[1] if head else ""))

    was, now = parameters(old) - {"self", "cls"}, parameters(new) - {"self", "cls"}
    # A line that left some out was no full signature, and misses only what it named.
    changed = was ^ now if was <= stated else (was - now) & stated
    is_changed = was and now and changed - (now & stated)
    return (
        f"the parameters of `{name}` changed in {new.path}: {listed(changed)}" if is_changed else ""
    )


def _members_changed(name: str, line: str, old: Source, new: Source) -> str:
    if comparison.definition_text(old, name) == comparison.definition_text(new, name):
        return ""
    was, now = (
        {d.name for d in side.definitions if d.parent == name and d.kind != "function"}
        for side in (old, new)
    )
    stated = {member for member in was | now if mentions(line.lower(), member.lower())}
    was_full = len(stated & was) >= max(2, len(was) * 0.8)
    added = now - was - stated
    return f"`{name}` gained {listed(added)} in {new.path}" if was_full and added else ""
