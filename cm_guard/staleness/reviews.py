"""What recent commits changed under lines whose references still hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from cm_guard.git.log import Commit
from cm_guard.git.objects import Change
from cm_guard.source import comparison
from cm_guard.source.file import Source
from cm_guard.source.paths import is_code
from cm_guard.staleness import drift, match
from cm_guard.staleness.history import search
from cm_guard.staleness.history.line_origin import Line, births
from cm_guard.staleness.inquiry import Inquiry, Issue
from cm_guard.staleness.line_numbers import moved_lines
from cm_guard.staleness.model import USED, Claim, Reference, distinctive
from cm_guard.staleness.verdict import Verdict

_SAMPLE = 30


class Doubt(NamedTuple):
    """`state` identifies what the change left. For a word that is gone there is none."""

    line: Line
    text: str
    message: str
    state: str
    change: Change


def reviews(inquiry: Inquiry, window: int) -> list[Issue]:
    """Return the newest doubt about each thing on each line."""
    if not window:
        return []
    history = inquiry.history
    watch = _Watch(inquiry)
    doubts: list[tuple[Doubt, int, Commit]] = []
    for position, (commit, changes) in enumerate(history.changes(islice(history, window))):
        edits = (c for c in changes.values() if watch.cares(c.path, edited=bool(c.old)))
        for old, new in inquiry.edits.read(edits):
            doubts += (
                (Doubt(*d, changes[old.path]), position, commit) for d in watch.doubts(old, new)
            )
    gone = _gone(inquiry, {(doubt.text, doubt.change) for doubt, _, _ in doubts if not doubt.state})
    doubts = [row for row in doubts if row[0].state or (row[0].text, row[0].change) in gone]
    born = births(history, inquiry.pages, (doubt.line for doubt, _, _ in doubts), window)
    found: dict[tuple[Line, str], Issue] = {}
    for (line, text, message, state, _), position, commit in doubts:
        if line not in born or position < born[line].position:
            said = Verdict("possibly-changed", "review", message)
            found.setdefault((line, text), Issue(*line, text, said, commit, position, state))
    return [*moved_lines(inquiry, window), *found.values()]


class _Watch:
    """What the notes rely on, arranged so that a changed file finds its lines quickly."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.claims: dict[Reference, list[Claim]] = defaultdict(list)
        self.words: dict[str, list[Line]] = defaultdict(list)
        self.globs = []
        self.at_work = {note for note, page in inquiry.pages.items() if page.note.kind != "note"}
        for note, page in inquiry.pages.items():
            for claim in page.claims:
                if _relied_on(claim, at_work=note in self.at_work):
                    self.claims[claim.reference].append(claim)
            for passage in page.passages:
                for word in () if passage.fenced else drift.describing_words(passage.text):
                    self.words[word].append((note, passage.line))
            if page.is_open and (globs := page.document.meta("watch")):
                line = note, page.document.fields["watch"].start + 1
                self.globs.append((line, drift.matcher(globs)))
        self.index = search.Index(self.claims)

    def cares(self, path: str, *, edited: bool) -> bool:
        return (edited and is_code(path)) or any(self._citing(path))

    def doubts(self, old: Source, new: Source) -> Iterator[tuple[Line, str, str, str]]:
        if lines := list(self._citing(old.path)):
            before, after = comparison.file_state(old), comparison.file_state(new)
            if before != after:
                yield from ((line, old.path, f"{old.path} changed", after) for line in lines)
        if is_code(old.path):
            yield from self._definitions(old, new)
            for word in drift.dropped_words(old, new, self.words):
                message = f'"{word}" left the code with {old.path}'
                yield from ((line, word, message, "") for line in self.words[word])

    def _citing(self, path: str) -> Iterator[Line]:
        yield from (line for line, matches in self.globs if matches(path))
        for reference in self.index.named(path):
            # A folder is too wide a net, unless `watch:` asks for it.
            whole = reference.kind == "path" and (
                "*" in reference.name or path.endswith(reference.name)
            )
            if whole and match.of_path(reference, path) >= max(USED, reference.least):
                yield from ((claim.note, claim.line) for claim in self.claims[reference])

    def _definitions(self, old: Source, new: Source) -> Iterator[tuple[Line, str, str, str]]:
        touched = new.around(old)
        for reference in self.index.mentioned(new.path, touched.data):
            name = reference.name
            if not touched.seems_to_define(name):
                continue
            text = comparison.definition_text(new, name) if match.may_own(reference, new) else ""
            earlier = text and comparison.definition_text(old, name)
            if earlier in ("", text):
                continue
            before, after = (
                comparison.definition_lines(new.path, side) for side in (earlier, text)
            )
            was, state = (comparison.fingerprint("".join(lines)) for lines in (before, after))
            if was == state or match.of_text(reference, new, USED) <= USED:
                continue
            slight = comparison.is_slight(new, name, before, after)
            for claim in self.claims[reference]:
                if claim.note in self.at_work or not slight:
                    yield (claim.note, claim.line), name, f"`{name}` changed in {new.path}", state


def _relied_on(claim: Claim, *, at_work: bool) -> bool:
    """Tell whether a change to the thing matters. To work in progress, more of them do."""
    kind, name, owner = claim.reference[:3]
    if kind != "symbol":
        return at_work and kind == "path"
    if at_work:
        return True
    return claim.setting != "fence" and bool(owner or distinctive(name))


def _gone(inquiry: Inquiry, dropped: set[tuple[str, Change]]) -> set[tuple[str, Change]]:
    """Keep the words that were in a file's code, not its comments, and that no file has now."""

    def absent(words: set[str], blobs: Iterable[str]) -> set[str]:
        for data in inquiry.history.objects.contents(blob for blob in blobs if words):
            text = (data or b"").lower()
            words = {word for word in words if word.encode() not in text}
        return words

    if not dropped:
        return dropped
    blobs = [blob for path, blob in inquiry.history.files.items() if is_code(path)]
    # A few files have most of the words, and most of the others stood only in a comment.
    unseen = absent({word for word, _ in dropped}, blobs[:: len(blobs) // _SAMPLE + 1])
    coded = {
        (word, change)
        for word, change in dropped
        if word in unseen
        and any(word in old.code.lower() for old, _ in inquiry.edits.read([change]))
    }
    unseen = absent({word for word, _ in coded}, blobs)
    return {(word, change) for word, change in coded if word in unseen}
