"""Rolling summaries into the archive, and the one-line gists that the brief shows of them."""

import re

from cm_guard.notes import archive as archives
from cm_guard.notes import context, markdown, prohibitions
from cm_guard.notes.document import Document, Item

_GIST_BYTES = 110
_MOST_NAMES = 12
_NAME = r"""(?ax)
    `[^`\n]{1,80}`                                                          # `a code span`
    | (?<![\w./-]) (?:[\w.-]{0,60}/){0,12} [\w.-]{2,60}\.[a-zA-Z]\w{0,9}\b  # src/pay.py
    | \b\w{0,40} (?:[a-z][A-Z]|[^\W_]_[^\W_]) \w{0,40}\b                    # OrderStatus, pay_all
    | \b\w{2,60}\(\)                                                        # pay()
"""


def roll(
    note: Document, archive: str, *, keep: int, day: str, language: str
) -> tuple[Document, str]:
    """Return the context and archive after all but the `keep` latest summaries have moved."""
    items = note.items("summary")
    summaries = [n for n, item in enumerate(items) if not _is_heading(note, item)]
    if len(summaries) <= keep:
        return note, archive
    leaving = items[: summaries[-keep - 1] + 1]
    texts = (note.span(range(item.start, item.end)) for item in leaving)
    archive = archives.with_batch(
        archive, archives.ROLLED if keep else archives.CLEARED, day, texts
    )
    return _with_prohibitions(note.without(leaving), leaving, language), archive


def archive_new(
    note: Document, archive: str, summary: str, *, day: str, language: str
) -> tuple[Document, str]:
    """Return the context and archive after a new summary has gone straight to the archive."""
    alone = context.with_entries(Document(""), [("summary", summary)], language)
    items = alone.items("summary")
    texts = (alone.span(range(item.start, item.end)) for item in items)
    archive = archives.with_batch(archive, archives.ROLLED, day, texts)
    return _with_prohibitions(note, items, language), archive


def _with_prohibitions(note: Document, leaving: list[Item], language: str) -> Document:
    """Add to the constraints what the leaving summaries forbid."""
    standing = (
        found for item in note.items("constraints") for found in prohibitions.find(item.text)
    )
    known = set(map(prohibitions.wording, standing))
    new = []
    for sentence in (found for item in leaving for found in prohibitions.find(item.text)):
        if (words := prohibitions.wording(sentence)) not in known:
            known.add(words)
            new.append(sentence)
    if not new:
        return note
    note = note.with_item("constraints", new[0], language)
    end = note.items("constraints")[-1].end
    return note.replaced(range(end, end), "".join(map(markdown.bulleted, new[1:])))


def latest_batches(archive: str, count: int) -> str:
    """Return as much of an archive's end as holds the `count` summaries that left last."""
    taken: list[str] = []
    for batch in reversed(archives.batches(archive)[1:]):
        if batch.startswith(archives.CLEARED) or len(taken) == count:
            break
        if batch.startswith(archives.ROLLED):
            taken.insert(0, batch.partition("\n")[2])
    return "\n".join(taken)


def gists(summaries: str, count: int) -> list[str]:
    """What an archived summary forbids went to the constraints, and only they say if it holds."""
    note = Document(summaries)
    items = [item for item in note.all_items() if not _is_heading(note, item)]
    texts = (prohibitions.without(item.text) for item in items[max(0, len(items) - count) :])
    return [gist(text) for text in texts if text]


def gist(summary: str) -> str:
    """Return one line: how a summary starts, and the files and symbols that the rest names."""
    flat = " ".join(re.sub(r"`{3,}|~{3,}", "", summary).split())
    if len(flat.encode()) <= _GIST_BYTES:
        return flat
    first = prohibitions.sentences(flat)[0]
    start = beginning(first, len(first.encode()[:_GIST_BYTES].decode(errors="ignore")))
    if start == flat:
        return flat
    names = [name for name in dict.fromkeys(re.findall(_NAME, flat)) if name not in start]
    listed = ", ".join(names[:_MOST_NAMES]) + (", …" if names[_MOST_NAMES:] else "")
    return f"{start} … ({listed})" if names else f"{start} …"


def beginning(text: str, length: int) -> str:
    """Return at most `length` characters, without half a word or half a code span."""
    if len(text) <= length:
        return text
    cut = text[:length]
    if text[length].isascii():
        while cut and cut[-1].isascii() and not cut[-1].isspace() and length - len(cut) < 60:
            cut = cut[:-1]
    if cut.rpartition("\n")[2].count("`") % 2:
        cut = cut.rpartition("`")[0].rstrip("`")
    return cut.rstrip()


def _is_heading(note: Document, item: Item) -> bool:
    return item.end == item.start + 1 and bool(markdown.heading(note.lines[item.start]))
