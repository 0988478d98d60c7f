"""Words that could name a package, and the numbers that follow them."""

import re

from cm_guard.staleness.reading.line import Line

PACKAGE = r"@?[A-Za-z][\w.@/-]*\w"
# What joins a name to its number in "React 18", "react@18" and "React is pinned to v18".
JOINED_TO = r"(?:[ `*\"':：(（|]|\b(?:version|is|at|pinned|to)\b|版本|[为是])*+[@=>≥^~ \"']*v?"
DOTTED_NUMBER = r"(\d+(?:\.\d+)*+)(?![\w%-])"

_NO_PACKAGE = (
    r"^[\w-]+/|[A-Z]_|\.(?:py|rs|go|ts|md|json|ya?ml|toml|sh)$"
    r"|^(?i:the|and|for|this|that|all|any|its|each|are|with|of|to|an|it|in|is|as)$"
)
_RUNTIME = r"(?i:python|go|java|jdk|node)(?=\d)"
_NUMBERED = rf"(?a)(?<![\w.@/-])({_RUNTIME}|{PACKAGE}\b|端口){JOINED_TO}{DOTTED_NUMBER}"
# A line of a manifest: `"react": "^18.2"`, `clap = "4.1"` or `lxml>=5.0`.
_REQUIREMENT = r"\s*\"?[\w@/.-]+(?:\": \"| = \"|[=>]=)[~^]?\d+\.\d"
_ALIASES = {
    "golang": "go",
    "jdk": "java",
    "msrv": "rust",
    "rust-toolchain.toml": "rust",
    "rust-toolchain": "rust",
    ".nvmrc": "node",
    "edition": "rust",
    "端口": "port",
}
# A number after one of these is a setting's value, and no version.
SETTINGS = ("port", "timeout", "limit", "retries", "ttl", "threshold", "interval", "workers")


def may_be_package(name: str) -> bool:
    return not re.search(_NO_PACKAGE, name)


def with_numbers(line: Line) -> str:
    """Return the part of a line that can state a version, or "" if there is none."""
    text = line.text
    if line.fenced:
        text = text.partition(" #")[0] if re.match(_REQUIREMENT, text) else ""
    return text if re.search(r"\d", text[3:]) else ""


def numbered(line: Line) -> list[tuple[str, str, str]]:
    """Return each word that has a number after it: as written, as manifests name it, the number."""
    pairs = re.findall(_NUMBERED, with_numbers(line))
    return [(word, _ALIASES.get(word.lower(), word.lower()), number) for word, number in pairs]


def versioned(line: Line) -> list[tuple[str, str, str]]:
    """Return those of `numbered` that could be a package with its version."""
    return [
        (word, name, number)
        for word, name, number in numbered(line)
        # `gin-gonic/gin v1.10.1` is no path.
        if name not in (*SETTINGS, "version")
        and may_be_package(
            name
            if name in _ALIASES.values()
            else word.rpartition("/")[2]
            if "." in number
            else word
        )
    ]
