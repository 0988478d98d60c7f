"""What a line of a note refers to, and how firmly a file can bear that out."""

import re
from typing import Literal, NamedTuple

# A file's standing for a reference. For a path: no match, a tail of it, a tail below the note's
# folder, the very path. For a name: absent, in a string, in code, defined.
NONE, FAINT, USED, FIRM = range(4)

Kind = Literal[
    "path", "symbol", "location", "target", "subcommand", "flag", "dependency", "value", "version"
]
Setting = Literal["span", "prose", "fence", "guess"]

WORD = re.compile(r"[A-Za-z0-9_]+")


class Reference(NamedTuple):
    """It held if some file gave it a standing of `least` or more.

    `detail` is the note's folder for a path or a location, the owner of a qualified symbol,
    the runner of a target, or the stated value or version. `places` are the paths of a location.
    `called` marks a name that is written as a function, and so is not the module of that name.
    """

    kind: Kind
    name: str
    detail: str = ""
    least: int = FIRM
    places: tuple[str, ...] = ()
    called: bool = False


class Claim(NamedTuple):
    """A reference as one line of one note writes it."""

    note: str
    line: int
    text: str
    setting: Setting
    reference: Reference

    @property
    def is_guess(self) -> bool:
        """An ordinary word that might name a package or a folder is not worth a commit's time."""
        kind, _, detail = self.reference[:3]
        loose = self.setting == "prose" and (
            kind == "dependency" or (kind == "version" and "." not in detail)
        )
        return (self.setting == "guess" or (loose and self.text.islower())) and not distinctive(
            self.text
        )


def distinctive(name: str) -> bool:
    """Tell whether a name can't be an ordinary word."""
    return bool(re.search(r"[A-Za-z0-9][_-]+[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|^_\w", name))


def longest_word(text: str) -> str:
    return max(WORD.findall(text), key=len, default="")
