"""The store's `secrets.md`, which keeps the values that were taken out of notes."""

import re
from collections.abc import Callable
from pathlib import Path

from cm_guard import secrets
from cm_guard.base import atomic, files, layout
from cm_guard.notes.markdown import fence_for
from cm_guard.secrets import known, variable_names

_TITLE = "# Values taken out of notes\n\nThis file stays on this machine: cm never commits it.\n"


def file(home: Path) -> Path:
    return home / layout.VAULT


def take_out(
    home: Path, text: str, finder: Callable[[str], list[secrets.Leak]] = secrets.find
) -> str:
    """Return the text with `${NAME}` for each secret, once the values are safely on disk."""
    if not finder(text):
        return text
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with atomic.Lock(home / "db" / "secrets.lock"):
        # A name that the note already uses stands for something else.
        reserved = re.findall(r"\$\{?(\w+)", text)
        entries = _Entries(files.read_or_empty(file(home)) or _TITLE, reserved)
        text = secrets.replace(text, finder, entries.reference)
        if len(entries.pieces) > 1:
            atomic.write(file(home), "".join(entries.pieces), mode=0o600)
    return text


class _Entries:
    def __init__(self, kept: str, reserved: list[str]) -> None:
        self.pieces = [kept.removesuffix("\n") + "\n"]
        self._names = known.entries(kept)
        self._taken = {*re.findall(r"(?m)^## (\w+)", kept), *reserved}
        self._numbers: dict[str, int] = {}

    def reference(self, leak: secrets.Leak, value: str, before: str) -> str:
        if value not in self._names:
            self._names[value] = self._free(variable_names.name(leak, before))
            fence = fence_for(value)
            self.pieces.append(f"\n## {self._names[value]}\n\n{fence}\n{value}\n{fence}\n")
        return f"${{{self._names[value]}}}"

    def _free(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._numbers[wanted] = self._numbers.get(wanted, 1) + 1
            name = f"{wanted}_{self._numbers[wanted]}"
        self._taken.add(name)
        return name
