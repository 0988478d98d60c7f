"""A context's archive: what has left the context, word for word, in dated batches."""

import re
from collections.abc import Iterable

from cm_guard.notes import markdown
from cm_guard.notes.document import Document

# How a batch's heading starts. The first two hold summaries.
ROLLED, CLEARED = "Rolled out", "Cleared"
FINISHED, REVISED = "Finished work rolled out", "No longer holds"
# These start a revised entry, so that a search hit can't be taken for a standing one.
DROPPED, REPLACED = "[dropped] ", "[replaced] "


def with_batch(archive: str, kind: str, day: str, texts: Iterable[str]) -> str:
    """Return the archive with these entries at its end."""
    heading = f"{kind} on {day}"
    archive = archive or "# Archive\n"
    if not batches(archive)[-1].startswith(heading):
        archive = f"{archive.rstrip()}\n\n## {heading}\n"
    if not archive.endswith("\n"):
        archive += "\n"
    moved = []
    for text in texts:
        text = text.rstrip().replace("\r\n", "\n")
        # Without a blank line above it, a paragraph would run on from the entry before.
        moved.append(f"{text}\n" if text.startswith(markdown.PLAIN_BULLETS) else f"\n{text}\n")
    return archive + "".join(moved)


def batches(archive: str) -> list[str]:
    """Return the text above the first batch, and then each batch from its heading's words on."""
    return re.split(rf"(?m)^## (?=(?:{ROLLED}|{CLEARED}|{FINISHED}|{REVISED}) on )", archive)


def closed(text: str) -> list[str]:
    """Return the entries of an archive or a context that were ticked, dropped or replaced."""
    mark = f"(?:{re.escape(DROPPED)}|{re.escape(REPLACED)})"
    start = rf"^[ \t]*{markdown.STRICT_BULLET} (?:(?:\[.\] )?{mark}|\[[xX]\] )"
    return re.findall(rf"(?m){start}(.*(?:\n[ \t]+\S.*)*)", text)


def pragma_above(note: Document, line: int) -> str:
    """Return the line that lets this one through the secret gate, which must go where it goes."""
    above = note.lines[line - 1] if line else ""
    return above.lstrip() if "nextline" in above.partition("pragma:")[2] else ""
