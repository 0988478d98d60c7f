"""Changes to a definition that a line names, or to a file that work in progress cites."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from cm_guard.source import comparison
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code
from cm_guard.staleness.findings import Problem, review
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.snapshot import NoteLine
from cm_guard.staleness.model import Claim, Match, Reference
from cm_guard.staleness.prefilter import Index
from cm_guard.staleness.reading import purpose, terms
from cm_guard.staleness.reading.tokens import Place, distinctive
from cm_guard.staleness.reviews.scope import Scope
from cm_guard.staleness.rules.path import END_BELOW_NOTE, Path
from cm_guard.staleness.rules.symbol import Symbol

# Beside the scores of `ranking.py`: a changed definition says more than a changed file.
_REDEFINED, _EDITED = 2.0, 1.0


def doubts(scope: Scope, reach: dict[str, int]) -> Iterator[Problem]:
    """`reach` says for each note how many of the newest commits count."""
    cited = _Cited(scope.branch)
    # A standing note hears of a changed definition only while that is news.
    reach = {
        p: n if p in cited.in_progress else min(n, scope.new_commits) for p, n in reach.items()
    }
    depth = max(reach.values(), default=0)
    for position, (_, changes) in enumerate(scope.history.newest(depth)):
        relevant = (
            change
            for change in changes.values()
            if (change.old and cited.index.reads(change.path)) or cited.lines_about(change.path)
        )
        for old, new in scope.branch.edits(relevant):
            for line, text, message, state in cited.touched_by(old, new):
                is_file = text == new.path
                # Sooner or later everything changes, so that counts only while it is news.
                lasts = position < reach[line[0]] and not is_file
                if position < scope.new_commits or (
                    lasts and _bears_on(scope, line, text, old, new)
                ):
                    doubt = scope.problem(line, text, review(message), position, new.path, state)
                    yield doubt._replace(strength=_EDITED if is_file else _REDEFINED)


def _bears_on(scope: Scope, line: NoteLine, name: str, old: Source, new: Source) -> bool:
    """Tell whether a definition lost words that the line says of it."""
    was, now = (terms.of(comparison.definition_text(side, name)) for side in (old, new))
    said = scope.branch.notes[line[0]].terms[line[1]]
    # A long line has some word of any change.
    return len(said & (was - now)) * 8 >= len(said) > 0


class _Cited:
    """What the notes rely on, arranged so that a changed file finds its lines quickly."""

    def __init__(self, branch: Branch) -> None:
        # More changes matter to a handoff or a context than to a standing note.
        self.in_progress = {path for path, own in branch.notes.items() if own.note.kind != "note"}
        self.claims: dict[Reference, list[Claim]] = defaultdict(list)
        for claim in filter(self._is_relied_on, branch.claims):
            self.claims[claim.reference].append(claim)
        self.index = Index(dict.fromkeys(self.claims, Match.DEFINED))
        self.globs: list[tuple[NoteLine, Callable[[str], bool]]] = []
        for path, parsed in branch.notes.items():
            globs = parsed.document.meta("watch")
            if globs and not purpose.is_log(parsed.note, parsed.document):
                line = parsed.document.fields["watch"].start + 1
                self.globs.append(((path, line), _matcher(globs)))

    def _is_relied_on(self, claim: Claim) -> bool:
        reference = claim.reference
        if claim.note in self.in_progress:
            return isinstance(reference, Symbol | Path)
        if not isinstance(reference, Symbol) or claim.place is Place.FENCE:
            return False
        return bool(reference.owner) or distinctive(reference.name)

    def lines_about(self, path: str) -> list[NoteLine]:
        found = [line for line, matches in self.globs if matches(path)]
        for cited in self.index.in_path(path):
            # A folder is too wide a net, unless `watch:` asks for it.
            is_file = isinstance(cited, Path) and ("*" in cited.name or path.endswith(cited.name))
            if is_file and cited.match_path(path) >= max(END_BELOW_NOTE, cited.needs):
                found += ((claim.note, claim.line) for claim in self.claims[cited])
        return found

    def touched_by(self, old: Source, new: Source) -> Iterator[tuple[NoteLine, str, str, str]]:
        """Yield each line with what changed, a message, and the state that the change left."""
        path = new.path
        lines = self.lines_about(path)
        if lines and (state := comparison.file_state(new)) != comparison.file_state(old):
            yield from ((line, path, f"{path} changed", state) for line in lines)
        if not is_code(path):
            return
        touched = new.changes_from(old)
        for symbol in self.index.in_text(path, touched.data):
            if isinstance(symbol, Symbol) and touched.seems_to_define(symbol.name):
                for line, state in self._redefined(symbol, old, new):
                    yield line, symbol.name, f"`{symbol.name}` changed in {path}", state

    def _redefined(self, symbol: Symbol, old: Source, new: Source) -> list[tuple[NoteLine, str]]:
        if not (symbol.is_owned_by_file(new.path) or new.may_define_members_of(symbol.owner)):
            return []
        texts = [comparison.definition_text(side, symbol.name) for side in (old, new)]
        if not all(texts) or texts[0] == texts[1]:
            return []
        before, after = (comparison.definition_lines(new.path, text) for text in texts)
        was, state = (comparison.fingerprint("".join(lines)) for lines in (before, after))
        if was == state or symbol.match_code(new, Match.DEFINED) < Match.DEFINED:
            return []
        slight = comparison.is_minor_change(new, symbol.name, before, after)
        told = (c for c in self.claims[symbol] if c.note in self.in_progress or not slight)
        return [((claim.note, claim.line), state) for claim in told]


def _matcher(globs: str | list[str]) -> Callable[[str], bool]:
    """Return a test of paths for the globs of `watch:`, which read like those of .gitignore."""
    from pathspec import GitIgnoreSpec

    listed = [glob.strip() for glob in globs.split(",")] if isinstance(globs, str) else globs
    try:
        return GitIgnoreSpec.from_lines(glob.removeprefix("./") for glob in listed).match_file
    except ValueError:
        return lambda path: path in listed
