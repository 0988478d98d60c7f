"""What a manifest declares. Each part is read when first asked for, here by patterns."""

import re
from collections.abc import Iterator
from functools import cached_property

from cm_guard.source.file import Source

Pairs = Iterator[tuple[str, str]]

# The words that stand before each runtime's version. Its name comes first.
RUNTIMES = {
    "python": ("python", "python_requires"),
    "rust": ("rust", "channel", "edition"),
    "java": ("java", "jvmToolchain", "JavaLanguageVersion", "sourceCompatibility", "compiler"),
    **{name: (name,) for name in ("node", "go", "kotlin", "php", "ruby", "pnpm")},
}
RUNTIME_WORD = "|".join(word for words in RUNTIMES.values() for word in words)
_RUNTIME = rf"""(?x) (?<![\w/@.]) (?:maven\.)? ({RUNTIME_WORD}) (?:[.-](?:version|source|release))?
    ["'\ :=>(@]++ (?=([^\n,]{{0,200}}))     # go 1.22, or jvmToolchain(17)"""
_PACKAGE = r"""(?xm) (?: ^[ \t]*+ (?:-\ |require\ )? | ["'/:>.] )
    ([\w.@/-]{1,200}+)                      # gem "rails", "~> 7.1", or - numpy=1.26
    (?= [ \t\r]*$ | ["'\[\]:;<>=~!^,] | \ +[=<>~v(\d] ) (?=(.{0,200}))"""


def first_number(text: str) -> str:
    """Return `1.2` for `^1.2` or `v1.2 <2`, and "" for text without a version."""
    match = re.search(r"(?<![\w/.])v?(\d+(?:\.\d+)*)", text)
    return match[1] if match else ""


class Manifest:
    files: str  # A pattern for the end of the path, with no group that captures.
    runner = ""
    target_patterns: tuple[str, ...] = ()  # Each captures one name, or a list of them.

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def targets(self) -> set[tuple[str, str]]:
        """Each runner with a name that it can run."""
        return {
            (self.runner, name)
            for pattern in self.target_patterns
            for names in re.findall(pattern, self.source.code, re.MULTILINE)
            for name in re.findall(r"[\w:.-]+", names)
        }

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """What is said of each package's version, by each name that a note may use for it."""
        found: dict[str, list[str]] = {}
        for name, text in self.read_packages():
            for short_name in _short_names(name.lower()):
                found.setdefault(short_name, []).append(text)
        return found

    @cached_property
    def runtimes(self) -> list[tuple[str, str]]:
        """Each of the words of `RUNTIMES`, with the text that holds its version."""
        return re.findall(_RUNTIME, self.source.code)

    @cached_property
    def own_version(self) -> str:
        match = re.search(r'(?m)(?:^\s{0,4}"?|[{,] ?")version"? *[:=](.*)', self.source.code)
        return match[1] if match else ""

    def read_packages(self) -> Pairs:
        """Yield each package's name, with the text that holds its version."""
        return self.packages_in(self.source.code)

    def packages_in(self, text: str) -> Pairs:
        yield from re.findall(_PACKAGE, text.lower())

    def version_in(self, text: str) -> str:
        return first_number(text)


def _short_names(name: str) -> set[str]:
    """Return a name and its endings: a note says "chi" for `github.com/go-chi/chi/v5`."""
    plain = re.sub(r"/v\d+$", "", name)
    cuts = re.finditer("/go-|[/.]", plain), re.finditer("/", plain)
    return {name, plain, *(plain[cut.end() :] for own in cuts for cut in own)}
