"""The paths and symbols in a piece of a note."""

import posixpath
import re
from collections.abc import Iterator

from cm_guard.staleness.model import FAINT, FIRM, Reference, Setting, distinctive

Found = Iterator[tuple[str, Reference]]

_FILE = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|rb|php|[ch]|[ch]pp|cs|swift|sh|sql|mdx?|mdc|txt|jsonc?"
    r"|ya?ml|toml|ini|cfg|xml|html|s?css|vue|svelte|lock|csv|proto|gradle|log|png|svg)$"
    r"|(?:^|/)(?:\.\w[\w.-]*|[A-Z][a-z]+file|justfile|LICENSE)$"
)
_TOKEN = re.compile(r"[\w@~$.*/\\{}<>\[\]:#+-]+\(?", re.ASCII)
_MARKED = re.compile(r"[\w*][_./\\:(-]|[./]\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]|[A-Z]{5}|[a-z]file")
_INSIDE = re.compile(r"(?::|#L)\d[\d:L-]*$|(?:::?|#)([A-Za-z_][\w.:-]*)$")
_QUALIFIER = re.compile(r"::|\.|#|->")
_SYMBOL = re.compile(r"[A-Za-z_]\w*(?:(?:::|\.|#|->)[A-Za-z_]\w*)*", re.ASCII)
_HYPHENATED = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
_STYLE = re.compile(r"(?i)(?:upper|lower|screaming)?[_-]?(?:pascal|camel|snake|kebab)[_-]?case")
_CAPITALS = re.compile(r"[A-Z]{3,}").fullmatch
_CALL = re.compile(r"(?<![\w$])([A-Za-z]+)\(\)", re.ASCII)
_ASSIGNMENT = re.compile(r"\$\{?([A-Z]{3,})\b|\b([A-Z]{3,})(?==| = | is [\"'\d])", re.ASCII)
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'|(?:^|\s)(?://|#|--) .*")


def in_span(span: str, folder: str) -> Found:
    span = span.strip()
    if _STYLE.fullmatch(span):
        return
    yield from plain_names(span)
    if not span.isascii() or " " in span or "/(" in span:
        if _FILE.search(span) or span.endswith("/"):
            yield from path(span, folder, "span")
        yield from in_text(span, folder, "fence")
    elif _HYPHENATED.fullmatch(span):
        yield span, Reference("symbol", span, least=FAINT)
    elif first := _TOKEN.match(span):
        yield from _token(first[0], folder, "span", symbols=True)
        yield from in_text(span[first.end() :], folder, "fence")


def bare_folders(spans: list[str], folder: str) -> Found:
    """Yield the ordinary words that might be folders. A row of them lists options or keys."""
    found = [span for span in spans if len(span) > 2 and span.isalpha() and span.islower()]
    for span in found if len(found) < 3 else ():
        yield span, Reference("path", f"{span}/", folder, FAINT)


def plain_names(text: str) -> Found:
    """Yield the ordinary words that are written as a call or as a variable."""
    for name in _CALL.findall(text) if "()" in text else ():
        if not distinctive(name):
            yield f"{name}()", Reference("symbol", name)
    for read, assigned in _ASSIGNMENT.findall(text):
        yield read or assigned, Reference("symbol", read or assigned, least=FAINT)


def in_text(text: str, folder: str, setting: Setting) -> Found:
    # A word in an example's strings and comments is the example's own.
    code = _STRING.sub(" ", text) if setting == "fence" else text
    for token in filter(_MARKED.search, _TOKEN.findall(text)):
        yield from _token(token, folder, setting, symbols=token in code)
    if not text.isascii():
        for word in re.findall(r"(?<![\w./-])[\w./-]+\.[a-z]{1,5}(?![a-z])", text):
            if not word.isascii() and _FILE.search(word):
                yield from path(word, folder, setting)
                yield from path(re.sub(r"^[^ -~]+(?=[a-zA-Z])", "", word), folder, setting)


def path(text: str, folder: str, setting: Setting) -> Found:
    name = text.replace("\\", "/").removeprefix("@").removesuffix("...")
    if text.startswith("@/"):
        name = name[1:]
    is_file = bool(_FILE.search(name))
    # Homes, variables, placeholders and routes lie outside the repository.
    if re.search(r"^~|[$<>{}:]|//", name) or (name.startswith("/") and not is_file):
        return
    # Prose joins any two words with a slash.
    loose = setting == "span" or is_file or name.endswith("/") or name.count("/") > 1
    least = FAINT if loose and not name.startswith(("/", "./", "../")) else FIRM
    if name.startswith("../"):
        name, folder = posixpath.normpath(posixpath.join(folder, name)), ""
    name = re.sub(r"(?<=/)[*/]+$", "", name.removeprefix("./").lstrip("/"))
    if any(part.strip(".") and "*" not in part for part in name.split("/")):
        yield text, Reference("path", name, folder, least)


def _token(token: str, folder: str, setting: Setting, *, symbols: bool) -> Found:
    called, token = token.endswith("("), token.rstrip("(")
    if setting == "prose" and token.startswith("_") and token.endswith("_") and token[1:2] != "_":
        token = token.strip("_")
    if setting == "prose" or "/" not in token:
        token = token.strip("*") if token.startswith("**") or "." not in token[:2] else token
    token = token.rstrip(":.") if setting != "prose" else token.rstrip(":.*]").lstrip("[")
    inside = _INSIDE.search(token)
    file = token[: inside.start()] if inside else token
    method = called and setting != "prose" and "/" not in file
    if (_FILE.search(file) and not method) or "/" in file or ("\\" in file and setting != "fence"):
        yield from path(file, folder, setting)
        if setting == "prose" and re.fullmatch(r"[A-Z]\w+(?:/[A-Z]\w+)+", token):
            yield from (found for name in token.split("/") for found in _symbol(name, setting))
        if inside and inside[1] and not file.endswith(".md"):
            yield from _symbol(inside[1], "span")
        return
    if setting != "fence" and not method and re.fullmatch(r"[\w.-]+\.[a-z]\w{0,9}", token):
        yield from path(token, folder, setting)
    if symbols:
        for name in _SYMBOL.findall(token):
            whole = token.lstrip("@$.{").rstrip("}").startswith(name) and "-" not in token
            if "*" in token:
                continue
            for text, found in _symbol(name, setting if whole or setting == "prose" else "fence"):
                function = called and text == token and "_" in text and text.islower()
                yield text, found._replace(called=True) if function else found


def _symbol(text: str, setting: Setting) -> Found:
    parts = _QUALIFIER.split(text)
    if (
        len(parts) > 1
        and len(parts[-1]) > 1
        and parts[-2] not in ("self", "this", "cls", "Self", "crate")
    ):
        yield text, Reference("symbol", parts[-1], parts[-2])
    named = setting == "span" and len(parts[0]) > 2
    alone = setting == "span" and len(parts) == 1
    constant = setting == "prose" and len(text) > 4 and _CAPITALS(text)
    for part in parts:
        if _STYLE.fullmatch(part):
            continue
        if _VARIABLE.fullmatch(part) or (alone and (distinctive(part) or _CAPITALS(part))):
            yield part, Reference("symbol", part, least=FAINT)
        elif (
            distinctive(part)
            or constant
            or (named and part == parts[0] and (alone or part[0].isupper()))
        ):
            yield part, Reference("symbol", part)
