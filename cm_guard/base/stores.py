"""The stores that this process works with.

What their `secrets.md` holds is a secret in any text, so the finder must learn of a store without
each of its many callers passing one. Hooks import this, so it does without `pathlib`.
"""

import os

from cm_guard.base import cache, layout

USUAL = "~/.context-mode"
_in_use: dict[str, None] = {}


def default() -> str:
    return os.environ.get("CM_HOME") or USUAL


def use(home: os.PathLike[str]) -> None:
    _in_use[os.fspath(home)] = None


def vaults() -> tuple[tuple[str, cache.Stamp], ...]:
    """Return each `secrets.md` that exists, with a stamp that changes when it does."""
    homes = list(_in_use) or [os.path.expanduser(default())]
    files = (f"{home}/{layout.VAULT}" for home in homes)
    return tuple((file, stamp) for file in files if (stamp := cache.stamp(file)))


def vault_version() -> str:
    """Return a text that changes when a value becomes known, and so outdates what was redacted."""
    return str(sorted({stamp for _, stamp in vaults()}))
