"""How firmly one file bears out one reference."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from cm_guard.source import command_line, manifests
from cm_guard.source.file import Source, lines_with, mentions
from cm_guard.source.paths import borrowed
from cm_guard.staleness.model import FAINT, FIRM, NONE, USED, Reference, distinctive, longest_word

DECLARED = ("target", "dependency", "version")

_CLASS_FILES = (".java", ".kt", ".ts", ".js", ".py")

# After a name: a type and then `=` or `:`, or the default of a look-up. Then a whole literal.
_ASSIGNED = (
    r"(?:[\"']?(?::[^=,]+| \w+)? *:?=(?!=)|[\"']?:|[\"'],|[\"')\]]* *(?:\|\||\?\?|or)) *"
    r"(?:[\"'`]([^\"'`]*)[\"'`]|(\d[\d_]*+(?:\.\d+)*+)[a-zA-Z]?\b|([Tt]rue|[Ff]alse)\b)"
    r"(?! *(?:[+/-]|\*(?! ?time\.)))"
)


def path_keys(path: str) -> list[str]:
    """Return the names under which a file can answer a reference by its path alone."""
    parts = path.split("/")
    return [*parts, parts[-1].rpartition(".")[0]]


def path_key(reference: Reference) -> str:
    """Return the one of those names that a reference needs, or "" if paths don't bear on it."""
    if reference.kind == "path":
        return [part for part in reference.name.split("/") if part and "*" not in part][-1]
    if reference.kind not in ("symbol", "dependency"):
        return ""
    named = reference.detail or distinctive(reference.name)
    return reference.name if named else ""


def spellings(reference: Reference) -> set[str]:
    """Return words of which a line that bears out the reference has at least one."""
    kind, name = reference.kind, reference.name
    if kind == "path":
        return set()
    names = [name]
    if kind in ("subcommand", "flag"):
        names += command_line.identifiers(name)
    elif kind == "value":
        names.append(name.upper())
    elif kind in ("dependency", "version"):
        names = [*manifests.package_names(name), *manifests.version_words(name)]
        if "." in reference.detail or name.startswith("node"):
            # A file such as `.nvmrc` holds nothing but the number.
            names += [reference.detail] * (names[-1] != name or name.startswith("node"))
        # Maven gives the number a line of its own.
        names += ["version"] * (kind == "version")
    return {longest_word(name) for name in names} - {""}


def of_path(reference: Reference, path: str) -> int:
    if reference.kind == "path":
        return _path(reference.name, reference.detail, path)
    # A module, a package or a program is defined by its file or folder.
    keys = path_keys(path)
    named = reference.name in keys and (not reference.detail or reference.detail in keys)
    if reference.kind == "dependency":
        # A package that the project holds itself needs no manifest to ask for it.
        return USED if named else NONE
    if not named or borrowed(path):
        return NONE
    # A file that is named after its one class or function can outlive that name.
    if reference.called:
        return USED
    own_file = not reference.name.islower() and reference.name == keys[-1]
    return USED if own_file and path.endswith(_CLASS_FILES) else FIRM


def of_text(reference: Reference, source: Source, above: int = NONE) -> int:
    """Return the standing. What is no higher than `above` may come back as NONE, more quickly."""
    kind, name, detail = reference.kind, reference.name, reference.detail
    if kind == "symbol":
        return _symbol(name, detail, source, above)
    if kind == "location":
        there = any(_path(place, detail, source.path) for place in reference.places)
        return _symbol(name, "", source, above) if there else NONE
    if kind in ("subcommand", "flag"):
        return _command_word(kind, name, source, above)
    if kind == "value":
        return _compared(detail, stated(reference, source), prefix=False)
    if not manifests.is_manifest(source.path):
        return _imported(name, source) if kind == "dependency" and above < USED else NONE
    if kind == "version":
        return _compared(detail, stated(reference, source), prefix=True)
    if kind == "target":
        return FIRM if manifests.has_target(source, detail, name) else NONE
    return FIRM if manifests.requirements(source, name) else NONE


def hinted(reference: Reference, removed: Source, above: int) -> bool:
    """Tell quickly whether losing some lines can have taken a file's standing `above` a bar."""
    only_defined = reference.kind in ("symbol", "location") and above >= USED
    return not only_defined or removed.seems_to_define(reference.name)


def stated(reference: Reference, source: Source) -> list[str]:
    """Return the versions or values that a file gives to the reference's name."""
    if reference.kind == "version":
        return manifests.versions(source, reference.name)
    return [v for name in {reference.name, reference.name.upper()} for v in _values(name, source)]


def _path(name: str, folder: str, path: str) -> int:
    below = path[len(folder) + 1 :] if folder and path.startswith(f"{folder}/") else None
    if _starts(name, path) or (below and _starts(name, below)):
        return FIRM
    parts = path.split("/")
    if not any(_starts(name, "/".join(parts[n:])) for n in range(1, len(parts))):
        return NONE
    if borrowed(path) and not borrowed(name):
        return NONE
    return USED if below or not folder else FAINT


def _starts(name: str, path: str) -> bool:
    """Tell whether the name is this file, a folder above it, or the module that it holds."""
    if "*" in name:
        pattern = name.replace("**/", "*").replace("[", "[[]").rstrip("/")
        return fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")
    if name.endswith("/"):
        return f"{path}/".startswith(name)
    module = path.rpartition(".")[0] == name and "." not in name.rpartition("/")[2]
    return module or f"{path}/".startswith(f"{name}/")


def may_own(reference: Reference, source: Source) -> bool:
    """Tell quickly whether a file can be the home of a qualified symbol."""
    return _is_module(reference.detail, source) or source.may_hold(reference.detail)


def _is_module(owner: str, source: Source) -> bool:
    return bool(owner) and not owner[0].isupper() and owner in path_keys(source.path)


def _symbol(name: str, owner: str, source: Source, above: int) -> int:
    in_module = _is_module(owner, source)
    if source.defines(name, "" if in_module else owner):
        return FIRM
    if above >= USED or not mentions(source.text, name):
        return NONE
    written = [name] if in_module or not owner else [f"{owner}.{name}", f"{owner}::{name}"]
    if any(text in source.text and mentions(source.bare, text) for text in written):
        return USED
    if above >= FAINT:
        return NONE
    # Messages are full of ordinary words, so only a string of nothing else is a trace of one.
    traces = [name] if owner or distinctive(name) else [f"{quote}{name}{quote}" for quote in "\"'`"]
    traces += [f"${name}", f"${{{name}"] * name.isupper()
    return FAINT if any(t in source.text and mentions(source.code, t) for t in traces) else NONE


def _command_word(kind: str, name: str, source: Source, above: int) -> int:
    if command_line.offers(source, kind, name):
        return FIRM
    if above >= FAINT:
        return NONE
    written = [f"--{name}"] if kind == "flag" else [f"{quote}{name}{quote}" for quote in "\"'"]
    return FAINT if any(w in source.text and mentions(source.code, w) for w in written) else NONE


def _imported(name: str, source: Source) -> int:
    for spelling in manifests.package_names(name):
        if mentions(source.text, spelling):
            for line in lines_with(source.code, spelling):
                if source.family in ("settings", "script") or re.search(
                    rf"\b(?:import|from|require|use)\b|^\"[\w./-]+\"$|{re.escape(spelling)}::", line
                ):
                    return USED
    return NONE


def _values(name: str, source: Source) -> Iterator[str]:
    def assigned(text: str) -> Iterator[str]:
        for line in lines_with(text, name):
            rest = line.partition(name)[2][:200]
            match = re.match(_ASSIGNED, rest)
            if not match and source.family == "settings":
                match = re.fullmatch(r"(?: ?=|:) ?([\w./:-]+)", rest)
            if match:
                value = match[match.lastindex or 0]
                yield value.replace("_", "") if match.lastindex == 2 else value

    # Taking the comments out costs more than finding that nothing is assigned.
    return assigned(source.code if any(assigned(source.text)) else "")


def _compared(said: str, found: list[str], *, prefix: bool) -> int:
    for value in found:
        if value.lower().removesuffix(".0") == said.lower().removesuffix(".0"):
            return FIRM
        if prefix and value.startswith(f"{said}."):
            return FIRM
    return USED if found else NONE
