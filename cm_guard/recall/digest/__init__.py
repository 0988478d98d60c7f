"""Long output in a few lines: text in, digest out.

`reading` numbers the lines, and `_kind` picks a mode: the module of that name, whose `layouts` turn
lines into sections of rows. `page` fits those into the room. Most lines take the way of `log`:
`places` finds what each is about, `trouble` how grave it is, and `shapes` which say the same.
"""

import re
from collections.abc import Sequence
from importlib import import_module

from cm_guard.recall import Printed
from cm_guard.recall.digest import log, page, reading, runners, search, text
from cm_guard.recall.digest.page import Line

# How much of each end of a long line of JSON is read, if its middle was cut anyway.
_END = 200_000
# How many times smaller a digest is. A log and a test run need room for what is merely rare.
_SHRINK, _SHRINK_LOG = 21, 11
# The bytes that a digest may have, however short or long the output.
_LEAST, _MOST = 1900, 6000


def digest(
    output: Sequence[Printed],
    mode: str,
    *,
    failed: bool | None,
    status: str,
    handle: str | None,
    lost: int,
) -> str:
    """Digest a command's output, from which `lost` bytes were cut. A pipe's `failed` is None."""
    count = reading.count(output)
    out, err, skipped = reading.streams(output, skim=True)
    mode = _kind(out, err, bool(failed)) if mode == "auto" else mode
    if skipped and not lost and mode not in ("log", "test"):
        out, err, skipped = reading.streams(output, skim=False)
    # Parsed, a line of JSON takes up to forty times its size.
    if shortened := lost and mode == "json" and any(len(line.text) > 2 * _END for line in out):
        out = [Line(number, long[:_END] + long[_END:][-_END:]) for number, long in out]
    if mode == "log":
        layouts = log.layouts(out, err, succeeded=failed is False)
    else:
        layouts = import_module(f"{__name__}.{mode}").layouts(out, err)

    size = sum(len(part.encode()) for _, part in output)
    top = f"{status} · {mode} digest of {count:,} lines, {size / 1000:,.0f} KB\n"
    if failed:
        top = f"FAILED, {top}"
    if lost:
        top += f"{lost / 1000:,.0f} KB more, in the middle, were cut and may hold errors "
        top += "besides those that were saved from them. No count includes them.\n"
    if skipped:
        top += f"{skipped:,} lines in the middle were only skimmed, so counts are low.\n"
    if shortened:
        top += f"Only {_END // 1000} KB at each end of a line were read.\n"
    bottom = "All else is left out, and was not kept.\n"
    if handle:
        top = f"{handle}: {top}"
        raw = f"cm recall --raw {handle} --lines A:B"
        bottom = f"The rest is left out: `cm recall WORDS`, `{raw}`\n"
    share = size // (_SHRINK_LOG if mode in ("log", "test") else _SHRINK)
    room = min(max(share, _LEAST), _MOST) - len((top + bottom).encode())
    return top + page.fit(layouts, room) + bottom


def _kind(out: Sequence[Line], err: Sequence[Line], failed: bool) -> str:
    start = "\n".join(line.text[:500] for line in out[:20]).lstrip(" \n")
    # Headers may come first, as from `curl -i`.
    start = re.sub(r"\AHTTP/.*\n(?:[\w-]+: .*\n)*", "", start)
    if re.match(r'(?:\[\s*)*\{\s*"|(?:\[\s*)+(?:"|-?[\d.]+\s*,)', start):
        return "json"
    if re.match(r"(?is)(?:<[?!][x-].*?>\s*)?<(?:!doctype html|html|head|body|div)", start):
        return "html"
    if search.recognise(out):
        return "search"
    # A run that failed with no failing test has its reason somewhere else.
    is_run = runners.recognise(err) or runners.recognise(out)
    if is_run and (not failed or runners.failures(page.stripped([*out, *err]))[0]):
        return "test"
    # `diff` fails whenever it prints. What else fails may quote code to say why.
    return "text" if text.is_diff(out) or (not failed and text.recognise(out)) else "log"
