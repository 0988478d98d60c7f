"""The definitions that bear on a task, within their share of the budget."""

from cm_guard import secrets
from cm_guard.base import tokens
from cm_guard.brief.pieces import CODE, Piece
from cm_guard.git.project import Project
from cm_guard.notes import markdown
from cm_guard.recall.search import code
from cm_guard.reports import safe

_USUAL_SIZE = 80
_MOST = 40


def relevant(project: Project, task: str, cited: str, share: int) -> list[Piece]:
    found, left = [], share - tokens.estimate(f"\n## {CODE}\n")
    count = min(_MOST, max(3, share // _USUAL_SIZE))
    for rank, (path, line, name, text) in enumerate(code.relevant(project, task, cited, count), 1):
        # Several beginnings tell an agent more of where to look than one whole class does.
        allowed = min(left, max(_USUAL_SIZE, share // 3))
        heading = safe.flat(f"`{path}:{line}` {name}")
        block = _block(secrets.redact(text), allowed - tokens.estimate(f"### {heading}\n"))
        if block:
            left -= tokens.estimate(f"### {heading}\n{block}\n")
            found.append(Piece(CODE, heading, block, rank=rank))
    return found


def _block(text: str, room: int) -> str:
    fence = markdown.fence_for(text)
    room -= tokens.estimate(f"{fence}\n…\n{fence}\n")
    lines = text.rstrip().splitlines()
    kept = []
    for line in lines:
        room -= tokens.estimate(f"{line}\n")
        if room < 0:
            break
        kept.append(line)
    if kept and kept != lines:
        kept.append("…")
    return "\n".join([fence, *kept, fence]) if kept else ""
