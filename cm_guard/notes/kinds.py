"""Which files are notes, and of what kind."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from cm_guard.base.errors import CmError
from cm_guard.base.layout import is_markdown as is_markdown
from cm_guard.notes import names

Kind = Literal["context", "handoff", "note"]


class Note(NamedTuple):
    """`path` is how reports name it: from the project's root, or in full for a context."""

    path: str
    file: Path
    kind: Kind
    text: str


def kind_of(path: str) -> Kind:
    """Return the kind of a note that lives in a project."""
    return "handoff" if names.is_handoff(path) else "note"


def selector(globs: tuple[str, ...]) -> Callable[[str], bool]:
    """Return a test for paths from the root. `globs` add notes, and with a `!` remove them."""
    if not globs:
        return _is_built_in

    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(globs)
    except ValueError as error:
        raise CmError(f"`notes:` has a wrong glob ({error})", fix="correct the setting") from None

    def selected(path: str) -> bool:
        verdict = spec.check_file(path).include
        return _is_built_in(path) if verdict is None else verdict and is_markdown(path)

    return selected


def _is_built_in(path: str) -> bool:
    return names.role_of(path) == names.NOTE
