"""Which contexts are one piece of work, judged by their records alone.

A record has a claim for each name that its context answers to in other clones. A branch that was
made here is new work. One that was fetched is the work that had its name at that time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from cm_guard.base.rows import Rows

MADE = "made"  # in a clone, and not known to have left it
PUSHED = "pushed"  # made in a clone, and since seen in another or on a remote
FETCHED = "fetched"  # checked out from a remote, or a default branch that was always there
NAMED = "named"  # by `cm new`, and no branch has adopted it
# Rows of a context's record: the default branch's context, and one that this is not.
DEFAULT, APART = "default", "apart"
# More rows: the context of the branch that this one's was made from, and the commit at which the
# default branch's began.
PARENT, START = "parent", "start"
# Every machine must give format 1's contexts the same records, so no setting adds to these.
DEFAULT_NAMES = ("main", "master", "trunk")


class Claim(NamedTuple):
    name: str
    how: str
    since: int  # in milliseconds

    @property
    def order(self) -> tuple[int, bool]:
        # A branch that is fetched in the second in which it got its name, had it first.
        is_rough = self.how == PUSHED and is_to_the_second(self.since)
        return self.since - (999 if is_rough else 0), self.how == FETCHED


def is_to_the_second(moment: int) -> bool:
    """Return whether a moment may stand for any in its second: see git/reflog.py."""
    return moment % 1000 == 999


def of(record: Rows) -> list[Claim]:
    rows = (row for row in record.all("claim") if len(row) > 2 and row[2].isdecimal())
    return [Claim(row[0], row[1], int(row[2])) for row in rows]


def latest(record: Rows) -> int:
    """Return when a context last got a name."""
    return max((claim.since for claim in of(record)), default=0)


def adding(record: Rows, claim: Claim) -> Rows:
    """Return a record with this claim, and one claim for each name."""
    same = [claim, *(other for other in of(record) if other.name == claim.name)]
    same = [other for other in same if other.how != NAMED] or same
    first = min(same, key=lambda other: (other.how == FETCHED, other.since))
    if first.how == MADE and any(other.how != MADE for other in same):
        first = first._replace(how=PUSHED)
    return record.minus("claim", claim.name).plus("claim", first.name, first.how, str(first.since))


def as_pushed(record: Rows, name: str) -> Rows:
    made = (claim for claim in of(record) if (claim.name, claim.how) == (name, MADE))
    return adding(record, claim._replace(how=PUSHED)) if (claim := next(made, None)) else record


def is_pushed(record: Rows, name: str) -> bool:
    return any((claim.name, claim.how) == (name, PUSHED) for claim in of(record))


def is_free(record: Rows) -> bool:
    """Return whether this is a context from `cm new` that no branch has adopted."""
    return any(claim.how == NAMED for claim in of(record))


def united(record: Rows, other: Rows) -> Rows:
    """Return a context's record after another has joined it."""
    for claim in of(other):
        record = adding(record, claim)
    return Rows(record | {row for row in other if row[0] == APART})


def of_format_1(name: str, branch: str) -> Rows:
    """Return a record that is the same on each machine that makes it."""
    record = Rows().plus("name", name)
    if not branch:
        return adding(record, Claim(name, NAMED, 0))
    record = record.plus("branch", branch)
    if branch in DEFAULT_NAMES:
        return adding(record.plus(DEFAULT), Claim(branch, FETCHED, 0))
    return adding(record, Claim(branch, MADE, 0))


def pairs(
    records: Mapping[str, Rows], has_left: Callable[[str, str], bool]
) -> Iterator[tuple[str, str]]:
    """Given records by their folders' names, yield each context with the earlier one that it is.

    `has_left` is given a fetched context and a made one, and says if the first may have come from
    the second though no push is on record.
    """
    by_name: dict[tuple[str, bool], list[tuple[Claim, str]]] = defaultdict(list)
    for folder, record in records.items():
        for claim in of(record):
            by_name[claim.name, claim.how == NAMED].append((claim, folder))
    for rivals in by_name.values():
        rivals.sort(key=lambda rival: (rival[0].order, rival[1]))
        for place, (claim, folder) in enumerate(rivals):
            if claim.how not in (FETCHED, NAMED):
                continue
            earlier = [rival for rival in rivals[:place] if _may_join(records, folder, rival[1])]
            found = [other for its, other in earlier if its.how != MADE]
            if not found:
                # Format 1 recorded no time, and no push either.
                found = [
                    other for its, other in earlier if not its.since or has_left(folder, other)
                ]
            if found:
                yield folder, found[-1]


def _may_join(records: Mapping[str, Rows], one: str, other: str) -> bool:
    return (
        one != other and (APART, other) not in records[one] and (APART, one) not in records[other]
    )
