"""The current task's part of a brief: its context, and the gists of archived summaries."""

from collections import Counter

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.brief import pieces
from cm_guard.brief.pieces import TASK, Piece
from cm_guard.notes import markdown

# The `path` of the context's own pieces.
CONTEXT = layout.CONTEXT

# What changes least comes first. None stands for the headings that cm doesn't know.
_ORDER = ("constraints", "decisions", None, "todo", "progress", "summary")
# How fast a section's entries lose their claim to room, so that no section crowds out the rest.
_DECAY = {"decisions": 1, "todo": 1, "progress": 2, "summary": 3}
# A ticked entry ranks this much later.
_TICKED = 40


def of_context(text: str, archive: str, overlap: int) -> list[Piece]:
    found = pieces.read(text, TASK, CONTEXT)
    total, seen = Counter(piece.section for piece in found), Counter[str | None]()
    ranked = _gists(archive, overlap)
    for piece in found:
        section = piece.section
        seen[section] += 1
        # In a log the latest entries matter most, and elsewhere the first.
        log = section in ("decisions", "progress", "summary")
        place = total[section] - seen[section] if log else seen[section] - 1
        rank = 1 + place * _DECAY.get(section or "", 1)
        if markdown.list_entry(piece.text).ticked:
            rank += _TICKED
        section = "goal" if section == "objective" else section
        keep = "all" if section in ("goal", "constraints") else piece.keep
        ranked.append(piece._replace(rank=rank, keep=keep, section=section))
    return sorted(ranked, key=lambda p: _ORDER.index(p.section if p.section in _ORDER else None))


def _gists(archive: str, count: int) -> list[Piece]:
    if not archive or not count:
        return []
    from cm_guard.notes import summaries

    lines = summaries.gists(secrets.redact(summaries.latest_batches(archive, count)), count)
    # A gist may have lost the pragma that let a value through.
    texts = (f"- {secrets.redact(line)}" for line in lines)
    return [
        Piece(TASK, "Earlier summaries", text, rank=4 + 2 * (len(lines) - n), section="summary")
        for n, text in enumerate(texts)
    ]
