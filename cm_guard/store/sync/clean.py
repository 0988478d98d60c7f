"""Taking secrets out of the saves that have not left this machine."""

import os
from functools import cache

from cm_guard import secrets
from cm_guard.base import atomic, layout, paths, stores
from cm_guard.git import commits, objects, versions
from cm_guard.secrets import history, tables, vault
from cm_guard.store import Store, moving
from cm_guard.store.sync import ASIDE, guard


def clean_history(store: Store) -> int:
    """Put `${NAME}` for each secret in unpushed commits, and return how many were rewritten."""
    taken = 0

    def cleaned(content: bytes) -> bytes:
        nonlocal taken
        text = content.decode(errors="surrogateescape")
        finder = tables.find if content in table_texts else secrets.find
        without = vault.take_out(store.home, text, finder)
        taken += without != text
        return without.encode(errors="surrogateescape")

    @cache
    def renamed(part: bytes) -> bytes:
        name = os.fsencode(paths.decode_name(os.fsdecode(part)))
        if not secrets.find(os.fsdecode(name)) or os.fsdecode(part) in _pushed_names(store):
            return part
        return os.fsencode(paths.encode_name(os.fsdecode(cleaned(name))))

    with atomic.Lock(store.private / "sync-lock"), store.locked():
        unpushed = [store.ref, "--not", "--remotes"]
        table_texts = _table_texts(store, unpushed)
        known = None
        # A value that a later save gives away may stand without a cue in an earlier one.
        while known != (known := stores.vaults()):
            store.git("update-ref", "-d", ASIDE)
            renamed.cache_clear()
            commits.rewrite(store.git, unpushed, ASIDE, cleaned, renamed, without=layout.VAULT)
        if not taken and not guard.with_vault(store.git, unpushed):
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


def _table_texts(store: Store, revisions: list[str]) -> set[bytes | None]:
    written = versions.written(store.git, store.git("rev-list", *revisions).split())
    return set(objects.blobs(store.git, {v.blob for v in written if layout.is_table(v.path)}))
