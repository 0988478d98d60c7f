"""Laying a brief out. What changes least comes first, so that prompt caches hit."""

from collections import Counter

from cm_guard.base import layout, tokens
from cm_guard.brief.gather import Gathered
from cm_guard.brief.pieces import CODE, MEMORY, RULES, TASK, Piece
from cm_guard.brief.task import CONTEXT
from cm_guard.memory import listed_as
from cm_guard.reports import safe

LAYERS = (RULES, MEMORY, TASK, CODE)
_MOST_NAMED = 8


def layers(context: str, pieces: list[Piece], shown: list[str]) -> dict[str, str]:
    """Return the text of each layer, in order. One with nothing to show is empty."""
    parts: dict[str, list[str]] = {layer: [] for layer in LAYERS}
    headings = dict.fromkeys(LAYERS, "")
    for piece, text in zip(pieces, shown, strict=True):
        if text and piece.heading != headings[piece.layer]:
            headings[piece.layer] = piece.heading
            parts[piece.layer].append(f"### {piece.heading or 'Notes'}\n")
        if text:
            parts[piece.layer].append(f"{text}\n")
    titles = {TASK: f"{TASK}: {context}"}
    return {
        layer: f"\n## {titles.get(layer, layer)}\n{''.join(lines)}" if lines else ""
        for layer, lines in parts.items()
    }


def text(found: Gathered, body: dict[str, str], trimmed: list[Piece], warning: str) -> str:
    """Return the brief down to its list of what is left out."""
    left_out = "".join(f"- {line}\n" for line in (warning, *_left_out(found, trimmed)) if line)
    listing = f"\n## Left out\n{left_out}" if left_out else ""
    return f"# Brief from cm-guard\n{''.join(body.values())}{listing}"


def sizes(brief: str, body: dict[str, str]) -> dict[str, int]:
    found = {layer: tokens.estimate(text) for layer, text in body.items()}
    return found | {"Goal and pointers": max(0, tokens.estimate(brief) - sum(found.values()))}


def _left_out(found: Gathered, trimmed: list[Piece]) -> list[str]:
    counts = Counter(piece.path for piece in trimmed if piece.path)
    count = counts.pop(CONTEXT, 0)
    place = safe.flat(found.place)
    return [
        f"Cut for the budget: {count} of the items in `{place}/{CONTEXT}`" if count else "",
        _naming("Cut for the budget", list(counts)),
        f"Earlier items, word for word: `{place}/{layout.ARCHIVE}`" if found.archived else "",
        _naming("Read when the task needs them", [p for p in found.unloaded if p not in counts]),
        _naming("Unreadable, or a link", found.unreadable),
    ]


def _naming(why: str, paths: list[str]) -> str:
    if not paths:
        return ""
    paths = list(dict.fromkeys(map(listed_as, paths)))
    names = ", ".join(f"`{safe.flat(path)}`" for path in paths[:_MOST_NAMED])
    more = len(paths) - _MOST_NAMED
    return f"{why}: {names}" + (f" and {more} more under `{layout.MEMORY}/`" if more > 0 else "")
