"""Citations such as `pay.py:12` whose lines now stand elsewhere."""

import re
from collections.abc import Iterator
from itertools import islice

from cm_guard.git.log import Commit
from cm_guard.source.file import Source
from cm_guard.staleness.history import search
from cm_guard.staleness.history.line_origin import births
from cm_guard.staleness.inquiry import Inquiry, Issue
from cm_guard.staleness.model import Claim, Reference
from cm_guard.staleness.rewriting import moved_line
from cm_guard.staleness.verdict import Verdict

_NUMBERS = r"(?::|#L)\d{1,7}(?:[-–]L?\d{1,7})?(?!\d)"


def moved_lines(
    inquiry: Inquiry, window: int | None, renames: tuple[Issue, ...] = ()
) -> list[Issue]:
    """Return the citations that moved with a commit of the window, or with any if it is None."""
    history = inquiry.history
    cited = [(c, numbers) for c in inquiry.claims for numbers in _numbers(inquiry, c)]
    if not cited or window == 0:
        return []
    homes = _homes(inquiry, [claim for claim, _ in cited], renames)
    if window:
        recent = {
            path for _, changes in history.changes(islice(history, window)) for path in changes
        }
        homes = {claim: home for claim, home in homes.items() if home[1] in recent}
    born = births(history, inquiry.pages, (claim[:2] for claim in homes))
    edits: dict[str, tuple[Commit, int]] = {}
    depth = max((birth.position for birth in born.values()), default=0)
    for position, (commit, changes) in reversed(
        list(enumerate(history.changes(islice(history, depth))))
    ):
        edits |= dict.fromkeys(changes, (commit, position))
    found = []
    for claim, numbers in cited:
        old, new, text = homes.get(claim, ("", "", ""))
        if new not in edits or edits[new][1] >= born[claim[:2]].position:
            continue
        names = [f"{born[claim[:2]].starts[-1].commit}:{old}", history.files[new]]
        before, after = (Source(new, data or b"") for data in history.objects.contents(names))
        if (moved := _moved(inquiry, claim, numbers, before, after)) not in ("", numbers):
            was, now = claim.text + numbers, text + moved
            said = Verdict("line-moved", "review", f"`{was}` is now `{now}`")
            found.append(Issue(claim.note, claim.line, was, said, *edits[new], moved, now))
    return found


def _numbers(inquiry: Inquiry, claim: Claim) -> list[str]:
    if claim.reference.kind != "path":
        return []
    after = inquiry.pages[claim.note].quote(claim.line).split(claim.text)[1:]
    return [match[0] for rest in after if (match := re.match(_NUMBERS, rest))]


def _homes(
    inquiry: Inquiry, claims: list[Claim], renames: tuple[Issue, ...]
) -> dict[Claim, tuple[str, str, str]]:
    """Return the one file that each claim means, then and now, and how to write it now."""
    files = list(inquiry.history.files.items())
    matches: dict[Reference, list[tuple[int, str]]] = {claim.reference: [] for claim in claims}
    bars = {claim.reference: claim.reference.least - 1 for claim in claims}
    for n, reference, level in search.search(inquiry.history.objects, files, bars):
        matches[reference].append((level, files[n][0]))
    renamed = {issue[:3]: (*issue.paths, issue.rewrite) for issue in renames}
    found = {}
    for claim in claims:
        ranked = sorted(matches[claim.reference], reverse=True)
        if claim[:3] in renamed:
            found[claim] = renamed[claim[:3]]
        elif len(ranked) == 1 or (ranked and ranked[0][0] > ranked[1][0]):
            found[claim] = ranked[0][1], ranked[0][1], claim.text
    return found


def _moved(inquiry: Inquiry, claim: Claim, numbers: str, before: Source, after: Source) -> str:
    """Return the numbers as they should read now, or "" if that isn't sure."""
    old = [int(number) for number in re.findall(r"\d+", numbers)]
    new = [moved_line(number, before, after) or 0 for number in old]
    # The line may have been written about work that was committed later, and be right already.
    there = "".join(after.text.split("\n")[old[0] - 1 : old[0]])
    if (
        not all(new)
        or new != sorted(new)
        or any(name in there for name in _symbols(inquiry, claim))
    ):
        return ""
    return re.sub(r"\d+", lambda number: str(new[old.index(int(number[0]))]), numbers)


def _symbols(inquiry: Inquiry, claim: Claim) -> Iterator[str]:
    beside = (other for other in inquiry.pages[claim.note].claims if other.line == claim.line)
    return (other.reference.name for other in beside if other.reference.kind == "symbol")
