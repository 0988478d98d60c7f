"""`memory/index.md`, which links to the team's notes. What people wrote in it stays."""

import posixpath
import re
from pathlib import Path
from urllib.parse import quote, unquote

from cm_guard import secrets
from cm_guard.base.layout import HANDOFFS, MEMORY
from cm_guard.memory import INDEX, listed_as
from cm_guard.notes.document import Document

# Nothing but a link to a note or a folder, such as `[Naming](rules/style.md#naming)`.
_LINK = r"\[[^\]]*\]\(<?([^)>#:]+(?:\.mdc?|/))>?(?:#[^)]*)?\)"


def pruned(index: Document, root: Path, coming: tuple[str, ...] = ()) -> Document:
    """Return the index without the links to notes that are gone, and not about to be written."""

    def is_gone(text: str) -> bool:
        if not (link := re.fullmatch(_LINK, text)):
            return False
        path = posixpath.normpath(f"{MEMORY}/{unquote(link[1])}")
        return path not in coming and not (root / path).exists()

    return index.without(item for item in index.all_items() if is_gone(item.text))


def updated(index: Document, notes: dict[str, str], root: Path) -> Document:
    """Return the index with a line for each of these notes, and none for a note that is gone."""
    index = pruned(index, root, tuple(notes))
    lines = []
    # Handoffs come and go with branches, whose merges would conflict here.
    listed = {listed_as(path) for path in notes if path != INDEX and not path.startswith(HANDOFFS)}
    for path in sorted(listed):
        name = path.removeprefix(f"{MEMORY}/")
        if name not in unquote(index.text):
            sections = Document(secrets.redact(notes.get(path, ""))).sections
            title = sections[0].title[:100] if sections else name
            lines.append(f"- [{re.sub(r'[][]', '', title)}]({quote(name)})\n")
    return index.appended("".join(lines))
