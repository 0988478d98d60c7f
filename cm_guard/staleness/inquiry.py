"""Judging the notes of one branch, by the cheapest route to the same answer."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from cm_guard.git.history import History
from cm_guard.git.log import Commit
from cm_guard.git.objects import Change, Objects
from cm_guard.notes.kinds import Note
from cm_guard.source.manifests import is_manifest
from cm_guard.source.paths import is_code
from cm_guard.staleness.history import search
from cm_guard.staleness.history.edits import Edits
from cm_guard.staleness.history.line_origin import Birth, Start, Starts, births
from cm_guard.staleness.model import FIRM, Claim, Reference
from cm_guard.staleness.pages import Page, line_ids, loose_words
from cm_guard.staleness.verdict import Verdict, verdict

# Work in progress is often written down before it is committed. It has this many commits to arrive.
GRACE = 50
# Up to this many changed files, reading the changes is quicker than searching the whole tree.
_FEW_CHANGES = 400
_FEW_COMMITS = 100
# Past this many edited files, nearly every line of a note shares a word with them.
_FEW_EDITS = 20
# A search for so few is over before a second core could help.
_FEW_REFERENCES = 200


class Issue(NamedTuple):
    """Something to say about one line.

    `state` identifies what a review is about. `rewrite` is text that can surely replace `text`,
    and `paths` are the old and new path of a renamed file.
    """

    note: str
    line: int
    text: str
    verdict: Verdict
    commit: Commit
    position: int
    state: str = ""
    rewrite: str = ""
    paths: tuple[str, str] = ("", "")


class Inquiry:
    def __init__(
        self, history: History, notes: Iterable[Note], step: Callable[[], None] = lambda: None
    ) -> None:
        self.history = history
        self.pages = {note.path: Page(note) for note in notes}
        self.step = step
        self.edits = Edits(history.objects)

    @cached_property
    def claims(self) -> list[Claim]:
        return [claim for page in self.pages.values() for claim in page.claims]

    def standing(self, window: int = 0, base: str | None = None) -> list[Issue]:
        """Return every broken claim. `window` counts the commits that are new."""
        if not self.claims:
            return []
        born = births(self.history, self.pages, map(_line, self.claims), _FEW_COMMITS)
        ages = {c: _age(born[_line(c)]) for c in self.claims if _line(c) in born}
        few = self._few_commits(max(ages.values(), default=0))
        young = {claim for claim, age in ages.items() if age <= few}
        changes = self._changes(max((ages[claim] for claim in young), default=0))
        astray = {start.commit for claim in young for start in born[_line(claim)].starts}
        astray -= {commit.id for commit in islice(self.history, few + 1)}
        for diff in self.history.objects.diffs((start, self.history.tip) for start in astray):
            changes += diff
        changes += self._changes(window if base else 0)
        had = self.edits.shaken(changes, {claim.reference for claim in young})
        had |= {claim.reference: FIRM for claim in self.claims if claim not in young}
        return self._confirmed(had, window, base)

    def new(self, window: int, base: str | None) -> list[Issue]:
        """Return the claims that the newest `window` commits broke."""
        references = {claim.reference for claim in self.claims}
        had = self.edits.shaken(self._changes(window), references)
        return [issue for issue in self._confirmed(had, window, base) if issue.position < window]

    def pending(self) -> list[Issue]:
        """Return the claims that the uncommitted change breaks. History is not consulted."""
        changes = self._changes(1)
        claims = self._at_risk(changes)
        now = self._fallen(self.edits.shaken(changes, {c.reference for c in claims}), claims)
        claims = [claim for claim in claims if claim.reference in now]
        if not claims:
            return []
        # A line that goes in with the change was written in the knowledge of it.
        fresh = self._in_notes(claims, None) - self._in_notes(claims, self.history.tip)
        start = (Start(1, self.history.tip),)
        return self._issues({claim: start for claim in claims if claim not in fresh}, now, 1)

    def _at_risk(self, changes: list[Change]) -> list[Claim]:
        """Return the claims, but of a small edit to code only those on lines with a word of it."""
        edits = [change for change in changes if change.old]
        # A line can mean a path or a version in other words than the change has.
        if len(edits) > _FEW_EDITS or any(not c.new or is_manifest(c.path) for c in edits):
            return self.claims
        pairs = self.edits.read(change for change in edits if is_code(change.path))
        words = loose_words(b"\n".join(old.without(new).data for old, new in pairs))
        return [claim for page in self.pages.values() for claim in page.claims_sharing(words)]

    def _few_commits(self, most: int) -> int:
        total = count = 0
        for _, changes in self.history.changes(islice(self.history, most)):
            if (total := total + len(changes)) > _FEW_CHANGES:
                break
            count += 1
        return count

    def _changes(self, count: int) -> list[Change]:
        found: list[Change] = []
        for commit, changes in self.history.changes(islice(self.history, count)):
            found += changes.values()
            # A branch can bring a line, and add and remove what it names, all in one merge.
            if len(commit.parents) > 1 and not self.pages.keys().isdisjoint(changes):
                merged = self.history.changes(self.history.merged_by(commit))
                found += (change for _, side in merged for change in side.values())
        return found

    def _fallen(self, had: dict[Reference, int], claims: list[Claim]) -> dict[Reference, int]:
        """Return the references that stand lower than they may have stood, with that standing."""
        self.step()
        if not had:
            return {}
        # The files that the notes cite are the likeliest to end the search early.
        cited = {c.reference.name.rpartition("/")[2] for c in claims}
        files = sorted(
            self.history.files.items(), key=lambda f: f[0].rpartition("/")[2] not in cited
        )

        def standings(objects: Objects, share: list[search.Version]) -> dict[Reference, int]:
            bars = {reference: reference.least - 1 for reference in had}
            for _, reference, level in search.search(objects, share, bars):
                bars[reference] = FIRM if level >= had[reference] else level
            return bars

        reads = len(files) if len(had) > _FEW_REFERENCES else 0
        shares = search.divided(self.history.objects, standings, files, reads)
        bars = {reference: max(share[reference] for share in shares) for reference in had}
        return {reference: level for reference, level in bars.items() if level < FIRM}

    def _confirmed(self, had: dict[Reference, int], window: int, base: str | None) -> list[Issue]:
        now = self._fallen(had, self.claims)
        claims = [claim for claim in self.claims if claim.reference in now]
        if not claims:
            return []
        self.step()
        born = births(self.history, self.pages, map(_line, claims))
        at_base: dict[Claim, Start] = {}
        if base and (details := self.history.commit(base)):
            start = Start(max(window, self.history.fork(details)), base)
            at_base = dict.fromkeys(self._in_notes(claims, base), start)
        shared = cache(self._starts)
        starts = {c: shared(c.note, born[_line(c)], at_base.get(c)) for c in claims}
        return self._issues(starts, now, window)

    def _starts(self, note: str, birth: Birth, base: Start | None) -> Starts:
        grace = 0 if self.pages[note].note.kind == "note" else GRACE
        later = range(max(1, birth.position - grace), birth.position)
        commits = (Start(n, commit.id) for n in later if (commit := self.history.at(n)))
        return tuple(sorted({s for s in (*birth.starts, *commits, base) if s and s.position}))

    def _in_notes(self, claims: list[Claim], commit: str | None) -> set[Claim]:
        """Return the claims whose lines the notes have at a commit, or else at the top."""
        notes = sorted({claim.note for claim in claims})
        names = (f"{commit}:{n}" if commit else self.history.files.get(n, "") for n in notes)
        contents = self.history.objects.contents(names)
        ids = dict(zip(notes, map(line_ids, contents), strict=True))
        return {c for c in claims if self.pages[c.note].line_id(c.line) in ids[c.note]}

    def _issues(
        self, starts: dict[Claim, Starts], now: dict[Reference, int], window: int
    ) -> list[Issue]:
        from cm_guard.staleness.history.breaks import breaks
        from cm_guard.staleness.history.losses import losses
        from cm_guard.staleness.rewriting import renamed

        self.step()
        broken = breaks(self.history, {c: own for c, own in starts.items() if own}, now, window)
        self.step()
        found = []
        for (claim, _, position, commit, change, _), loss, sure in losses(self.history, broken):
            if said := verdict(claim, self.pages[claim.note].quote(claim.line), loss):
                paths = change.path, loss.successor
                rewrite = renamed(claim, *paths) if sure else ""
                found.append(Issue(*claim[:3], said, commit, position, "", rewrite, paths))
        return list(_distinct(found))


def _line(claim: Claim) -> tuple[str, int]:
    return claim.note, claim.line


def _age(birth: Birth) -> int:
    return max(start.position for start in birth.starts)


def _distinct(issues: list[Issue]) -> Iterator[Issue]:
    """Yield one issue where several readings of the same words all broke."""
    seen: dict[tuple[str, int], list[str]] = {}
    for issue in sorted(issues, key=lambda i: (i.verdict.level, len(i.text), i.verdict.rule)):
        said = seen.setdefault(issue[:2], [])
        text = issue.text.rstrip("/")
        parts = {text, *text.replace("::", ".").replace(" ", ".").split(".")}
        if parts.isdisjoint(said):
            said.append(text)
            yield issue
