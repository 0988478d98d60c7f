"""What an agent should read: standing rules, project memory and the task, within a budget.

A hook shows a cached brief while the settings, the notes, the contexts and the commit are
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
from cm_guard.git.standing import BranchCommits
from cm_guard.memory.work import Work
from cm_guard.reports import safe
from cm_guard.store import finished

# Tokens are estimated, so a brief leaves this percentage of its budget for the error.
HEADROOM = 7
_HOW_TO = (
    "This brief is generated, and the next session knows only what you save. Run `cm save` with"
    " `--goal TEXT` when you start a task, `--decision TEXT` when you choose an approach (say why),"
    " `--constraint TEXT` for a limit you are given, and `--progress TEXT --todo TEXT` before you"
    " stop, with the next step first.",
    "Keep it true: `cm save --done PART` ticks a to-do, and `--drop PART` or `--replace PART TEXT`"
    " revises an item. PART is a few of its words.",
    "`cm run -- COMMAND` shortens long output. `cm recall WORDS` searches that and all notes.",
)
_NO_GOAL = "None is set yet. Once you know the task, run `cm save --goal TEXT`."
_GO_ON = "Start new work on a new branch, or save a new goal if this branch is meant to live on."
# The last part gets a tenth of the budget, up to so many tokens. It is cut by bytes, since the hot
# path renews it, and paths have few of those to a token.
_STANDING_TOKENS, _BYTES_TO_TEN_TOKENS = 240, 27
_CHECK_IN = (
    "Before you change anything, restate the goal, the constraints and the files involved."
    " If you can't, say what is missing and ask."
)


class Brief(NamedTuple):
    text: str
    budget: int
    layers: dict[str, str]  # the part of the text that each layer is
    standing: BranchCommits
    watched: str  # see `merged.Earlier`
    room: int = 0  # the bytes that its last part may take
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
    goal, pieces = _goal(found.pieces)
    pieces = [*(Piece(RULES, "", text, rank=n * 2) for n, text in enumerate(_HOW_TO)), *pieces]
    if task:
        from cm_guard.brief import code

        share = budget * phases.SHARES[phase][CODE] // 100
        pieces += code.relevant(work.project, task, found.context, share)

    orders = [phases.ORDERS.get(phase, ""), _CHECK_IN if check_in else "", task and f"Task: {task}"]
    now = "".join(f"{order}\n" for order in orders if order)
    if end := finished.over(work.context.record()):
        onward = _GO_ON if end.why == finished.MERGED else "Start new work on a new branch."
        now = f"This work is over ({finished.described(end)}). {onward}\n{now}"
    closing = (now and f"\n## Now\n{now}") + f"\n## Goal\n{goal}\n"
    name = safe.flat(work.context.name)

    def lay_out(shown: list[str], warning: str = "") -> Brief:
        layers = page.layers(name, pieces, shown)
        cut = [piece for piece, text in zip(pieces, shown, strict=True) if text != piece.whole]
        text = page.text(found, layers, cut, warning) + closing
        return Brief(text, budget, layers, found.standing, found.watched, over=bool(warning))

    # The rest must not change with each commit, so the last part has its room even while empty.
    kept = min(budget // 10, _STANDING_TOKENS) if work.project.head else 0
    brief = _within(budget, kept, pieces, phases.SHARES[phase], lay_out)
    left = max(0, min(kept, budget - tokens.estimate(brief.text)))
    room = left * _BYTES_TO_TEN_TOKENS // 10
    return brief._replace(
        text=brief.text + found.standing.text(room, secrets.redact_all), room=room
    )


def _goal(pieces: list[Piece]) -> tuple[str, list[Piece]]:
    """Return the goal, which closes the brief so that it is read last, and the other pieces."""
    # In a teammate's clone, the branch's handoff may be all there is.
    own = [p for p in pieces if p.section == "goal" and p.path == CONTEXT]
    goal = own or [p for p in pieces if p.section == "objective" and p.rank == 0]
    text = "\n".join(piece.whole for piece in goal) or _NO_GOAL
    moved = set(goal)
    return text, [piece for piece in pieces if piece not in moved]


def _within(
    budget: int,
    kept: int,
    pieces: list[Piece],
    shares: dict[str, int],
    lay_out: Callable[..., Brief],
) -> Brief:
    limit = budget - budget * HEADROOM // 100 - kept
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
