"""Which files are notes, and of what kind."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from cm_guard.base.errors import CmError
from cm_guard.base.layout import is_markdown as is_markdown

Kind = Literal["context", "handoff", "note"]

# `handoffs/pay.md`, `HANDOVER.md` or `pay-handoff.md`, in any folder.
_HANDOFF = r"(?i:(?:^|/)(?:handoffs/|hand(?:off|over)[^/]*$|[^/]*-handoff\.mdc?$))"
_NOTE = (
    r"^memory/|^(?i:agents|claude|gemini)\.(?i:md)$|/(?:AGENTS|CLAUDE|GEMINI)\.md$"
    r"|(?:^|/)(?:memory-bank/|project_memory/|\.cursor/rules/|\.claude/rules/"
    r"|\.github/copilot-instructions\.md$)"
)


class Note(NamedTuple):
    """`path` is how reports name it: from the project's root, or in full for a context."""

    path: str
    file: Path
    kind: Kind
    text: str


def kind_of(path: str) -> Kind:
    """Return the kind of a note that lives in a project."""
    return "handoff" if "hand" in path.lower() and re.search(_HANDOFF, path) else "note"


def selector(globs: tuple[str, ...]) -> Callable[[str], bool]:
    """Return a test for paths from the root. `globs` add notes, and with a `!` remove them."""
    if not globs:
        return lambda path: is_markdown(path) and _is_built_in(path)

    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(globs)
    except ValueError as error:
        raise CmError(f"`notes:` has a wrong glob ({error})", fix="correct the setting") from None

    def selected(path: str) -> bool:
        if not is_markdown(path):
            return False
        verdict = spec.check_file(path).include
        return _is_built_in(path) if verdict is None else verdict

    return selected


def _is_built_in(path: str) -> bool:
    return bool(re.search(_NOTE, path)) or kind_of(path) == "handoff"
