"""Merging one section of a note, entry by entry. A nested list entry counts on its own."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple, TypeVar

from cm_guard.notes import markdown
from cm_guard.notes.document import Document
from cm_guard.notes.markdown import CONFLICT_LABEL

# Two entries that share this much are one entry, reworded.
_ALIKE = 0.6
_MOST_COMPARED = 2500
_Id = TypeVar("_Id", bound=Hashable)


class Entry(NamedTuple):
    id: Hashable  # its parent's words, its own, and which repeat of those it is
    words: str  # without the bullet and the checkbox
    ticked: bool
    gap: str  # the blank lines above
    text: str

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


class Left(NamedTuple):
    """The words of the entries that one side's archive has gained since the base."""

    archived: Collection[str] = ()  # dropped or rolled out, so nothing took their place
    replaced: Collection[str] = ()


NOTHING_LEFT = (Left(), Left())


def read(note: Document, span: range) -> list[Entry]:
    entries = []
    seen: Counter[tuple[str, str]] = Counter()
    above = span.start
    for item in note.items_in(span):
        parent = ""
        for lines in note.list_entries(item):
            text = note.span(lines).removesuffix("\n") + "\n"
            parsed = markdown.list_entry(text)
            words = " ".join(parsed.text.split())
            seen[parent, words] += 1
            gap = note.span(n for n in range(above, lines.start) if not note.lines[n].strip())
            identity = (parent, words, seen[parent, words])
            entries.append(Entry(identity, words, parsed.ticked, gap, text))
            parent, above = parent or words, lines.stop
    return entries


def merge(
    base: list[Entry], ours: list[Entry], theirs: list[Entry], left: Sequence[Left] = NOTHING_LEFT
) -> str:
    """Return the merged lines. `left` is what left our side, and what left theirs."""
    archived = {words for side in left for words in side.archived}
    old = {entry.id: entry for entry in base}
    mine = _by_base_id(base, ours, left[0], archived)
    yours = _by_base_id(base, theirs, left[1], archived)

    def is_reordered(side: dict[Hashable, Entry]) -> bool:
        return [key for key in side if key in old] != [key for key in old if key in side]

    first, second = mine, yours
    if is_reordered(yours) and not is_reordered(mine):
        first, second = yours, mine
    depth = {key: entry.indent for key, entry in (second | first).items()}
    kept = (
        entry
        for key in interleave(list(first), list(second), depth)
        for entry in _pick(old.get(key), mine.get(key), yours.get(key))
        if entry.words not in archived or (key in mine and key in yours)
    )
    return "".join(entry.gap + entry.text for entry in kept)


def interleave(
    first: Sequence[_Id], second: Sequence[_Id], depth: dict[_Id, int] | None = None
) -> list[_Id]:
    """Return `first`, with what only `second` has placed after the entry that it follows there."""
    depth = depth or {}
    shared = set(first) & set(second)
    own, others = _runs(first, shared), _runs(second, shared)
    merged = []
    for anchor, one in own.items():
        other = others[anchor]
        if anchor is not None:
            merged.append(anchor)
        # Nested entries stay under the entry that they were added to.
        is_nested = one and other and depth.get(other[0], 0) > depth.get(one[0], 0)
        merged += other + one if is_nested else one + other
    return merged


def _runs(keys: Iterable[_Id], shared: set[_Id]) -> dict[_Id | None, list[_Id]]:
    """Return the keys that are not shared, under the shared key that they follow, or None."""
    run: list[_Id] = []
    runs: dict[_Id | None, list[_Id]] = {None: run}
    for key in keys:
        if key in shared:
            run = runs[key] = []
        else:
            run.append(key)
    return runs


def _by_base_id(
    base: list[Entry], side: list[Entry], left: Left, archived: Collection[str]
) -> dict[Hashable, Entry]:
    """Return a side's entries by id, a reworded one under the id that it has in the base."""
    old, new = {entry.id: entry for entry in base}, {entry.id: entry for entry in side}
    shared = old.keys() & new.keys()
    added = _runs(new, shared)
    base_ids: dict[Hashable, Hashable] = {}
    for anchor, removed in _runs(old, shared).items():
        gone = [old[key] for key in removed if old[key].words not in left.archived]
        come = [new[key] for key in added[anchor] if new[key].words not in archived]
        # A save replaces an entry where it stands, and adds new ones below.
        is_in_order = len(gone) <= len(come) and all(e.words in left.replaced for e in gone)
        pairs = zip(gone, come, strict=False) if is_in_order else _rewordings(gone, come)
        base_ids |= {after.id: before.id for before, after in pairs}
    return {base_ids.get(key, key): entry for key, entry in new.items()}


def _rewordings(gone: list[Entry], come: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Pair entries that went with those that came in the same place, the most alike first."""
    if len(gone) * len(come) <= _MOST_COMPARED:
        scored = [(_likeness(_words(old), _words(new)), old, new) for old in gone for new in come]
        for likeness, old, new in sorted(scored, key=lambda row: -row[0]):
            if likeness >= _ALIKE and old in gone and new in come:
                gone.remove(old)
                come.remove(new)
                yield old, new
    # What stands in another's place replaced it, however little they share.
    yield from zip(gone, come, strict=False)


def _words(entry: Entry) -> list[str]:
    """By their letters, any two short entries are alike: "Use Redis" and "Use ints"."""
    return re.findall(r"[a-z0-9]+|\w", entry.words[:300].lower())


def _likeness(old: Sequence[str], new: Sequence[str]) -> float:
    return SequenceMatcher(None, old[:300], new[:300], autojunk=False).ratio()


def _pick(base: Entry | None, ours: Entry | None, theirs: Entry | None) -> list[Entry]:
    """Return what becomes of one entry: nothing, one version, or two labelled rivals."""

    def meaning(entry: Entry | None) -> tuple[str, bool] | None:
        return entry and (entry.words, entry.ticked)

    if not ours or not theirs:
        # A change outlives a deletion.
        return [entry for entry in (ours, theirs) if entry and meaning(entry) != meaning(base)]
    if base and ours.text == base.text:
        return [theirs]
    if meaning(theirs) in (meaning(base), meaning(ours)):
        return [ours]
    if meaning(ours) == meaning(base):
        return [theirs]
    if ours.words == theirs.words:
        return [ours if ours.ticked else theirs]
    for reworded, ticked in ((ours, theirs), (theirs, ours)):
        if base and ticked.words == base.words and _likeness(base.words, reworded.words) >= _ALIKE:
            parsed = markdown.list_entry(reworded.text)
            parsed = parsed._replace(checkbox="[x] " if ticked.ticked else "[ ] ")
            return [reworded._replace(text="".join(parsed))]
    return [side._replace(text=labelled(side.text, n)) for n, side in enumerate((ours, theirs), 1)]


def labelled_lines(note: Document) -> list[int]:
    """Return the lines, from 0, that a label starts. One that only mentions it doesn't count."""
    found = []
    for n, line in enumerate(note.lines):
        if CONFLICT_LABEL not in line or n in note.fenced:
            continue
        if markdown.list_entry(line).text.lstrip().startswith(CONFLICT_LABEL):
            found.append(n)
    return found


def without_lone_labels(before: str, after: str) -> str:
    """Take the label off each version whose rival an edit has deleted."""
    old, note = Document(before), Document(after)
    labels = [old.lines[n].strip() for n in labelled_lines(old)]
    pairs = [pair for pair in pairwise(labels) if "1/2]" in pair[0] and "2/2]" in pair[1]]
    left = {n: note.lines[n].strip() for n in labelled_lines(note)}
    whole = {line for pair in pairs if set(pair) <= set(left.values()) for line in pair}
    lone = [n for n, line in left.items() if line not in whole]
    if len(lone) > 1 and any(left[n] not in labels for n in lone):
        return after  # A rival may only have been reworded.
    for n in reversed(lone):
        line = re.sub(rf"{re.escape(CONFLICT_LABEL)} ./2\] ?", "", note.lines[n], count=1)
        note = note.replaced(range(n, n + 1), line if line.strip() else "")
    return note.text


def labelled(text: str, number: int) -> str:
    """Return one of two rival versions, marked for a person to pick."""
    label = f"{CONFLICT_LABEL} {number}/2]"
    if text.lstrip().startswith(("|", *markdown.FENCES)) or markdown.heading(text.lstrip()):
        return f"{label}\n{text}"
    parsed = markdown.list_entry(text.partition("\n")[0])
    start = parsed.indent + parsed.bullet
    unlabelled = re.sub(rf"^{re.escape(CONFLICT_LABEL)} ./2\] ", "", text.removeprefix(start))
    return f"{start}{label} {unlabelled}"
