"""Merging two versions of a context by meaning. No conflict marker is ever written."""

import re
import textwrap
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from cm_guard.base import layout, mapping
from cm_guard.base.files import bom_of
from cm_guard.base.rows import Rows
from cm_guard.notes import archive as archives
from cm_guard.notes import entries, markdown, origins
from cm_guard.notes.document import Document
from cm_guard.notes.entries import NOTHING_LEFT, Left

# The files of one context, by their paths in its folder.
Files = Mapping[str, str]
# Keys of the front matter that only repeat what cm has recorded.
DESCRIBING = ("name", "project", "branch", "id")


def context(base: Files, ours: Files, theirs: Files) -> dict[str, str]:
    """Merge the files of one context. An edit on one side outlives a deletion on the other."""
    sides = [dict(side) for side in (base, ours, theirs)]
    records = [side.pop(layout.CONTEXT_RECORD, "") for side in sides]
    merged = _words(*sides)
    if merged and not all(records[1:]):
        record = records[1] or records[2]
    else:
        record = file(layout.CONTEXT_RECORD, *records)
    return merged | {layout.CONTEXT_RECORD: record} if record else merged


def _words(base: Files, ours: Files, theirs: Files) -> dict[str, str]:
    if theirs in (base, ours):
        return dict(ours)
    if ours == base or not ours:
        return dict(theirs)
    if not theirs:
        return dict(ours)

    def texts(name: str) -> tuple[str, str, str]:
        return base.get(name, ""), ours.get(name, ""), theirs.get(name, "")

    others = {*ours, *theirs} - {layout.CONTEXT, layout.ORIGINS}
    merged = {name: file(name, *texts(name)) for name in others}
    before, *archives_now = map(_count_entries, texts(layout.ARCHIVE))
    left = [_left(now - before) for now in archives_now]
    text = merged[layout.CONTEXT] = file(layout.CONTEXT, *texts(layout.CONTEXT), left=left)
    # Where both sides know a line, the earlier save is when it was written, so that comes last.
    known = [origins.parse(side.get(layout.ORIGINS, "")) for side in (ours, theirs)]
    rows = sorted((row for table in known for row in table.items()), key=lambda row: -row[1].time)
    merged[layout.ORIGINS] = origins.table(origins.rows_of(Document(text).lines, dict(rows)))
    return {name: text for name, text in merged.items() if text}


def file(
    name: str, base: str, ours: str, theirs: str, *, left: Sequence[Left] = NOTHING_LEFT
) -> str:
    """Merge one file of the store, where "" is a missing one."""
    if base not in (ours, theirs) and not (ours and theirs):
        return ours or theirs
    if layout.is_markdown(name):
        return notes(base, ours, theirs, left)
    merged = _merge_lines(base, ours, theirs)
    return Rows.parse(merged).text if name.endswith(".tsv") else merged


def conflicts(before: Collection[str], after: str) -> bool:
    """Return whether a merge labelled a line that no version `before` had labelled."""
    old = {line.strip() for text in before for line in text.split("\n")}
    note = Document(after)
    return any(note.lines[n].strip() not in old for n in entries.labelled_lines(note))


def notes(base: str, ours: str, theirs: str, left: Sequence[Left] = NOTHING_LEFT) -> str:
    """Merge front matter by key and the body by section. Our line endings are kept."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    sides = [Document(text.replace("\r\n", "\n")) for text in (base, ours, theirs)]
    front, rivals = _merge_front(*sides)
    old, mine, yours = (_sections(Document(side.body)) for side in sides)
    parts = []
    for key in entries.interleave(list(mine), list(yours)):
        before, one, other = (side.get(key, _Section("", [], "")) for side in (old, mine, yours))
        name, _ = key
        gone = left
        if name != "summary":
            # What came after the base and is in the archive too was dropped, and then added again.
            known = {entry.words for entry in before.entries}
            gone = [side._replace(archived=known.intersection(side.archived)) for side in left]
        body = entries.merge(before.entries, one.entries, other.entries, gone)
        was_deleted = key in old and not (key in mine and key in yours)
        if was_deleted and not body:
            continue
        heading = one.heading
        if key not in mine or (other.heading and heading == before.heading):
            heading = other.heading
        parts.append(heading + body + (one.below or other.below))
    text = front + rivals + "".join(parts)
    return bom_of(ours) + text.replace("\n", Document(ours).newline)


class _Section(NamedTuple):
    heading: str
    entries: list[entries.Entry]
    below: str  # a blank line, if one ends it


def _sections(note: Document) -> dict[tuple[str, int], _Section]:
    """Return the sections, each under its name and which repeat of that name it is."""
    spans = [("", range(0), note.preamble)]
    for section in note.sections:
        content = note.content(section)
        spans.append(
            (section.key or f"# {section.title}", range(section.start, content.start), content)
        )
    found = {}
    seen: Counter[str] = Counter()
    for name, heading, content in spans:
        seen[name] += 1
        blank = "\n" if content and not note.lines[content[-1]].strip() else ""
        title = note.span(heading).removesuffix("\n") + "\n" if heading else ""
        found[name, seen[name]] = _Section(title, entries.read(note, content), blank)
    return found


def _count_entries(archive: str) -> Counter[str]:
    sections = _sections(Document(archive)).values()
    words = (entry.words for section in sections for entry in section.entries)
    return Counter(text.removeprefix(archives.DROPPED) for text in words)


def _left(gained: Collection[str]) -> Left:
    replaced = {text for text in gained if text.startswith(archives.REPLACED)}
    return Left(set(gained) - replaced, {text.removeprefix(archives.REPLACED) for text in replaced})


def _merge_front(
    base: Document, ours: Document, theirs: Document, *, top: bool = True
) -> tuple[str, str]:
    """Return the merged front matter, and labelled lines for values that can't both hold."""
    lines, rivals = [], []
    for key in entries.interleave(list(ours.fields), list(theirs.fields)):
        old, mine, yours = (side.span(side.fields.get(key, ())) for side in (base, ours, theirs))
        before, one, other = (side.meta(key) for side in (base, ours, theirs))
        # A value is compared by its text too, since what is nested has none that cm reads.
        if yours in (old, mine) or (mine != old and _is_blank(yours)):
            lines.append(mine)
        elif (
            mine == old
            or _is_blank(mine)
            or (top and key in DESCRIBING)
            or (one and one == other and _is_flat(mine + yours))
        ):
            lines.append(yours)
        elif top and key == "status" and "active" in (one, other):
            # It is only the template's. And the record, not this key, says whether work is done.
            active, changed = (mine, yours) if one == "active" else (yours, mine)
            lines.append(active if "done" in (one, other) else changed)
        elif top and key in ("created", "updated"):
            mine_is_later = str(one).replace("T", " ") > str(other).replace("T", " ")
            earlier, later = (yours, mine) if mine_is_later else (mine, yours)
            lines.append(later if key == "updated" else earlier)
        elif isinstance(one, list) and isinstance(other, list) and _is_flat(mine + yours):
            kept = (v for v in one + other if v not in before or (v in one and v in other))
            lines.append(f"{key}: [{', '.join(map(mapping.scalar, dict.fromkeys(kept)))}]\n")
        elif (nested := _merge_nested(old, mine, yours)) is not None:
            lines.append(nested)
        else:
            lines.append(mine)
            rivals += [entries.labelled(markdown.bulleted(mine.rstrip()), 1)]
            rivals += [entries.labelled(markdown.bulleted(yours.rstrip()), 2)]
    holder = ours if ours.front else theirs
    if not holder.front:
        return "", ""
    heads = [_above_the_keys(side) for side in (base, ours, theirs)]
    head = _above_the_keys(holder)
    if ours.front and theirs.front and heads[2] not in heads[:2]:
        head = _merge_lines(*heads)
    return f"{head}{''.join(lines)}---\n", "".join(rivals)


def _above_the_keys(note: Document) -> str:
    """Return the first rule of the front matter, and the comments that belong to no key."""
    first = min((span.start for span in note.fields.values()), default=note.front.stop - 1)
    return note.span(range(note.front.start, first))


def _merge_nested(old: str, mine: str, yours: str) -> str | None:
    """Merge the keys under one key. Return None if there are none, or if both changed one."""
    heads, _, bodies = zip(*(text.partition("\n") for text in (old, mine, yours)), strict=True)
    sides = [Document(f"---\n{textwrap.dedent(body)}---\n") for body in bodies]
    if heads[1] != heads[2] or not all(_starts_with_key(side) for side in sides[1:]):
        return None
    front, rivals = _merge_front(*sides, top=False)
    inner = front.removeprefix("---\n").removesuffix("---\n")
    indent = bodies[1].removesuffix(bodies[1].lstrip())
    return None if rivals or not indent else f"{heads[1]}\n{textwrap.indent(inner, indent)}"


def _starts_with_key(note: Document) -> bool:
    return any(lines.start == 1 for lines in note.fields.values())


def _is_blank(yaml: str) -> bool:
    return yaml.partition(":")[2].strip() in ("", "[]")


def _is_flat(yaml: str) -> bool:
    """Return whether no key has more than one value, or a list of values."""
    values = (re.sub(r"^[\w-]+[ \t]*:", "", line) for line in yaml.split("\n"))
    return all(re.fullmatch(r"(?:[^:{#]|:(?=\S))*", value) for value in values)


def _merge_lines(base: str, ours: str, theirs: str) -> str:
    old, mine, yours = (
        dict.fromkeys(re.findall(r"[^\r\n]+", text)) for text in (base, ours, theirs)
    )
    kept = (line for line in mine | yours if line not in old or (line in mine and line in yours))
    return "".join(f"{line}\n" for line in kept)
