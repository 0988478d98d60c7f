"""New words for a line whose path or line number has moved."""

import re

from cm_guard.source.file import Source
from cm_guard.staleness.model import Claim


def renamed(claim: Claim, old: str, new: str) -> str:
    """Return a renamed path in the manner in which the line wrote the old one, or ""."""
    name = claim.reference.name.rstrip("/")
    above, found, below = f"/{old}".rpartition(f"/{name}")
    written = claim.text.replace("\\", "/")
    lead = written.rstrip("/").removesuffix(name)
    if not found or below[:1] not in ("", "/") or lead not in ("", "./", "/", "@"):
        return ""
    new = new.rstrip("/")
    if f"/{new}".startswith(f"{above}/"):
        new = new[len(above) :]
    elif lead or claim.reference.detail:
        # It left the folder that the line took for granted.
        return ""
    # A name in a drawn tree can't take a folder, nor one in prose a space.
    if (claim.setting == "fence" and "/" in new and "/" not in name) or (
        re.search(r"[\s`]", new) and " " not in name
    ):
        return ""
    new = lead + new + "/" * written.endswith("/")
    return new.replace("/", "\\") if "\\" in claim.text else new


def moved_line(number: int, old: Source, new: Source) -> int | None:
    """Return where a line stands now, if it and its neighbours leave no doubt."""
    before, after = ([line.strip() for line in side.text.split("\n")] for side in (old, new))
    for reach in (0, 1, 3) if 0 < number <= len(before) else ():
        start = max(0, number - 1 - reach)
        wanted = before[start : number + reach]
        was, now = (
            [n for n in range(len(lines)) if lines[n : n + len(wanted)] == wanted]
            for lines in (before, after)
        )
        if len(was) == len(now) == 1:
            return now[0] + number - start
    return None


def replaced(line: str, rewrites: dict[str, str]) -> str:
    """Return the line with each whole path or citation replaced, or "" if one isn't there."""
    either = "|".join(map(re.escape, sorted(rewrites, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./\\-])(?:{either})(?![\w/\\-]|\.\w)", re.ASCII)
    found = pattern.findall(line) if rewrites else []
    if not all(any(text.startswith(old) for text in found) for old in rewrites):
        return ""
    return pattern.sub(lambda match: rewrites[match[0]], line) if found else ""
