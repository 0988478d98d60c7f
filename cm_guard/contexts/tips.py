"""What a clone remembers of its branches, since git forgets all of one that is deleted.

Each context that has had a branch here has a file: the branch's last commit of its own, if it has
had one, and a digest of each file that it has changed. The hot path imports this.
"""

import os

from cm_guard.base import atomic, cache, layout
from cm_guard.git import standing

_MOST_PAST = 20


def read(common_dir: atomic.StrPath, folder: str, place: str = layout.TIPS) -> tuple[str, set[str]]:
    text = cache.content(f"{common_dir}/{place}/{folder}").decode(errors="replace")
    tip, _, digests = text.partition("\n")
    return tip if tip.isalnum() else "", set(digests.split())


def note(common_dir: atomic.StrPath, folder: str, tip: str, paths: list[str]) -> None:
    before = read(common_dir, folder)
    changed = before[1].union(map(standing.digest, paths))
    if (tip, changed) != before or not tip:
        text = f"{tip}\n{' '.join(sorted(changed))}\n"
        atomic.write(f"{common_dir}/{layout.TIPS}/{folder}", text, sync=False)


def noted(common_dir: atomic.StrPath, place: str = layout.TIPS) -> list[str]:
    """Return the folders that have a file."""
    names = os.listdir(f"{common_dir}/{place}") if os.path.isdir(f"{common_dir}/{place}") else []
    return sorted(name for name in names if name[0] != ".")


def retire(common_dir: atomic.StrPath, folder: str) -> None:
    """Keep the tip of a deleted branch that nobody wrote about.

    If it was squashed, another branch with much the same changes must not be taken for merged.
    """
    if not read(common_dir, folder)[0]:
        return
    past = f"{common_dir}/{layout.PAST_TIPS}"
    os.makedirs(past, exist_ok=True)
    os.replace(f"{common_dir}/{layout.TIPS}/{folder}", f"{past}/{folder}")
    files = [f"{past}/{name}" for name in noted(common_dir, layout.PAST_TIPS)]
    for file in sorted(files, key=os.path.getmtime)[:-_MOST_PAST]:
        os.unlink(file)
