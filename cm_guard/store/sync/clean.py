"""Taking secrets out of the saves that have not left this machine."""

import os
import re
from functools import cache

from cm_guard import secrets
from cm_guard.base import atomic, paths
from cm_guard.git import commits
from cm_guard.secrets import history, vault
from cm_guard.store import Store, moving
from cm_guard.store.sync import ASIDE


def clean_history(store: Store) -> int:
    """Put `${NAME}` for each secret in unpushed commits, and return how many were rewritten."""
    taken = 0

    def cleaned(content: bytes) -> bytes:
        nonlocal taken
        text = content.decode(errors="surrogateescape")
        parts = re.split(r"([\t\n])", text) if _is_record(text) else [text]
        without = "".join(vault.take_out(store.home, part) for part in parts)
        taken += without != text
        return without.encode(errors="surrogateescape")

    @cache
    def renamed(part: bytes) -> bytes:
        name = os.fsencode(paths.decode_name(os.fsdecode(part)))
        if not secrets.find(os.fsdecode(name)) or os.fsdecode(part) in _pushed_names(store):
            return part
        return os.fsencode(paths.encode_name(os.fsdecode(cleaned(name))))

    with atomic.Lock(store.private / "sync-lock"), store.locked():
        store.git("update-ref", "-d", ASIDE)
        commits.rewrite(store.git, [store.ref, "--not", "--remotes"], ASIDE, cleaned, renamed)
        if not taken:
            return 0
        rewritten = int(store.git("rev-list", "--count", "HEAD", "--not", ASIDE))
        moving.move_to(store, store.git("rev-parse", ASIDE))
        # The old commits would otherwise keep the values on disk for months.
        store.git("reflog", "expire", "--expire-unreachable=now", "--all")
        store.git("gc", "--quiet", "--prune=now")
        return rewritten


def _pushed_names(store: Store) -> set[str]:
    """To rename one of these in later commits alone would split its folder."""
    return history.names_in(store.git, store.git("rev-parse", "--remotes").split())


def _is_record(text: str) -> bool:
    return "name\t" in text and all(re.match(r"[a-z]*(?:\t|$)", line) for line in text.split("\n"))
