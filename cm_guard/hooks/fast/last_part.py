"""Renewing the last part of the brief after a harmless commit, and leaving the rest as it is."""

import os

from cm_guard.base import cache, layout
from cm_guard.base.odd_shapes import plain_words
from cm_guard.contexts import tips, view
from cm_guard.contexts.state import View
from cm_guard.git import quick, standing

_TITLE = b"# Brief from cm-guard\n"
# A wallet's seed is twelve words, and needs no anchor.
_MOST_WORDS = 11


def after_commit(
    shown: View, commit: str, common_dir: str, found: dict[str, bytes], *, on_branch: bool
) -> View | None:
    """Return the view for the new commit, or None if more than that part may have changed."""
    question, room, summary, handoffs, anchors, cleared = shown.standing
    if room < 0:
        return None
    stands = standing.BranchCommits(quick.run, commit, question)
    if _meets_merged_work(stands, cache.content(summary).decode() + handoffs):
        return None
    if on_branch and stands.bases and stands.commits:
        tips.note(common_dir, os.path.basename(shown.own), commit, stands.paths)

    def redact(text: str) -> str:
        if text in cleared or is_plain(text, anchors):
            return text
        from cm_guard import secrets

        return secrets.redact_all(text)

    brief = shown.files[layout.BRIEF].decode()
    old = brief[len(standing.settled(brief)) :]
    new = stands.text(room, redact)
    if "@" in new or "\\" in new:
        return None  # An agent's copy has these escaped.
    target = View(**vars(shown))
    target.commit, target.files, target.shared = commit, dict(shown.files), dict(shown.shared)
    target.standing = (question, room, summary, handoffs, anchors, stands.cleared)
    for path, content in shown.files.items():
        if path in shown.shared:
            part = shown.shared[path]
            target.shared[path] = _with_end(part, _quoted(old), _quoted(new))
            whole = found[f"{os.getcwd()}/{path}"]
            target.files[path] = whole.replace(part, target.shared[path], 1)
        elif _TITLE in content:
            target.files[path] = _with_end(content, old, new)
    view.add_to_ledger(target.home, target.files)
    return target


def is_plain(text: str, anchors: list[str]) -> bool:
    """Return whether a text has no odd word and no anchor, so that no secret rule looks at it.

    Loading the rules would make the commit half as slow again.
    """
    subject, _, number = text.removesuffix(")").rpartition(" (#")
    if number.isdigit() and len(number) <= 5:
        text = subject  # A forge ends a subject with the number of its pull request.
    words, lowered = plain_words(text), f" {text.lower()} "
    if words is None or len(words) > _MOST_WORDS:
        return False
    return not any(anchor in lowered for anchor in anchors)


def _meets_merged_work(stands: standing.BranchCommits, summary: str) -> bool:
    """Return whether the commit is the first to change a file that merged work has changed."""
    if not stands.commits or not summary.strip():
        return False
    commits = stands.commits
    landings = {id for c in commits for id in (c.id, *c.parents) if f" {id} " in summary}
    earlier = stands.paths_after(landings, skip=1)
    new = set(commits[0].paths).difference(earlier)
    return any(f" {standing.digest(path)} " in summary for path in new)


def _quoted(text: str) -> str:
    """A settings file has the brief as a string, which ends its line."""
    return text.replace("\n", "\\n").replace('"', '\\"') + '"\n'


def _with_end(content: bytes, old: str, new: str) -> bytes:
    if not content.endswith(end := old.encode()):
        raise LookupError("the brief is not at the end")
    return content[: len(content) - len(end)] + new.encode()
