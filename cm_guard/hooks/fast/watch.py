"""Telling cheaply that a commit breaks no note: it removes no word that a note cites.

The hot path imports this. The secret gate never depends on it.
"""

import os

from cm_guard.base import cache, layout
from cm_guard.contexts import view
from cm_guard.git import quick

_WORDS_ONLY = bytes(c if c < 128 and (chr(c).isalnum() or c == 95) else 32 for c in range(256))


def is_markdown(path: bytes) -> bool:
    return path.lower().endswith((b".md", b".mdc"))


def removed_words(staged: list[tuple[bytes, bytes]]) -> set[bytes]:
    """Return the words of the staged change's removed lines and deleted paths."""
    if all(status == b"A" or (status == b"M" and is_markdown(path)) for status, path in staged):
        return set()
    deleted = [path for status, path in staged if status == b"D"]
    return set(b" ".join([quick.staged_removals(), *deleted]).translate(_WORDS_ONLY).split())


def remember(state: "view.State", notes: list[str], words: set[str]) -> None:
    """Cache the words that these notes cite. `notes` are paths from the root, or in full."""
    state["watch"] = (notes, _sources(notes), {word.encode() for word in words})


def cited(state: "view.State") -> set[bytes]:
    """Return the cached words, or raise LookupError if the notes have changed since."""
    notes, sources, words = state["watch"]
    if sources != _sources(notes):
        raise LookupError("the notes have changed")
    return set(words)


def _sources(notes: list[str]) -> list[bytes]:
    texts = map(cache.content, [layout.SETTINGS, f"{layout.CONTEXT_LINK}/{layout.CONTEXT}", *notes])
    return [cache.checksum(text) for text in (quick.markdown_listing(), *texts)]


def call_quiet(state: "view.State", parent: str | None) -> None:
    """Tell post-commit that the commit being made breaks nothing."""
    # Git gives both hooks of one commit the same date, which tells an aborted commit from this.
    state["quiet"] = (parent, os.environ.get("GIT_AUTHOR_DATE"))


def follows_root(state: "view.State") -> bool:
    """Return whether the commit just made came after the root, which it may have amended."""
    shown = state.get("shown")
    return bool(shown and (shown["commit"] or "").startswith(os.path.basename(shown["project"])))


def carry_over(state: "view.State", commit: str) -> bool:
    """After a quiet commit, let what was stale at its parent stand for it too."""
    parent, date = state.pop("quiet", (None, None))
    if not date or date != os.environ.get("GIT_AUTHOR_DATE") or parent != state["shown"]["commit"]:
        return False
    marks = state.setdefault("marks", {})
    cache.keep(marks, commit, dict(marks.get(parent, {})))
    return True
