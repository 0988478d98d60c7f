"""Keeping other branches' views through a save that changes nothing that they inherit."""

from cm_guard.base import cache, files
from cm_guard.contexts import kept_marks, view
from cm_guard.contexts.state import State, View
from cm_guard.notes.document import Document
from cm_guard.notes.headings import PASSED_ON
from cm_guard.store.context import Context


def passed_on(context: Context) -> bytes:
    """Return a checksum of all that another context's brief takes from this one."""
    note = Document(files.lenient(cache.content(context.file)))
    sections = (section for section in note.sections if section.key in PASSED_ON)
    texts = [(section.key, note.span(note.content(section))) for section in sections]
    return cache.checksum(ascii([context.written, note.field("name"), texts]).encode())


def keep_views(state: State, context: Context, head: str | None) -> None:
    """Mark the views that inherit from a context as current with it, if their part is the same."""
    file = str(context.file)
    views = filter(None, map(View.restored, state.views.values()))
    if heirs := [each for each in views if file in each.inherited]:
        stamp, now = cache.stamp(file), passed_on(context)
        for heir in heirs:
            if heir.inherited[file] == now and _has_same_marks(state, file, heir.commit, head):
                view.restamp(heir, file, stamp)


def _has_same_marks(state: State, file: str, heir: str | None, head: str | None) -> bool:
    """An inherited line is judged on its own branch, whose commits may have marked it since."""
    shown, current = (kept_marks.at(state, commit).get(file) for commit in (heir, head))
    return not shown or not current or shown[-1] == current[-1]
