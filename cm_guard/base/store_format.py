"""The version of the store's format, which every reader of a store checks."""

from pathlib import Path

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError

FORMAT = 2


def check_format(recorded: bytes, holder: str) -> None:
    version = recorded.strip()
    if version and not (version.isdigit() and int(version) <= FORMAT):
        raise CmError(
            f"{holder} has format {version[:8].decode(errors='replace')}, "
            f"and this cm-guard reads up to format {FORMAT}",
            fix="upgrade cm-guard",
        )


def check_store(home: Path) -> None:
    check_format(cache.content(home / layout.VERSION), f"the store {home}")
