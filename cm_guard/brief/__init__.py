"""What an agent should read: standing rules, project memory and the task, within a budget.

A hook shows a cached brief while the settings, `memory/`, the two contexts and the commit are
unchanged. So without a `task`, a brief must depend on nothing else.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cm_guard import secrets
from cm_guard.base import tokens
from cm_guard.base.errors import CmError
from cm_guard.brief import gather, page, phases
from cm_guard.brief.pieces import CODE, RULES, Piece
from cm_guard.brief.task import CONTEXT
from cm_guard.memory.work import Work

# Tokens are estimated, so a brief leaves this percentage of its budget for the error.
HEADROOM = 7
_HOW_TO_SAVE = (
    "This brief is generated. Keep what the next session must know with `cm save --decision TEXT`"
    f" (or --goal, --constraint, --progress, --todo, --summary), or edit `{CONTEXT}`."
)
_CHECK_IN = (
    "Before you change anything, restate the goal, the constraints and the files involved."
    " If you can't, say what is missing and ask."
)


class Brief(NamedTuple):
    text: str
    budget: int
    layers: dict[str, str]  # the part of the text that each layer is
    over: bool = False  # the essentials alone exceed the budget


def compose(
    work: Work,
    stale_lines: gather.StaleLines,
    *,
    task: str = "",
    budget: int | None = None,
    phase: str = phases.DEFAULT,
    check_in: bool = False,
    load: Sequence[str] = (),
) -> Brief:
    """Return the brief. `load` names notes of `memory/` that it must hold."""
    if phase not in phases.SHARES:
        raise CmError(f"there is no phase {phase}", fix=f"choose {', '.join(phases.SHARES)}")
    budget = budget or work.settings.brief_budget
    task = secrets.redact(task).strip()
    found = gather.notes(work, stale_lines, task, load, every_rule=phase == phases.REVIEW)
    goal, pieces = _goal(found.pieces, budget)
    pieces = [Piece(RULES, "", _HOW_TO_SAVE), *pieces]
    if task:
        from cm_guard.brief import code

        share = budget * phases.SHARES[phase][CODE] // 100
        pieces += code.relevant(work.project, task, found.context, share)

    orders = [phases.ORDERS.get(phase, ""), _CHECK_IN if check_in else "", task and f"Task: {task}"]
    now = "".join(f"{order}\n" for order in orders if order)
    closing = (now and f"\n## Now\n{now}") + f"\n## Goal\n{goal}\n"
    name = " ".join(secrets.redact(work.context.name).split())

    def lay_out(shown: list[str], warning: str = "") -> Brief:
        layers = page.layers(name, pieces, shown)
        cut = [piece for piece, text in zip(pieces, shown, strict=True) if text != piece.whole]
        text = page.text(found, layers, cut, warning) + closing
        return Brief(text, budget, layers, over=bool(warning))

    return _within(budget, pieces, phases.SHARES[phase], lay_out)


def _goal(pieces: list[Piece], budget: int) -> tuple[str, list[Piece]]:
    """Return the goal that closes the brief, and the pieces. A short goal stays in those too."""
    # In a teammate's clone, the branch's handoff may be all there is.
    own = [p for p in pieces if p.section == "goal" and p.path == CONTEXT]
    goal = own or [p for p in pieces if p.section == "objective" and p.rank == 0]
    text = "\n".join(piece.whole for piece in goal) or "None is set yet."
    if not own or tokens.estimate(text) > budget // 8:
        moved = set(goal)
        return text, [piece for piece in pieces if piece not in moved]
    again = {piece: piece._replace(path="", keep="nothing", lines=range(0)) for piece in own}
    return text, [again.get(piece, piece) for piece in pieces]


def _within(
    budget: int, pieces: list[Piece], shares: dict[str, int], lay_out: Callable[..., Brief]
) -> Brief:
    limit = budget - budget * HEADROOM // 100
    brief = lay_out([piece.whole for piece in pieces])
    if tokens.estimate(brief.text) <= limit:
        return brief

    from cm_guard.brief import fit

    essentials = fit.essentials(pieces)
    brief = lay_out(essentials)
    room = limit - tokens.estimate(brief.text)
    if room < limit - budget:
        return lay_out(essentials, f"The essentials alone exceed the budget of {budget} tokens.")
    # The pieces' estimates may add up to a little less than that of the page.
    while room > 0:
        fuller = lay_out(fit.fit(pieces, essentials, room, shares))
        if (excess := tokens.estimate(fuller.text) - limit) <= 0:
            return fuller
        room -= max(excess, 4)
    return brief
