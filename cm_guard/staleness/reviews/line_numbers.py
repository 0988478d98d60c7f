"""Citations such as `pay.py:12` whose lines now stand elsewhere."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cm_guard.git.log import Commit
from cm_guard.staleness.findings import Problem, review
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.line_origin import when_written
from cm_guard.staleness.model import Claim, Found, Reference
from cm_guard.staleness.prefilter import Index
from cm_guard.staleness.rules.path import Path
from cm_guard.staleness.rules.symbol import Symbol

_NUMBERS = r"(?::|#L)\d{1,7}(?:[-–]L?\d{1,7})?(?!\d)"


class _File(NamedTuple):
    """The file that a citation meant, where that is now, and how the line would write it."""

    then: str
    now: str
    text: str


def moved(
    branch: Branch, new_commits: int | None, renames: Iterable[Problem] = ()
) -> list[Problem]:
    """Return the citations that moved with a commit of the window, or with any if it is None."""
    history = branch.history
    cited = [(claim, numbers) for claim in branch.claims for numbers in _numbers(branch, claim)]
    if not cited:
        return []
    files = _files(branch, [claim for claim, _ in cited], renames)
    if new_commits:
        recent = {path for _, changes in history.newest(new_commits) for path in changes}
        files = {claim: file for claim, file in files.items() if file.now in recent}
    written = when_written(branch, ((claim.note, claim.line) for claim in files))
    depth = max((line.position for line in written.values()), default=0)
    last_edits: dict[str, tuple[Commit, int]] = {}
    for position, (commit, changes) in enumerate(history.newest(depth)):
        last_edits |= dict.fromkeys(changes.keys() - last_edits.keys(), (commit, position))
    found = []
    for claim, numbers in cited:
        if not (file := files.get(claim)) or file.now not in last_edits:
            continue
        line, (commit, position) = written[claim.note, claim.line], last_edits[file.now]
        if position >= line.position:
            continue
        seen = next(branch.read([(file.now, f"{line.snapshots[-1].commit}:{file.then}")]))
        new = _renumbered(branch, claim, numbers, seen.text if seen else "", file.now)
        if new not in ("", numbers):
            was, now = claim.text + numbers, file.text + new
            verdict = review(f"`{was}` is now `{now}`")._replace(rewrite=now)
            found.append(Problem(claim.note, claim.line, was, verdict, commit, position, state=new))
    return found


def _numbers(branch: Branch, claim: Claim) -> Iterator[str]:
    if isinstance(claim.reference, Path):
        after = branch.notes[claim.note].quote(claim.line).split(claim.text)[1:]
        yield from (found[0] for rest in after if (found := re.match(_NUMBERS, rest)))


def _files(branch: Branch, claims: list[Claim], renames: Iterable[Problem]) -> dict[Claim, _File]:
    """Return the file of each claim that has one which matches better than any other."""
    index = Index({claim.reference: claim.reference.needs for claim in claims})
    matches: dict[Reference, list[Found]] = defaultdict(list)
    for path in branch.history.files:
        for reference in index.in_path(path):
            if (match := reference.match_path(path)) >= reference.needs:
                matches[reference].append(Found(match, path))
    renamed = {(rename.note, rename.line, rename.text): rename for rename in renames}
    found = {}
    for claim in claims:
        best, second, *_ = *sorted(matches[claim.reference], reverse=True), Found(), Found()
        if rename := renamed.get((claim.note, claim.line, claim.text)):
            found[claim] = _File(rename.path, rename.verdict.new_path, rename.verdict.rewrite)
        elif best.match > second.match:
            found[claim] = _File(best.path, best.path, claim.text)
    return found


def _renumbered(branch: Branch, claim: Claim, numbers: str, old_text: str, path: str) -> str:
    """Return the numbers as they should read now, or "" if that isn't sure."""
    texts = old_text, branch.current(path).text
    before, after = ([line.strip() for line in text.split("\n")] for text in texts)
    old = [int(number) for number in re.findall(r"\d+", numbers)]
    new = [_line_now(number, before, after) for number in old]
    # The line may have been written about work that was committed later, and be right already.
    there = "".join(after[old[0] - 1 : old[0]])
    beside = (c.reference for c in branch.notes[claim.note].claims if c.line == claim.line)
    is_right = any(isinstance(symbol, Symbol) and symbol.name in there for symbol in beside)
    if is_right or not all(new) or new != sorted(new):
        return ""
    return re.sub(r"\d+", lambda number: str(new[old.index(int(number[0]))]), numbers)


def _line_now(number: int, before: list[str], after: list[str]) -> int:
    """Return a line's number now, if it and its neighbours leave no doubt, and else 0."""
    if not 0 < number <= len(before):
        return 0
    for reach in (0, 1, 3):
        start = max(0, number - 1 - reach)
        wanted = before[start : number + reach]
        was, now = (
            [n for n in range(len(lines)) if lines[n : n + len(wanted)] == wanted]
            for lines in (before, after)
        )
        if len(was) == len(now) == 1:
            return now[0] + number - start
    return 0
