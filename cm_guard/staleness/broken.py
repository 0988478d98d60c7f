"""The one route from a branch's notes to the claims that its commits broke."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import islice

from cm_guard.git.objects import Change
from cm_guard.source import comparison
from cm_guard.staleness import signs
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history import past, search
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.breaks import Break, breaks
from cm_guard.staleness.history.dates import Dates
from cm_guard.staleness.history.losses import losses
from cm_guard.staleness.history.past import Snapshots
from cm_guard.staleness.model import POSSIBLY_CHANGED, SOON, Claim, Found, Match, Reference, Verdict
from cm_guard.staleness.prefilter import Index, weakened
from cm_guard.staleness.reading import gone
from cm_guard.staleness.signs.case import case_of

# Past this many changes since the oldest line, sifting them costs more than it saves.
_MOST_SIFTED = 400


def problems(
    branch: Branch,
    new_commits: int = 0,
    base: str | None = None,
    *,
    new_only: bool = False,
) -> list[Problem]:
    """Judge the claims. `new_commits` counts those at the top, and `base` is the one below them."""
    dates = Dates(branch, new_commits, base)
    # 1. Which references can a change have weakened?
    changes = _changes_in(branch, new_commits) if new_only else _changes_since(branch, dates)
    suspects = _all(branch) if changes is None else _weakened(branch, changes)
    branch.steps.advance()
    # 2. Which of those does no file match as well any more?
    if not (lacking := _lacking(branch, suspects)):
        return []
    branch.steps.advance()
    # 3. Did they match when their lines were written, and which commit ended that?
    claims = [claim for claim in branch.claims if claim.reference in lacking]
    snapshots = dates.snapshots(claims)
    branch.steps.advance()
    broken = breaks(branch, snapshots, lacking, new_commits)
    branch.steps.advance()
    # 4. What does each rule make of that?
    found = list(_judged(branch, broken))
    if not new_only:
        unexplained = set(claims) - {each.claim for each in broken}
        found += _gone_already(branch, dates, [c for c in claims if c in unexplained], lacking)

    def counts(problem: Problem) -> bool:
        expires = new_only or problem.verdict.breakage == POSSIBLY_CHANGED
        return problem.position < new_commits or not expires

    return list(filter(counts, _distinct(found)))


def affected(branch: Branch, new_commits: int, broken: Set[Reference]) -> set[Reference]:
    """Return the references that the newest commits may have broken, or mended if `broken`."""
    changes = _changes_in(branch, new_commits)
    found = set(_lacking(branch, _weakened(branch, changes)))
    index = Index(dict.fromkeys(broken, Match.MENTIONED))
    for change in changes:
        if not change.old or not change.new:
            found.update(index.in_path(change.path))
    for old, new in branch.edits(c for c in changes if index.reads(c.path)):
        for side, other in ((old, new), (new, old)):
            found |= index.in_text(side.path, side.lines_missing_from(other).data)
    return found


def _gone_already(
    branch: Branch, dates: Dates, claims: list[Claim], lacking: dict[Reference, Match]
) -> Iterator[Problem]:
    """Yield what went shortly before its line came. Only a squash hides which was first."""
    for problem in _judged(branch, breaks(branch, dates.just_before(claims), lacking, 0)):
        is_older = problem.position > dates.written(problem.note, problem.line).position
        line = branch.notes[problem.note].quote(problem.line)
        tells_of_it = gone.speaks_of_removal(line) or re.search(r"\b(?:not?|old)\b|旧", line)
        if is_older and not tells_of_it and problem.verdict.level == "error":
            message = f"{problem.verdict.message}, before this line landed"
            verdict = Verdict(problem.verdict.breakage, message, "review")
            yield problem._replace(verdict=verdict)


def _changes_in(branch: Branch, new_commits: int) -> list[Change]:
    history = branch.history
    found: list[Change] = []
    for commit, changes in history.newest(new_commits):
        found += changes.values()
        # A branch can bring a line, and add and remove what it names, all in one merge.
        if not branch.notes.keys().isdisjoint(changes):
            for _, merged in history.changes(history.merged_by(commit)):
                found += merged.values()
    return found


def _changes_since(branch: Branch, dates: Dates) -> list[Change] | None:
    """Return what changed since the lines were written, or None if that is too much to sift."""

    def along(*snapshots: Snapshots) -> list[Change] | None:
        row = sorted({step for own in snapshots for step in past.row_of(own)})
        found = list(islice(past.changes_along(branch.history, row), _MOST_SIFTED + 1))
        return [change for _, change in found] if len(found) <= _MOST_SIFTED else None

    # Following every claim through its rewordings is slow, and a long history needn't.
    if along(dates.of_lines(branch.claims)) is None:
        return None
    return along(dates.snapshots(branch.claims), dates.just_before(branch.claims))


def _all(branch: Branch) -> dict[Reference, Match]:
    """Return every reference, with the best match whose loss would still count."""
    recent = _weakened(branch, _changes_in(branch, SOON + 1))
    references = (claim.reference for claim in branch.claims)
    return {r: max(r.FAIR, recent.get(r, Match.ABSENT)) for r in references}


def _weakened(branch: Branch, changes: list[Change]) -> dict[Reference, Match]:
    """Return the references whose match a change weakened, each with the best that it had."""
    index = Index({claim.reference: claim.reference.needs for claim in branch.claims})
    deleted = (change.path for change in changes if not change.new)
    edits = branch.edits(change for change in changes if change.old and index.reads(change.path))
    return weakened(index, deleted, edits)


def _lacking(branch: Branch, had: dict[Reference, Match]) -> dict[Reference, Match]:
    """Return the references that match worse than they `had`, with the first match they lack."""
    if not had:
        return {}
    # The files that the notes name are the likeliest to end the search early.
    named = {claim.reference.name.rpartition("/")[2] for claim in branch.claims}
    now = search.best(branch, {r: min(r.needs, had[r]) for r in had}, enough=had, first=named)
    return {
        reference: max(reference.needs, Match(now.get(reference, Found()).match + 1))
        for reference in had
        if reference not in now or now[reference].match < had[reference]
    }


def _judged(branch: Branch, broken: list[Break]) -> Iterator[Problem]:
    deleted = {b.cause.change.path for b in broken if not b.cause.change.new}
    deleted -= branch.history.files.keys()
    # A file that only left git is still there, or may be on other machines if git now ignores it.
    on_disk = branch.on_disk(deleted)
    for each, loss in zip(broken, losses(branch, broken), strict=True):
        claim, cause = each.claim, each.cause
        is_slight = loss.now >= claim.reference.FAIR
        branch.broken[claim] = is_slight and cause.position <= SOON
        if is_slight and cause.position > SOON:
            continue
        left = on_disk.get(loss.path)
        if (left and left.is_file) or not (verdict := claim.reference.verdict(claim, loss)):
            continue
        if verdict.level == "review" and not claim.reference.ONLY_REVIEWS:
            verdict = verdict._replace(breakage=POSSIBLY_CHANGED)
        if not (verdict := signs.weighed(case_of(branch, each, loss), verdict)):
            continue
        if left and left.is_ignored:
            message = f"{loss.path} is no longer tracked"
            verdict = verdict._replace(breakage=POSSIBLY_CHANGED, message=message, level="review")
        state = comparison.fingerprint(verdict.rewrite) if verdict.replaces else ""
        yield Problem(
            claim.note,
            claim.line,
            claim.text,
            verdict,
            cause.commit,
            cause.position,
            loss.path,
            state,
        )


def _distinct(found: Iterable[Problem]) -> Iterator[Problem]:
    """Yield one problem where several readings of the same words all broke: the shortest error."""

    def rank(problem: Problem) -> tuple[bool, int, str]:
        return problem.verdict.level != "error", len(problem.text), problem.verdict.breakage.id

    reported: dict[tuple[str, int], set[str]] = defaultdict(set)
    for problem in sorted(found, key=rank):
        text, on_line = problem.text.rstrip("/"), reported[problem.note, problem.line]
        if on_line.isdisjoint([text, *re.split(r"::|[ .]", text)]):
            on_line.add(text)
            yield problem
