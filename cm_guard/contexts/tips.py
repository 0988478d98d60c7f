"""What a clone remembers of its branches, since git forgets all of one that is deleted.

Each context that has had a branch here has a file: the branch's last commit of its own, if it has
had one, and a digest of each file that it has changed. The hot path imports this.
"""

from cm_guard.base import atomic, cache, layout
from cm_guard.git import standing


def read(common_dir: atomic.StrPath, folder: str) -> tuple[str, set[str]]:
    text = cache.content(f"{common_dir}/{layout.TIPS}/{folder}").decode(errors="replace")
    tip, _, digests = text.partition("\n")
    return tip if tip.isalnum() else "", set(digests.split())


def note(common_dir: atomic.StrPath, folder: str, tip: str, paths: list[str]) -> None:
    before = read(common_dir, folder)
    changed = before[1].union(map(standing.digest, paths))
    if (tip, changed) != before or not tip:
        text = f"{tip}\n{' '.join(sorted(changed))}\n"
        atomic.write(f"{common_dir}/{layout.TIPS}/{folder}", text, sync=False)
