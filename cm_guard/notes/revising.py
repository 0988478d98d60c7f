"""Ticking, dropping and replacing the entries of a context, each named by any part of its text."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from cm_guard.base.errors import CmError, NoSingleMatch
from cm_guard.notes import archive, context, markdown, prohibitions
from cm_guard.notes.document import Document

_TODO_SECTIONS = ("todo", "next_steps")


class Revision(NamedTuple):
    action: Literal["done", "drop", "replace"]
    part: str
    new: str = ""


class Entry(NamedTuple):
    section: str | None
    title: str
    parsed: markdown.ListEntry
    lines: range  # its own
    end: int  # of the entries nested in it

    @property
    def wording(self) -> str:
        return _plain(self.parsed.text)

    @property
    def is_todo(self) -> bool:
        return self.section in _TODO_SECTIONS or bool(self.parsed.checkbox)


def listed(
    done: Iterable[str], drop: Iterable[str], replace: Iterable[tuple[str, str]]
) -> list[Revision]:
    revisions = [Revision("done", part) for part in done]
    revisions += [Revision("drop", part) for part in drop]
    return revisions + [Revision("replace", old, new) for old, new in replace]


def revise(note: Document, revisions: list[Revision]) -> tuple[Document, list[str]]:
    """Return the revised note, and for the archive the entries that left it.

    Each revision names an entry of the note as it was, so their order doesn't matter.
    """
    known = list(entries(note)) if revisions else []
    chosen: dict[Entry, Revision] = {}
    for revision in revisions:
        if revision.action == "replace" and not revision.new.strip():
            raise CmError("the new text is empty", fix="give some, or use --drop")
        change = revision._replace(part="")
        for entry in named(known, revision):
            if chosen.setdefault(entry, change) != change:
                problem = "two options name one item, so nothing was saved"
                raise NoSingleMatch(problem, "give one of them", described([entry]))
    left: list[str] = []
    # From the end, so that the lines above stay where they were found.
    for entry in sorted(chosen, key=lambda entry: -entry.lines.start):
        revision = chosen[entry]
        if revision.action == "done":
            note = ticked(note, entry)
        elif revision.action == "drop":
            # A revision of a nested entry may have moved the end.
            end = next(e.end for e in entries(note) if e.lines.start == entry.lines.start)
            lines = range(entry.lines.start, end)
            left.insert(0, _marked(note, lines, archive.DROPPED))
            note = note.replaced(_with_pragma(note, lines), "")
        elif _bare(revision.new) != entry.parsed.text.strip() or _box(revision.new):
            left.insert(0, _marked(note, entry.lines, archive.REPLACED))
            note = note.replaced(_with_pragma(note, entry.lines), _reworded(entry, revision.new))
    return note, left


def replaced_goals(note: Document, new: list[str]) -> list[str]:
    """Return for the archive the goals that these new ones put out."""
    old = [item for item in context.goals(note) if item.text not in new]
    return [_marked(note, range(item.start, item.end), archive.REPLACED) for item in old]


def holds(note: Document, part: str, sections: tuple[str, ...] = ()) -> bool:
    """Return whether an entry has this text, in any section or in one of these."""
    return any(not sections or entry.section in sections for entry in holding(entries(note), part))


def holding(known: Iterable[Entry], part: str) -> list[Entry]:
    words = wording(part)
    return [entry for entry in known if words in entry.wording]


def entries(note: Document) -> Iterator[Entry]:
    """Yield every list entry and paragraph. A nested entry counts on its own."""
    spans = [
        (None, "Notes", note.preamble),
        *((s.key, s.title, note.content(s)) for s in note.sections),
    ]
    for key, title, span in spans:
        for item in note.items_in(span):
            parts = note.list_entries(item)
            for place, lines in enumerate(parts):
                if markdown.heading(note.lines[lines.start]):
                    continue
                parsed = markdown.list_entry(note.span(lines))
                later = (parts[n].start for n in range(place + 1, len(parts)))
                outside = (n for n in later if _depth(note, n) <= _depth(note, lines.start))
                yield Entry(key, title, parsed, lines, next(outside, item.end))


def _depth(note: Document, line: int) -> int:
    return len(markdown.list_entry(note.lines[line]).indent.expandtabs(4))


def named(known: list[Entry], revision: Revision, noun: str = "item") -> list[Entry]:
    """Return the one entry that a revision names, with any repeats of it in its section."""
    part = wording(revision.part)
    if not part:
        raise CmError(
            f"the text for --{revision.action} is empty", fix=f"give a part of one {noun}"
        )
    if revision.action == "done":
        noun, known = "to-do", [entry for entry in known if entry.is_todo]
    # The whole text of one entry may be a part of another.
    found = [entry for entry in known if entry.wording == part] or holding(known, revision.part)
    if revision.action == "done":
        known = [entry for entry in known if not entry.parsed.ticked]
        found = [entry for entry in found if not entry.parsed.ticked] or found
    if len({(entry.section, entry.wording) for entry in found}) == 1:
        return found
    if found:
        problem = f'several {noun}s hold "{revision.part}", so nothing was saved'
        raise NoSingleMatch(problem, "give more of the one that you mean", described(found))
    words = set(part.split())
    nearest = sorted(known, key=lambda entry: -len(words.intersection(entry.wording.split())))
    problem = f'no {noun} holds "{revision.part}", so nothing was saved'
    fix = "give a part of one of these" if nearest else f"there is no {noun} to choose from"
    raise NoSingleMatch(problem, fix, described(nearest))


def described(found: list[Entry]) -> list[str]:
    return [f"{e.title}: {e.parsed.checkbox}{e.parsed.text.strip()}" for e in found]


def wording(part: str) -> str:
    """Return what a user typed, as it is compared with an entry's wording."""
    return _plain(_bare(part))


def _plain(text: str) -> str:
    return prohibitions.wording(text.replace("**", ""))


def _bare(text: str) -> str:
    """Return text without the dash and the checkbox that it may have been copied with."""
    return text.strip().removeprefix("- ").removeprefix(_box(text)).strip()


def _box(text: str) -> str:
    parsed = markdown.list_entry(text.strip())
    return parsed.checkbox if parsed.bullet in ("", "- ") else ""


def ticked(note: Document, entry: Entry) -> Document:
    if entry.parsed.ticked:
        return note
    first = markdown.list_entry(note.lines[entry.lines.start])
    line = first._replace(bullet=first.bullet or "- ", checkbox="[x] ")
    return note.replaced(entry.lines[:1], "".join(line))


def _reworded(entry: Entry, new: str) -> str:
    # Other words may be other work, which only a typed `[x]` says is done.
    box = _box(new).strip() or ("[ ]" if entry.parsed.checkbox else "")
    bullet = entry.parsed.bullet.strip() or "-"
    return markdown.bulleted(f"{box} {_bare(new)}", f"{entry.parsed.indent}{bullet} ")


def _with_pragma(note: Document, lines: range) -> range:
    return range(lines.start - 1, lines.stop) if archive.pragma_above(note, lines.start) else lines


def _marked(note: Document, lines: range, mark: str) -> str:
    parsed = markdown.list_entry(textwrap.dedent(note.span(lines)))
    text = f"- {parsed.checkbox}{mark}{parsed.text}"
    if not parsed.bullet:
        text = markdown.bulleted(mark + parsed.text)
    return archive.pragma_above(note, lines.start) + text
