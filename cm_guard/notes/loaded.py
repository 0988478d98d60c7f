"""The files that an agent's settings or a plugin's manifest have it load.

One tolerant pattern reads JSON with comments, YAML and TOML, so a broken file still names them.
"""

import posixpath
import re
from collections.abc import Iterator

_GEMINI = "fileName|contextFileName"
_PARTS = "agents|commands|skills|hooks|mcpServers|lspServers|outputStyles|rules"
# The keys that hold paths, by how a file's path ends.
_KEYS = {
    "/opencode.json": "instructions",
    "/opencode.jsonc": "instructions",
    "/.aider.conf.yml": "read",
    "crush.json": "context_paths",
    "/.gemini/settings.json": _GEMINI,
    "/.qwen/settings.json": _GEMINI,
    "/gemini-extension.json": _GEMINI,
    "/qwen-extension.json": _GEMINI,
    "/.codex/config.toml": "project_doc_fallback_filenames|model_instructions_file",
    "-plugin/plugin.json": _PARTS,
    "-plugin/marketplace.json": "source",
}
_ENDINGS = tuple(_KEYS)
# These hold a name, which counts in every folder.
_AT_ANY_DEPTH = ("fileName", "contextFileName", "project_doc_fallback_filenames")
_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
# A list in brackets, a list with dashes, or one value.
_VALUE = (
    rf"\s*+\[(?:{_STRING}|[^][]){{0,2000}}+"
    r"|(?:(?:\s*+#.*+){0,20}+\s*+- .*+)++"
    rf"| *+(?:{_STRING}|[^\s{{]++)"
)
_ITEM = rf"{_STRING}|(?:#|//).*|[^\s,\[]++"
_PATH = r"(?!-$|#|//)[\w .*?/@+\[\]-]{1,300}"


def names_files(path: str) -> bool:
    return f"/{path}".endswith(_ENDINGS)


def globs(path: str, text: str) -> Iterator[str]:
    """Yield each path or glob that these settings load, from the project's root."""
    keys = next(keys for ending, keys in _KEYS.items() if f"/{path}".endswith(ending))
    folder = posixpath.dirname(path)
    # Most agents count from the folder that holds their own.
    base = posixpath.dirname(folder) if posixpath.basename(folder).startswith(".") else folder
    found = [("", file) for file in re.findall(r"\{file:([^{}\n]{1,300})\}", text)]
    for key, value in re.findall(rf"""(?m)(?:^[ \t]*+|["'.])({keys})["']? *[:=]({_VALUE})""", text):
        found += [(key, item.strip("\"'")) for item in re.findall(_ITEM, value)]
    for key, item in found:
        if not re.fullmatch(_PATH, item):
            continue
        if key in _AT_ANY_DEPTH:
            yield posixpath.join(base, "**", posixpath.normpath(item))
        else:
            start = folder if key in ("", "model_instructions_file") else base
            yield posixpath.normpath(posixpath.join(start, item))
