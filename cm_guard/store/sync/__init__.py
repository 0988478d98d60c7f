"""Exchanging the store's saves with a git remote. `cm status` imports only this file."""

from cm_guard.store import WITHOUT_RECORDS, Store

# A ref to build commits on before they become the store's.
ASIDE = "refs/cm/aside"


def remote_url(store: Store) -> str | None:
    return store.git.maybe("config", "--local", "remote.origin.url") if store.exists else None


def unpushed(store: Store) -> int:
    outgoing = ("HEAD", "--not", "--remotes=origin", "--", "contexts")
    return int(store.git("rev-list", "--count", "--no-merges", *WITHOUT_RECORDS, *outgoing))
