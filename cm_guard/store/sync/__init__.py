"""Exchanging the store's saves with a git remote. `cm status` imports only this file."""

from cm_guard.store import WITHOUT_RECORDS, Store

# A ref to build commits on before they become the store's.
ASIDE = "refs/cm/aside"


def remote_url(store: Store) -> str | None:
    return store.git.maybe("config", "--local", "remote.origin.url") if store.exists else None


def count_saves(store: Store, *revisions: str) -> int:
    options = ("--count", "--no-merges", *WITHOUT_RECORDS)
    return int(store.git("rev-list", *options, *revisions, "--", "contexts"))


def unpushed(store: Store) -> int:
    return count_saves(store, "HEAD", "--not", "--remotes=origin")
